package cli

import (
	"context"
	"fmt"

	"mesh/cmd/internal/words"
	"mesh/engine/changelog"
)

func (a *app) printLogStats(ctx context.Context, request changelog.Request) error {
	out, err := a.engine.Tasks.Stats(ctx, a.caller, request)
	if err != nil {
		return err
	}
	a.json = a.json || request.Format == changelog.JSON
	return a.print(out, func() {
		a.printf("%s finished in %s", words.Count(out.Finished, "task"), words.Count(len(out.Weeks), "week"))
		if out.Finished == 0 {
			a.printf(".\n")
			return
		}
		a.printf(". From creation to end, the median took %s.\n", words.Hours(out.MedianHours))
		rows := [][]string{{"Week of", "Finished", "Median", "Longest"}}
		for _, week := range out.Weeks {
			row := []string{week.Monday, "0", "-", "-"}
			if week.Finished > 0 {
				row = []string{week.Monday, fmt.Sprint(week.Finished), words.Hours(week.MedianHours), words.Hours(week.LongestHours)}
			}
			rows = append(rows, row)
		}
		a.printSection("By week", rows)
	})
}
