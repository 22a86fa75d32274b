package tasks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"mesh/engine/caller"
	"mesh/engine/project"
	"mesh/engine/task"
)

// LinkCommit ties a commit, named as git would have it, to an item.
func (o *Ops) LinkCommit(ctx context.Context, c caller.Caller, name, revision string) (ChangeReply, error) {
	return o.change(ctx, c, "task_link", func(p *project.Project) (task.Changed, error) {
		if p.Repo == nil {
			return task.Changed{}, errors.New("there is no repository here to find the commit in: change to one")
		}
		commit, found, err := p.Repo.Find(ctx, revision)
		if err != nil {
			return task.Changed{}, err
		}
		if !found {
			return task.Changed{}, fmt.Errorf("git knows no commit %.64q here: give a hash, or a name such as HEAD", revision)
		}
		reachable, err := p.Repo.Reaches(ctx, commit.SHA)
		if err != nil {
			return task.Changed{}, err
		}
		return p.Tasks.Link(p.Caller, name, commit, reachable)
	})
}

// UnlinkCommit parts a commit from an item, for good.
func (o *Ops) UnlinkCommit(ctx context.Context, c caller.Caller, name, revision string) (ChangeReply, error) {
	return o.change(ctx, c, "task_unlink", func(p *project.Project) (task.Changed, error) {
		if p.Repo == nil {
			return p.Tasks.Unlink(p.Caller, name, revision)
		}
		commit, found, _ := p.Repo.Find(ctx, revision)
		if !found { // a commit that git has pruned is still known to the ledger by its hash
			return p.Tasks.Unlink(p.Caller, name, revision)
		}
		return p.Tasks.Unlink(p.Caller, name, commit.SHA)
	})
}

// uncommittedWork is the changed files that a task's evidence names or, with none, those that changed while it was the
// only one in progress here. Agents often finish before a person commits, and this is how that commit finds the task.
// A failure gives no files, since the task is finished all the same.
func uncommittedWork(ctx context.Context, p *project.Project, name string, evidence []string) []string {
	if p.Repo == nil {
		return nil
	}
	since, alone, err := p.Tasks.SoleWorkSince(name)
	if err != nil {
		return nil
	}
	if !alone && len(evidence) == 0 {
		return nil
	}
	changed, err := p.Repo.Uncommitted(ctx)
	if err != nil {
		return nil
	}

	var cited []string
	for _, path := range changed {
		if task.Cites(evidence, path) {
			cited = append(cited, path)
		}
	}
	if len(cited) > 0 || !alone {
		return cited
	}

	const clockTick = 10 * time.Millisecond // files are stamped by a coarser clock
	return slices.DeleteFunc(changed, func(path string) bool {
		return changedAt(filepath.Join(p.Root, path)).Add(clockTick).Before(since)
	})
}

// changedAt goes by its folder for a file that was deleted.
func changedAt(path string) time.Time {
	info, err := os.Lstat(path)
	if err == nil {
		return info.ModTime()
	}
	folder := filepath.Dir(path)
	if folder == path {
		return time.Time{}
	}
	return changedAt(folder)
}
