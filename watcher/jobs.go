package watcher

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/project"
	"mesh/engine/truth"
	"mesh/installer"
)

// jobs is all that a sidecar does. Each job is idempotent, so any event may run them all.
type jobs struct {
	engine   *engine.Engine
	getenv   func(string) string
	binary   string
	log      *log.Logger
	cloneID  string
	roots    []string                  // the work trees, as last seen
	settings map[string]config.Project // by work tree, the last good .mesh.toml
	logged   map[string]bool           // the problems of the last pass
	rules    map[string]rulesCheck     // by work tree
}

func newJobs(e *engine.Engine, place project.Place, getenv func(string) string, logger *log.Logger) (*jobs, error) {
	binary, err := installer.StableBinary(getenv)
	if err != nil {
		return nil, err
	}
	return &jobs{
		engine:   e,
		getenv:   getenv,
		binary:   binary,
		log:      logger,
		cloneID:  place.Clone.ID,
		roots:    []string{place.Root},
		settings: map[string]config.Project{},
		rules:    map[string]rulesCheck{},
	}, nil
}

// passResult is the outcome of running the quick jobs once.
type passResult struct {
	places    []project.Place
	paths     []string // a change to one of these calls for another pass
	unsettled bool     // a file or the store was still being written
	problems  []string
}

var errGone = errors.New("the repository is gone, or is no longer set up")

// run repairs each work tree, and brings the ledger up to date with git. One failure does not stop the rest.
func (j *jobs) run(ctx context.Context) (passResult, error) {
	places, err := j.places(ctx)
	if err != nil {
		return passResult{}, err
	}
	result := passResult{places: places}
	var failures []error
	for _, place := range places {
		failures = append(failures, j.repair(ctx, place, &result))
	}
	failures = append(failures, j.catchUp(ctx, places[0], &result))
	return result, errors.Join(failures...)
}

// catchUp records the commits that the ledger lacks.
func (j *jobs) catchUp(ctx context.Context, place project.Place, result *passResult) error {
	p, err := j.engine.Projects.Open(ctx, caller.Caller{Dir: place.Root}, project.Reads)
	if err != nil || p.Repo == nil {
		return err
	}
	result.paths = append(result.paths, p.Repo.RefPaths()...)
	err = p.CatchUp(ctx)
	if errors.Is(err, engine.ErrBusy) {
		result.unsettled = true
		return nil
	}
	return err
}

// places finds the clone's work trees through any one of them that is left.
func (j *jobs) places(ctx context.Context) ([]project.Place, error) {
	for _, root := range j.roots {
		if _, err := os.Stat(root); err != nil {
			continue
		}
		place, err := j.engine.Projects.Places.Locate(ctx, root)
		if err != nil {
			return nil, err
		}
		if place.Clone.ID == j.cloneID && place.Clone.SetUp {
			return j.worktrees(ctx, place)
		}
	}
	return nil, errGone
}

// worktrees lists all the work trees of a place's clone, and remembers their roots for the next pass.
func (j *jobs) worktrees(ctx context.Context, place project.Place) ([]project.Place, error) {
	if place.Repo == nil {
		return []project.Place{place}, nil
	}
	trees, err := place.Repo.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	var places []project.Place
	j.roots = nil
	for _, tree := range trees {
		places = append(places, project.Place{Root: tree.Root, Repo: tree, Clone: place.Clone})
		j.roots = append(j.roots, tree.Root)
	}
	return places, nil
}

// repair reloads one work tree's settings, and repairs its rules blocks and hooks.
func (j *jobs) repair(ctx context.Context, place project.Place, result *passResult) error {
	settings, problems := place.Config()
	result.problems = append(result.problems, problems...)
	if good, known := j.settings[place.Root]; known && settings.Broken {
		settings = good
	}
	j.settings[place.Root] = settings

	site, err := Site(j.engine, place, j.binary, j.getenv)
	if err != nil {
		return err
	}
	paths, err := installer.WatchPaths(ctx, site)
	if err != nil {
		return err
	}
	result.paths = slices.Concat(result.paths, paths, []string{filepath.Join(place.Root, config.ProjectFile)})
	findings, err := Reconcile(ctx, j.engine, place, site, settings, installer.Auto)
	for _, f := range findings {
		switch {
		case f.Retry:
			result.unsettled = true
		case f.Repaired:
			j.log.Print(f.Message)
		default:
			result.problems = append(result.problems, f.Message)
		}
	}
	return err
}

