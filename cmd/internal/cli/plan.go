package cli

import (
	"strings"

	"mesh/cmd/internal/setup"
	"mesh/installer"
)

// setupRunner asks its questions at this terminal, and shows plans with or without their diffs.
func (a *app) setupRunner(withDiff bool) setup.Runner {
	return setup.Runner{
		Engine: a.engine,
		Caller: a.caller,
		Getenv: a.getenv,
		Dialog: setup.Dialog{
			ShowPlan:          func(plan *installer.Plan, subject string) { a.showPlan(plan, subject, withDiff) },
			ConfirmPlan:       a.confirmPlan,
			Agree:             a.confirm,
			Say:               a.say,
			Passphrase:        a.filePassphrase,
			JoinTeam:          a.joinAtInit,
			OfferModel:        a.offerModel,
			OfferMultilingual: a.offerMultilingual,
		},
	}
}

func (a *app) confirmPlan() error { return a.mustConfirm("Go ahead?") }

// showPlan ends with the list of files, which is then beside the question.
func (a *app) showPlan(plan *installer.Plan, subject string, withDiff bool) {
	if len(plan.Steps) == 0 {
		return
	}
	if withDiff && !a.json {
		for _, step := range plan.Steps {
			a.printDiff(step.Diff)
		}
	}

	rows := rowsOf(plan.Steps, func(step installer.Step) []string {
		return []string{"", step.Action, step.Path, step.Purpose}
	})
	a.say("%s, Mesh will:\n", subject)
	a.table(a.stderr, rows, nil)
	a.say("")
}

func (a *app) printDiff(diff string) {
	const headerLines = 2 // the names of the old file and the new
	a.printLines(diff, func(number int, line string) style {
		switch {
		case number < headerLines:
			return strong
		case strings.HasPrefix(line, "-"):
			return bad
		case strings.HasPrefix(line, "+"):
			return good
		case strings.HasPrefix(line, "@"):
			return active
		}
		return plain
	})
}
