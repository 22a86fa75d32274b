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
	"mesh/engine/task"
)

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
