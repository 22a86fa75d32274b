package engine

import (
	"cmp"
	"context"
	"slices"

	"mesh/engine/changelog/writeup"
	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// addContext finds the tasks and decisions behind a change, which is made of some commits, or none yet, and follows others.
func (p *Project) addContext(ctx context.Context, change *writeup.Change, commits []string, earlier []git.Commit) error {
	var since store.Time
	if len(earlier) > 0 {
		since = store.At(earlier[len(earlier)-1].Time)
	}
	var paths []string
	for _, file := range change.Files {
		if paths = append(paths, file.Path); file.From != "" {
			paths = append(paths, file.From)
		}
	}
	tasks, err := p.Tasks.Behind(p.Caller, commits, func([]string) bool { return false })
	if err != nil {
		return err
	}
	tasks = slices.DeleteFunc(tasks, func(t task.Item) bool { return t.Status == task.Cancelled })
	unlinked, err := p.tasksAtHand(since, paths, len(commits) > 0, len(tasks) > 0)
	if err != nil {
		return err
	}
	change.Tasks = slices.Concat(tasks, unlinked)
	slices.SortStableFunc(change.Tasks, func(a, b task.Item) int { return cmp.Compare(a.CreatedAt, b.CreatedAt) })
	if len(change.Tasks) > 1 && !slices.ContainsFunc(change.Tasks, func(t task.Item) bool { return t.ParentID != change.Tasks[0].ParentID }) {
		goals, err := p.Tasks.ByID(p.Caller, []string{change.Tasks[0].ParentID})
		if change.Goal = goals[change.Tasks[0].ParentID].Title; err != nil {
			return err
		}
	}
	change.Decisions, err = p.decisionsBehind(ctx, since, paths)
	return err
}

// tasksAtHand picks the tasks that were finished here since a time and left some of the paths changed, and for the
// rest of the paths those in progress. If the change is committed, a task with commits has been placed already.
func (p *Project) tasksAtHand(since store.Time, paths []string, committed, explained bool) (tasks []task.Item, err error) {
	stints, err := p.Tasks.Stints(since)
	var ids []string
	for _, s := range stints {
		ids = append(ids, s.Item)
	}
	items, itemsErr := p.Tasks.ByID(p.Caller, ids)
	if err := cmp.Or(err, itemsErr); err != nil {
		return nil, err
	}
	var active, own []task.Item
	rest := slices.Clone(paths)
	for _, s := range stints {
		t, visible := items[s.Item]
		slices.Sort(s.Touched)
		covers := func(path string) bool {
			_, touched := slices.BinarySearch(s.Touched, path)
			return touched || len(t.Commits) == 0 && task.Cites(t.Evidence, path)
		}
		settled := slices.ContainsFunc(t.Commits, func(c task.Commit) bool { return !c.Gone && (committed || s.Finished && c.LinkedBy == task.ByFiles) })
		switch {
		case !visible || t.Kind != task.Task || settled:
		case s.Finished && t.Status == task.Done && slices.ContainsFunc(paths, covers):
			tasks, rest = append(tasks, t), slices.DeleteFunc(rest, covers)
			delete(items, t.ID)
		case !s.Finished && s.Session != "" && s.Session == p.Caller.Session:
			own = append(own, t)
		case !s.Finished:
			active = append(active, t)
		}
	}
	switch {
	case explained || len(rest) == 0:
		return tasks, nil
	case len(own) > 0:
		return append(tasks, own...), nil
	}
	return append(tasks, active...), nil
}

// decisionsBehind lists the decisions that still hold: those made on this branch since a time, then those anchored to some paths.
func (p *Project) decisionsBehind(ctx context.Context, since store.Time, paths []string) (texts []string, err error) {
	recent, recentErr := p.Memories.Decisions(p.Caller, since)
	anchored, err := p.Memories.About(p.Caller, paths)
	branch, seen := p.branch(ctx), map[string]bool{}
	recent = slices.DeleteFunc(recent, func(m memory.Memory) bool { return m.Branch == "" || m.Branch != branch })
	for _, m := range slices.Concat(recent, anchored) {
		if m.Type == memory.Decision && m.Holds() && !m.IsStale && !seen[m.ID] {
			texts, seen[m.ID] = append(texts, m.Content), true
			p.touched(m.ID)
		}
	}
	return texts, cmp.Or(recentErr, err)
}
