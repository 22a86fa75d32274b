package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/task"
)

// Ledger opens a project whose tasks and memories are level with git. A failure to catch up does not
// fail the call, since the next one tries again from the same cursor, but it is reported as a problem.
func (e *Engine) Ledger(ctx context.Context, c caller.Caller, effect Effect) (*Project, error) {
	p, err := e.Project(ctx, c, effect)
	if err == nil {
		_ = e.CatchUp(ctx, p)
	}
	return p, err
}

// Knowledge is Ledger for a call that needs only the memories.
func (e *Engine) Knowledge(ctx context.Context, c caller.Caller, effect Effect) (*Project, error) {
	p, err := e.Project(ctx, c, effect)
	if err == nil && e.followsGit(p) {
		_ = p.Memories.CheckAnchors(ctx, p.Caller, p.Repo) // CatchUp reports what keeps failing
	}
	return p, err
}

func (e *Engine) followsGit(p *Project) bool {
	return p.Repo != nil && p.Clone.ID != "" && !e.Settings.ReadOnly && e.HasStore(p.Namespace)
}

// CatchUp records the commits that a project's ledger has not seen, marks the memories
// that they have made stale, and notes how that went.
func (e *Engine) CatchUp(ctx context.Context, p *Project) error {
	if !e.followsGit(p) {
		return nil
	}
	err := e.catchUp(ctx, p)
	if !errors.Is(err, store.ErrBusy) {
		e.catchUpOtherClones(ctx, p)
		err = cmp.Or(err, p.Memories.CheckAnchors(ctx, p.Caller, p.Repo))
	}
	if errors.Is(err, store.ErrBusy) || ctx.Err() != nil {
		return err
	}
	problems := map[string]string{}
	if err != nil {
		problems[""] = "Mesh cannot follow this repository's commits: " + err.Error()
	}
	return errors.Join(err, e.ReportProblems(p.Place, "capture", problems))
}

// catchUpOtherClones is best effort: a clone may be gone or broken, which its own readers report.
func (e *Engine) catchUpOtherClones(ctx context.Context, p *Project) {
	reg, err := e.Registry()
	if err != nil {
		return
	}
	clones, _ := reg.ClonesIn(p.Namespace)
	for _, clone := range clones {
		if clone.ID == p.Clone.ID || !clone.HasGit {
			continue
		}
		if filepath.Base(clone.GitDir) == ".git" {
			clone.Root = filepath.Dir(clone.GitDir) // this one follows a move
		}
		place, err := e.Locate(ctx, clone.Root)
		other := &Project{Place: place, Caller: p.Caller, Namespace: p.Namespace}
		if err == nil && place.Repo != nil && place.Clone.ID == clone.ID && e.open(other, Reads) == nil {
			_ = e.catchUp(ctx, other)
		}
	}
}

// uncommittedWork is the changed files that a task's evidence names or, with none, those that changed while it was the
// only one in progress here. Agents often finish before a person commits, and this is how that commit finds the task.
func (p *Project) uncommittedWork(ctx context.Context, name string, evidence []string) []string {
	since, alone, err := p.Tasks.SoleWorkSince(name)
	if p.Repo == nil || err != nil || !alone && len(evidence) == 0 {
		return nil
	}
	paths, _ := p.Repo.Uncommitted(ctx) // the task is finished all the same
	if cited := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !task.Cites(evidence, path) }); len(cited) > 0 || !alone {
		return cited
	}
	const clockTick = 10 * time.Millisecond // files are stamped by a coarser clock
	return slices.DeleteFunc(paths, func(path string) bool { return changedAt(filepath.Join(p.Root, path)).Add(clockTick).Before(since) })
}

// changedAt goes by its folder for a file that was deleted.
func changedAt(path string) time.Time {
	info, err := os.Lstat(path)
	if err == nil {
		return info.ModTime()
	}
	if folder := filepath.Dir(path); folder != path {
		return changedAt(folder)
	}
	return time.Time{}
}

// LinkCommit ties a commit, named as git would have it, to an item.
func (e *Engine) LinkCommit(ctx context.Context, c caller.Caller, name, revision string) (ChangedItem, error) {
	return changeItem(ctx, e, c, "task_link", func(p *Project) (task.Changed, error) {
		if p.Repo == nil {
			return task.Changed{}, errors.New("there is no repository here to find the commit in: change to one")
		}
		commit, found, err := p.Repo.Find(ctx, revision)
		if !found {
			return task.Changed{}, cmp.Or(err, fmt.Errorf("git knows no commit %.64q here: give a hash, or a name such as HEAD", revision))
		}
		live, err := p.Repo.Reaches(ctx, commit.SHA)
		if err != nil {
			return task.Changed{}, err
		}
		return p.Tasks.Link(p.Caller, name, commit, live)
	})
}

// UnlinkCommit parts a commit from an item, for good.
func (e *Engine) UnlinkCommit(ctx context.Context, c caller.Caller, name, revision string) (ChangedItem, error) {
	return changeItem(ctx, e, c, "task_unlink", func(p *Project) (task.Changed, error) {
		if p.Repo != nil { // a commit that was pruned is still known by its hash
			if commit, found, _ := p.Repo.Find(ctx, revision); found {
				revision = commit.SHA
			}
		}
		return p.Tasks.Unlink(p.Caller, name, revision)
	})
}
