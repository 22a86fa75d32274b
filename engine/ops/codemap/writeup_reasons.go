package codemap

import (
	"cmp"
	"context"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/task"
)

// tasksBehind finds the tasks that explain a change, oldest first. since is the time of the commit that the change follows.
func tasksBehind(p *project.Project, changes changeSet, since store.Time) ([]task.Item, error) {
	ignoreEvidence := func([]string) bool { return false }
	linked, err := p.Tasks.LinkedTo(p.Caller, hashesOf(changes.commits), ignoreEvidence)
	if err != nil {
		return nil, err
	}
	linked = slices.DeleteFunc(linked, func(t task.Item) bool { return t.Status == task.Cancelled })

	recent, err := recentWork(p, changes, since)
	if err != nil {
		return nil, err
	}
	tasks := slices.Concat(linked, recent.finished)
	if len(linked) == 0 && len(recent.unexplainedPaths) > 0 {
		tasks = append(tasks, recent.inProgress()...)
	}
	slices.SortStableFunc(tasks, func(a, b task.Item) int { return cmp.Compare(a.CreatedAt, b.CreatedAt) })
	return tasks, nil
}

// unlinkedWork is the tasks that were worked on in this work tree, and that no commit accounts for.
type unlinkedWork struct {
	finished         []task.Item // that left some of the change's files changed
	unexplainedPaths []string    // the change's other files
	byThisSession    []task.Item // in progress
	byOthers         []task.Item // in progress
}

// inProgress prefers the caller's own tasks to those of other sessions.
func (w unlinkedWork) inProgress() []task.Item {
	if len(w.byThisSession) > 0 {
		return w.byThisSession
	}
	return w.byOthers
}

func recentWork(p *project.Project, changes changeSet, since store.Time) (unlinkedWork, error) {
	periods, err := p.Tasks.WorkPeriods(since)
	if err != nil {
		return unlinkedWork{}, err
	}
	var ids []string
	for _, period := range periods {
		ids = append(ids, period.Item)
	}
	items, err := p.Tasks.ByID(p.Caller, ids)
	if err != nil {
		return unlinkedWork{}, err
	}

	paths := changes.paths()
	work := unlinkedWork{unexplainedPaths: slices.Clone(paths)}
	for _, period := range periods {
		t, visible := items[period.Item]
		if !visible || t.Kind != task.Task || isAccountedFor(t, period, changes) {
			continue
		}
		slices.Sort(period.Touched)
		explains := func(path string) bool {
			_, touched := slices.BinarySearch(period.Touched, path)
			return touched || len(t.Commits) == 0 && task.Cites(t.Evidence, path)
		}
		switch {
		case !period.Finished && period.Session != "" && period.Session == p.Caller.Session:
			work.byThisSession = append(work.byThisSession, t)
		case !period.Finished:
			work.byOthers = append(work.byOthers, t)
		case t.Status == task.Done && slices.ContainsFunc(paths, explains):
			work.finished = append(work.finished, t)
			work.unexplainedPaths = slices.DeleteFunc(work.unexplainedPaths, explains)
			delete(items, t.ID) // it may have been worked on more than once
		}
	}
	return work, nil
}

// isAccountedFor reports whether a task's work is in a commit already. If the change is committed,
// any commit of the task has placed it. Otherwise only the commit that took the files which it left changed does.
func isAccountedFor(t task.Item, period task.WorkPeriod, changes changeSet) bool {
	return slices.ContainsFunc(t.Commits, func(c task.Commit) bool {
		tookItsFiles := period.Finished && c.LinkedBy == task.ByFiles
		return !c.Gone && (len(changes.commits) > 0 || tookItsFiles)
	})
}

// commonGoal is the title of the goal that several tasks are all under, or "".
func commonGoal(p *project.Project, tasks []task.Item) (string, error) {
	if len(tasks) < 2 {
		return "", nil
	}
	goalID := tasks[0].ParentID
	if slices.ContainsFunc(tasks, func(t task.Item) bool { return t.ParentID != goalID }) {
		return "", nil
	}
	goals, err := p.Tasks.ByID(p.Caller, []string{goalID})
	if err != nil {
		return "", err
	}
	return goals[goalID].Title, nil
}

// decisionsBehind lists the decisions that still hold: those made on this branch since a time, then those anchored to some paths.
func decisionsBehind(ctx context.Context, p *project.Project, paths []string, since store.Time) ([]string, error) {
	recent, err := p.Memories.Latest(p.Caller, memory.Span{Only: memory.Decision, Start: since}, memory.Unlimited)
	if err != nil {
		return nil, err
	}
	branch := p.Branch(ctx)
	onBranch := slices.DeleteFunc(recent.Memories, func(m memory.Memory) bool { return m.Branch == "" || m.Branch != branch })
	anchored, err := p.Memories.About(p.Caller, paths)
	if err != nil {
		return nil, err
	}

	var texts []string
	seen := map[string]bool{}
	for _, m := range slices.Concat(onBranch, anchored) {
		if m.Type != memory.Decision || !m.Holds() || m.IsStale || seen[m.ID] {
			continue
		}
		seen[m.ID] = true
		text := caller.Signed(m.Content, m.Byline())
		if m.IsDisputed() {
			text = m.Content + " (disputed, " + m.StatedOn() + " by " + m.SourceAgent + ")"
		}
		texts = append(texts, text)
		p.Touched(m.ID)
	}
	return texts, nil
}
