package engine

import (
	"cmp"
	"context"

	"mesh/engine/caller"
	"mesh/engine/changelog"
	"mesh/engine/task"
)

// TaskBoard lists a part of the tasks of each status, and of the goals.
func (e *Engine) TaskBoard(ctx context.Context, c caller.Caller, query task.BoardQuery) (task.Board, error) {
	return audited(ctx, e.Ledger, c, "task_list", Reads, func(p *Project) (task.Board, error) { return p.Tasks.Board(p.Caller, query) })
}

// TaskDetail is an item with its history and the items that it is tied to.
type TaskDetail struct {
	task.Shown
	task.Kin
}

// TaskDetail is ShowTask with the item's kin.
func (e *Engine) TaskDetail(ctx context.Context, c caller.Caller, name string) (TaskDetail, error) {
	shown, err := e.ShowTask(ctx, c, name)
	if err != nil {
		return TaskDetail{}, err
	}
	p, err := e.Project(ctx, c, Reads)
	if err != nil {
		return TaskDetail{}, err
	}
	kin, err := p.Tasks.Kin(p.Caller, shown.Item)
	return TaskDetail{shown.Shown, kin}, err
}

// LogPart is a part of the changelog, and the latest tags that one could be asked since.
type LogPart struct {
	changelog.Timeline
	Tags []string
}

// LogPart is Log in order of time, a part at a time.
func (e *Engine) LogPart(ctx context.Context, c caller.Caller, part changelog.Part) (LogPart, error) {
	const offeredTags = 30
	return audited(ctx, e.Ledger, c, "log", Reads, func(p *Project) (out LogPart, err error) {
		listed := make(chan error, 1)
		go func() { // git takes a while to start
			var err error
			if p.Repo != nil {
				out.Tags, err = p.Repo.Tags(ctx, offeredTags)
			}
			listed <- err
		}()
		out.Timeline, err = changelog.BuildTimeline(ctx, p.Caller, part, p.Tasks, p.Memories, p.Repo)
		err = cmp.Or(err, <-listed)
		return out, err
	})
}
