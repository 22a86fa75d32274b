package cli

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/dustin/go-humanize/english"

	"mesh/installer"
)

var errInstallReadOnly = errors.New("this writes, and Mesh is read-only here (MESH_READ_ONLY, or read_only in config.toml): pass --dry-run")

// agreePlan shows an install's plan and gets it agreed to. A plan that is news is asked about even if it has no steps.
func (a *app) agreePlan(ctx context.Context, site installer.Site, options initOptions, subject string, news bool) (*installer.Plan, error) {
	if a.engine.Settings.ReadOnly && !options.dryRun {
		return nil, errInstallReadOnly
	}
	if options.wake != nil && *options.wake && a.caller.IsAgent() {
		return nil, errors.New("only a person can let mail wake sessions: leave out --wake, or ask the user to run this")
	}
	options.AllowTools = !options.askEach && (a.yes || options.dryRun)
	plan, err := installer.PlanInstall(ctx, site, options.Options)
	if err != nil {
		return nil, err
	}
	if len(plan.Steps) == 0 {
		a.say("Every file is in place.")
	}
	a.showPlan(plan, subject, options.diff || options.dryRun)
	if options.dryRun || !news && len(plan.Steps) == 0 {
		return plan, nil
	}
	if err := a.refusal(options.apply || a.agree("Go ahead?")); err != nil {
		return nil, err
	}
	if options.AllowTools || options.askEach || !news && site.Root != "" {
		return plan, nil
	}
	options.AllowTools = true
	permissive, err := installer.PlanInstall(ctx, site, options.Options)
	if err != nil {
		return nil, err
	}
	if files := alsoChanged(plan, permissive); files != "" && a.offer(options, "Let agents use Mesh's tools without asking you each time? That goes in "+files+".") {
		return permissive, nil
	}
	return plan, nil
}

// offer asks about something beyond the plan.
func (a *app) offer(options initOptions, question string) bool {
	return (a.yes || !options.apply) && a.agree(question)
}

// alsoChanged lists the files in which a wider plan does more than the one that was agreed to.
func alsoChanged(agreed, wider *installer.Plan) string {
	var paths []string
	for _, step := range wider.Steps {
		if !slices.ContainsFunc(agreed.Steps, func(s installer.Step) bool { return s.Path == step.Path && bytes.Equal(s.After, step.After) }) {
			paths = append(paths, step.Path)
		}
	}
	return english.WordSeries(paths, "and")
}

// showPlan ends with the list of files, which is then beside the question.
func (a *app) showPlan(plan *installer.Plan, subject string, withDiff bool) {
	if len(plan.Steps) == 0 {
		return
	}
	for _, step := range plan.Steps {
		if withDiff && !a.json {
			a.printDiff(step.Diff)
		}
	}
	a.say("%s, Mesh will:\n", subject)
	a.table(a.stderr, rowsOf(plan.Steps, func(step installer.Step) []string { return []string{"", step.Action, step.Path, step.Purpose} }), nil)
	a.say("")
}

func (a *app) printDiff(diff string) {
	a.printLines(diff, func(number int, line string) style {
		if number < 2 || line == "" { // the two names
			return strong
		}
		return map[byte]style{'-': bad, '+': good, '@': active}[line[0]]
	})
}
