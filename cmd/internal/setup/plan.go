package setup

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/dustin/go-humanize/english"

	"mesh/installer"
)

// agreePlan works out an install's plan, shows it, and gets it agreed to.
// A new project or namespace is asked about even if no file has to change.
func (r Runner) agreePlan(ctx context.Context, site installer.Site, options Options, subject string, isNew bool) (*installer.Plan, error) {
	if r.Engine.Settings.ReadOnly && !options.DryRun {
		return nil, errReadOnly
	}
	if options.Wake != nil && *options.Wake && r.Caller.IsAgent() {
		return nil, errors.New("only a person can let mail wake sessions: leave out --wake, or ask the user to run this")
	}

	options.AllowTools = !options.NoAllowTools && (options.Yes || options.DryRun)
	plan, err := installer.PlanInstall(ctx, site, options.Options)
	if err != nil {
		return nil, err
	}
	if len(plan.Steps) == 0 {
		r.Dialog.Say("Every file is in place.")
	}
	r.Dialog.ShowPlan(plan, subject)

	nothingToDo := !isNew && len(plan.Steps) == 0
	if options.DryRun || nothingToDo {
		return plan, nil
	}
	if !options.Apply {
		if err := r.Dialog.ConfirmPlan(); err != nil {
			return nil, err
		}
	}

	askedBefore := !isNew && site.Root != ""
	if options.AllowTools || options.NoAllowTools || askedBefore {
		return plan, nil
	}
	return r.offerToAllowTools(ctx, site, options, plan)
}

// offerToAllowTools returns a wider plan than the agreed one, if the person lets Mesh's tools run without a prompt.
func (r Runner) offerToAllowTools(ctx context.Context, site installer.Site, options Options, agreed *installer.Plan) (*installer.Plan, error) {
	options.AllowTools = true
	wider, err := installer.PlanInstall(ctx, site, options.Options)
	if err != nil {
		return nil, err
	}
	files := alsoChanged(agreed, wider)
	if len(files) == 0 {
		return agreed, nil
	}

	question := "Let agents use Mesh's tools without asking you each time? That goes in " + english.WordSeries(files, "and") + "."
	if r.offer(options, question) {
		return wider, nil
	}
	return agreed, nil
}

// offer asks about something beyond the plan.
func (r Runner) offer(options Options, question string) bool {
	return options.MakesOffers() && r.Dialog.Agree(question)
}

// alsoChanged lists the files in which a wider plan does more than the one that was agreed to.
func alsoChanged(agreed, wider *installer.Plan) []string {
	var paths []string
	for _, step := range wider.Steps {
		same := func(other installer.Step) bool {
			return other.Path == step.Path && bytes.Equal(other.After, step.After)
		}
		if !slices.ContainsFunc(agreed.Steps, same) {
			paths = append(paths, step.Path)
		}
	}
	return paths
}
