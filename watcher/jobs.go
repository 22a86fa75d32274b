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
	"mesh/installer"
)

// jobs is all that a sidecar does. Each job is idempotent, so any event may run them all.
type jobs struct {
	engine   *engine.Engine
	getenv   func(string) string
	binary   string
	log      *log.Logger
	clone    string
	roots    []string                  // the work trees, as last seen
	settings map[string]config.Project // by work tree, the last good .mesh.toml
	said     map[string]bool           // the problems of the last pass, which the log has already
}

func newJobs(e *engine.Engine, place project.Place, getenv func(string) string, logger *log.Logger) (*jobs, error) {
	binary, err := installer.StableBinary(getenv)
	return &jobs{engine: e, getenv: getenv, binary: binary, log: logger, clone: place.Clone.ID,
		roots: []string{place.Root}, settings: map[string]config.Project{}}, err
}

// pass is the outcome of running the jobs once.
type pass struct {
	places    []project.Place
	paths     []string // whose change calls for another pass
	unsettled bool     // a file was still being written
	problems  []string
}

var errGone = errors.New("the repository is gone, or is no longer set up")

func (j *jobs) run(ctx context.Context) (pass, error) {
	places, err := j.places(ctx)
	if err != nil {
		return pass{}, err
	}
	result := pass{places: places}
	var failures []error
	for _, place := range places {
		failures = append(failures, j.keep(ctx, place, &result))
	}
	p, err := j.engine.Projects.Open(ctx, caller.Caller{Dir: places[0].Root}, project.Reads)
	if err == nil && p.Repo != nil {
		result.paths = append(result.paths, p.Repo.RefPaths()...)
		if err = p.CatchUp(ctx); errors.Is(err, engine.ErrBusy) {
			result.unsettled, err = true, nil
		}
	}
	return result, errors.Join(append(failures, err)...)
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
		if place.Clone.ID != j.clone || !place.Clone.SetUp {
			continue
		}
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
			places, j.roots = append(places, project.Place{Root: tree.Root, Repo: tree, Clone: place.Clone}), append(j.roots, tree.Root)
		}
		return places, nil
	}
	return nil, errGone
}

// keep reloads one work tree's settings, and repairs its rules blocks and hooks.
func (j *jobs) keep(ctx context.Context, place project.Place, result *pass) error {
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
		if !j.said[problem] && !now[problem] {
			j.log.Print(problem)
		}
		now[problem] = true
	}
	j.said = now
}

func (j *jobs) fillVectors(ctx context.Context, places []project.Place) error {
	if len(places) == 0 {
		return nil
	}
	return errors.Join(j.engine.Memories.FillVectors(ctx, places[0].Clone.Namespace, nil), j.engine.Memories.FillVectors(ctx, config.Shared, nil))
}

func (j *jobs) keepSnapshots(ctx context.Context, places []project.Place) error {
	if len(places) == 0 {
		return nil
	}
	return j.engine.Data.KeepSnapshots(ctx, places[0].Clone.Namespace)
}

// indexCode refreshes each work tree's code index, and then fills in its vectors until fill ends.
// It needs no watch on the tree: whoever asks checks the files anyway, so this only spares them the parsing.
func (j *jobs) indexCode(ctx, fill context.Context, places []project.Place) (err error) {
	if j.engine.Settings.ReadOnly {
		return nil
	}
	defer debug.FreeOSMemory()
	for _, place := range places {
		_, failure := j.engine.Code.Index(ctx, place)
		err = errors.Join(err, failure)
	}
	for _, place := range places {
		if failure := j.engine.Code.FillVectors(fill, place, nil); fill.Err() == nil {
			err = errors.Join(err, failure)
		}
		err = errors.Join(err, j.engine.Projects.Indexes.Release(place))
	}
	return err
}

// Once runs every job one time, without a sidecar.
func Once(ctx context.Context, e *engine.Engine, place project.Place, getenv func(string) string, logger *log.Logger) error {
	j, err := newJobs(e, place, getenv, logger)
	if err != nil {
		return err
	}
	result, err := j.run(ctx)
	for tries := 0; err == nil && result.unsettled && tries < 3; tries++ {
		time.Sleep(installer.QuietPeriod)
		result, err = j.run(ctx)
	}
	j.report(result.problems)
	return errors.Join(err, j.fillVectors(ctx, result.places), j.indexCode(ctx, ctx, result.places), j.keepSnapshots(ctx, result.places))
}
