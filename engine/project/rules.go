package project

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"mesh/engine/guard"
	"mesh/engine/rules"
)

const rulesJob = "rules"

// CheckRules checks a repository's rules files against its code. Where Mesh is set up, it leaves a line for the brief and `mesh status`.
func (ps *Places) CheckRules(ctx context.Context, place Place, base string) (rules.Report, error) {
	report, err := rules.Check(ctx, place.Repo, base)
	if err != nil || !place.Clone.SetUp {
		return report, err
	}

	problems := map[string]string{}
	if lasting := Lasting(report.Findings); len(lasting) > 0 {
		problems[""] = summaryOf(lasting)
	}
	return report, ps.ReportProblems(place, place.ownJob(rulesJob), problems)
}

// Lasting picks the findings that are worth telling unasked: those that are certain, and not the passing state of an edit.
func Lasting(findings []rules.Finding) []rules.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f rules.Finding) bool {
		return !f.Stale || f.Change.Uncommitted || f.Kind == rules.Changed
	})
}

func summaryOf(findings []rules.Finding) string {
	const longestPath = 100
	where := fmt.Sprintf(", first at %s:%d", guard.OneLine(findings[0].File), findings[0].Line)
	if len(findings[0].File) > longestPath || guard.Bounded(where, guard.MaxText).GivesOrders() {
		where = ""
	}
	return fmt.Sprintf("the rules files name %s that the code no longer has%s: run `mesh check`", english.Plural(len(findings), "thing", ""), where)
}
