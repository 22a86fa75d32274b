package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/health"
	"mesh/cmd/internal/words"
	"mesh/engine/memory"
	"mesh/engine/tally"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show this project's memory, hooks, sidecar and problems",
		Args:  noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			status, err := health.ReadStatus(ctx, a.engine, a.caller, a.getenv)
			if err != nil {
				return err
			}
			return a.print(status, func() { a.printStatus(status) })
		}),
	}
}

func (a *app) printStatus(s health.Status) {
	rows := [][]string{
		{"Project", s.Project().Detail},
		{"Namespace", s.Namespace},
		{"Memories", describeMemoryCounts(s.Memories)},
		{"Open tasks", strconv.Itoa(s.Tasks.Open)},
		{"Search", s.Search().Detail},
	}
	if s.Marks != (memory.MarkCounts{}) {
		marks := fmt.Sprintf("%d stale, %d to check; `mesh patterns` lists them", s.Marks.Stale, s.Marks.NeedsCheck)
		rows = append(rows, []string{"Code changed", marks})
	}
	if s.Mail > 0 {
		rows = append(rows, []string{"Mail", fmt.Sprintf("%d for you; run `mesh message poll`", s.Mail)})
	}
	if s.Code != nil {
		rows = append(rows, []string{"Code", describeCensus(*s.Code)})
	}
	for _, link := range s.Links {
		rows = append(rows, []string{"Linked", link.Root})
	}

	faultyRows := map[int]bool{}
	for _, component := range s.Components() {
		faultyRows[len(rows)] = component.State == health.Faulty
		rows = append(rows, []string{component.Name, component.Detail})
	}
	a.table(a.stdout, rows, func(row, column int, cell string) style {
		if faultyRows[row] {
			return caution
		}
		return faintLabels(row, column, cell)
	})
	if !s.Week.IsEmpty() {
		fmt.Fprintln(a.stdout)
		a.printWeek(s.Week)
	}
}

func (a *app) printWeek(week tally.Week) {
	var rows [][]string
	for _, entry := range week.Told {
		if entry.Tokens > 0 {
			rows = append(rows, []string{"", words.Told(entry), words.Count(entry.Tokens, "token")})
		}
	}
	if len(rows) > 0 {
		fmt.Fprintf(a.stdout, "In the last 7 days Mesh told agents about %s, %s:\n", words.Count(week.Tokens, "token"), words.TokenEstimate)
		a.table(a.stdout, rows, faintLabels)
	}
	fmt.Fprintf(a.stdout, "Facts in the last 7 days: %d recorded, %d confirmed, %d corrected\n", week.Recorded, week.Confirmed, week.Corrected)
}

func describeMemoryCounts(counts memory.Counts) string {
	parts := []string{strconv.Itoa(counts.Current)}
	if counts.Private > 0 {
		parts = append(parts, fmt.Sprintf("%d private", counts.Private))
	}
	if counts.Quarantined > 0 {
		parts = append(parts, fmt.Sprintf("%d in quarantine for `mesh review`", counts.Quarantined))
	}
	return strings.Join(parts, " + ")
}