// report logs each problem when it first appears.
func (j *jobs) report(problems []string) {
	now := map[string]bool{}
	for _, problem := range problems {
		if !j.logged[problem] && !now[problem] {
			j.log.Print(problem)
		}
		now[problem] = true
	}
	j.logged = now
}

// fillVectors embeds the memories that lack a vector, in the project's namespace and the shared one.
func (j *jobs) fillVectors(ctx context.Context, places []project.Place) error {
	if len(places) == 0 {
		return nil
	}
	return errors.Join(
		j.engine.Memories.FillVectorsUnlessBusy(ctx, places[0].Clone.Namespace),
		j.engine.Memories.FillVectorsUnlessBusy(ctx, config.Shared),
	)
}

func (j *jobs) keepSnapshots(ctx context.Context, places []project.Place) error {
	if len(places) == 0 {
		return nil
	}
	return j.engine.Data.KeepSnapshots(ctx, places[0].Clone.Namespace)
}

// checkMemories does all that readers would otherwise do a part of each time: the verdicts, and the commits behind them.
func (j *jobs) checkMemories(ctx context.Context, places []project.Place) error {
	var failures []error
	for _, place := range places {
		err := j.checkMemoriesIn(ctx, place)
		if !errors.Is(err, engine.ErrBusy) { // then the next pass goes on
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

func (j *jobs) checkMemoriesIn(ctx context.Context, place project.Place) error {
	p, err := j.engine.Projects.Open(ctx, caller.Caller{Dir: place.Root}, project.Reads)
	if err != nil {
		return err
	}
	checker := p.Checker()
	if checker == nil {
		return nil
	}
	return checker.Check(ctx, truth.InBackground)
}

// indexCode refreshes each work tree's indexes of code and history, and then fills in words and vectors until fillCtx ends.
// It needs no watch on the tree: whoever asks checks the files anyway, so this only spares them the parsing.
func (j *jobs) indexCode(ctx, fillCtx context.Context, places []project.Place) error {
	if j.engine.Settings.ReadOnly {
		return nil
	}
	defer debug.FreeOSMemory()

	var failures []error
	for _, place := range places {
		_, err := j.engine.Code.Index(ctx, place)
		failures = append(failures, err, j.engine.Projects.Indexes.UpdateHistory(ctx, place, nil))
	}
	for _, place := range places {
		err := j.engine.Code.IndexWords(fillCtx, place)
		if err == nil {
			err = j.engine.Code.FillVectors(fillCtx, place, nil)
		}
		if fillCtx.Err() == nil { // running out of time is no failure
			failures = append(failures, err)
		}
		failures = append(failures, j.engine.Projects.Indexes.Release(place))
	}
	return errors.Join(failures...)
}

// Once runs every job one time, without a sidecar. One that fails does not stop the others.
func Once(ctx context.Context, e *engine.Engine, place project.Place, getenv func(string) string, logger *log.Logger) error {
	const maxRetries = 3
	j, err := newJobs(e, place, getenv, logger)
	if err != nil {
		return err
	}
	result, err := j.run(ctx)
	for range maxRetries {
		if err != nil || !result.unsettled {
			break
		}
		time.Sleep(installer.QuietPeriod)
		result, err = j.run(ctx)
	}
	j.report(result.problems)

	return errors.Join(
		err,
		j.fillVectors(ctx, result.places),
		j.checkMemories(ctx, result.places),
		j.checkRules(ctx, result.places),
		j.indexCode(ctx, ctx, result.places),
		j.keepSnapshots(ctx, result.places),
	)
}
