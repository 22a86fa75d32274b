package setup

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"mesh/engine/config"
	"mesh/engine/project"
	"mesh/engine/registry"
	"mesh/installer"
	"mesh/watcher"
)

const (
	sidecarQuestion = "Start the sidecar with each session? It repairs hooks and rules, and keeps the model warm."
	captureQuestion = "Propose memories from each session when its agent stops? They stay on this machine, and wait for `mesh review`."

	notRepositoryNote = "This folder is not a git repository, so no commits are recorded. After `git init`, run `mesh init` again."
	randomNameNote    = "a new namespace's name ends in random characters, which differ at each run; --namespace NAME chooses the name"
)

// Init sets up the project around the caller's folder.
func (r Runner) Init(ctx context.Context, options Options) (Report, error) {
	place, err := r.placeToSetUp(ctx)
	if err != nil {
		return Report{}, err
	}
	settings, err := config.LoadProject(place.Root)
	if err != nil {
		return Report{}, err
	}
	namespace, namespaceNote, err := r.Engine.Data.ChooseNamespace(r.Caller, place, settings.Namespace)
	if err != nil {
		return Report{}, err
	}
	site, err := r.site(place)
	if err != nil {
		return Report{}, err
	}
	registration, err := r.Engine.Agents.PlanRegistration(r.Caller, place, namespace)
	if err != nil {
		return Report{}, err
	}

	options.Agent = registration.Table
	if settings.Namespace == "" || r.Caller.Namespace != "" {
		options.Namespace = namespace
	}
	namedByUser := []string{place.Clone.Namespace, settings.Namespace, r.Caller.Namespace, r.Engine.Settings.Namespace}
	generatedName := !slices.Contains(namedByUser, namespace)
	subject := fmt.Sprintf("For %s, in the namespace %s", place.Root, namespace)
	if generatedName {
		subject = fmt.Sprintf("For %s, in a new namespace", place.Root)
	}
	isNew := !place.Clone.SetUp || namespace != place.Clone.Namespace
	plan, err := r.agreePlan(ctx, site, options, subject, isNew)
	if err != nil {
		return Report{}, err
	}

	plan.Notes = slices.Concat(plan.Notes, settings.Unknown, registration.Notes)
	if namespaceNote != "" {
		plan.Notes = append(plan.Notes, namespaceNote)
	}
	if place.Repo == nil {
		plan.Notes = append(plan.Notes, notRepositoryNote)
	}
	if generatedName && options.DryRun {
		plan.Notes = append(plan.Notes, randomNameNote)
	}
	report := Report{Root: place.Root, Namespace: namespace, Plan: plan, InGit: place.Repo != nil}
	if options.DryRun {
		return report, nil
	}

	report.Consent = r.askConsent(place, options)
	if err := r.applyToProject(ctx, place, report); err != nil {
		return Report{}, err
	}
	agent, err := r.Engine.Agents.Register(ctx, registration)
	if err != nil {
		return Report{}, err
	}
	report.Agent = &agent
	if err := r.setWake(options); err != nil {
		return Report{}, err
	}
	report.Applied = true

	teamNotes, err := r.Dialog.JoinTeam(ctx)
	if err != nil {
		return Report{}, err
	}
	report.Notes = append(report.Notes, teamNotes...)
	if !place.Clone.SetUp && r.Engine.Settings.Team == "" { // a job would send the team the same import each time
		report.Notes = append(report.Notes, r.offerImports(ctx, place.Root, options)...)
	}
	report.Notes = append(report.Notes, r.offerModels(ctx, options, !place.Clone.SetUp)...)
	report.Introduction, err = r.Engine.Code.Introduce(ctx, r.Caller)
	if err != nil { // the set-up itself is done
		report.Notes = append(report.Notes, "the repository's history could not be read: "+err.Error())
	}
	return report, nil
}

// placeToSetUp is the project around the working directory, or else that folder itself.
func (r Runner) placeToSetUp(ctx context.Context) (project.Place, error) {
	places := r.Engine.Projects.Places
	place, err := places.Locate(ctx, r.Caller.Dir)
	if err != nil {
		return project.Place{}, err
	}
	if place.Root != "" {
		return place, nil
	}

	place.Root, err = filepath.EvalSymlinks(r.Caller.Dir)
	if err != nil {
		return project.Place{}, err
	}
	if !places.CanBeProject(place.Root) {
		return project.Place{}, fmt.Errorf("%s cannot be a project: change to a repository first", place.Root)
	}
	return place, nil
}

// askConsent keeps what was agreed to before. It asks only on a first set-up, or when every answer is yes.
func (r Runner) askConsent(place project.Place, options Options) registry.Consent {
	mayAsk := (!place.Clone.SetUp || options.Yes) && !options.NoHooks
	agrees := func(question string) bool { return mayAsk && r.offer(options, question) }

	var consent registry.Consent
	if !options.NoWatch {
		consent.AutoWatch = place.Clone.AutoWatch || agrees(sidecarQuestion)
	}
	if !options.NoCapture {
		consent.CaptureAtStop = place.Clone.CaptureAtStop || agrees(captureQuestion)
	}
	return consent
}

// applyToProject records the project, writes its files, and takes in its recent history.
func (r Runner) applyToProject(ctx context.Context, place project.Place, report Report) error {
	place, err := r.Engine.Data.AssignNamespace(ctx, r.Caller, place, report.Namespace, report.Consent)
	if err != nil {
		return err
	}
	site, err := r.site(place)
	if err != nil {
		return err
	}
	if err := report.Apply(ctx, site); err != nil {
		return err
	}

	settings, _ := place.Config() // Init has noted what is wrong with them
	if _, err := watcher.Reconcile(ctx, r.Engine, place, site, settings, installer.Auto); err != nil {
		return err
	}

	p, err := r.Engine.Projects.Open(ctx, r.Caller, project.Reads)
	if err != nil {
		return err
	}
	p.Refresh(ctx)
	return nil
}
