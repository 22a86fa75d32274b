package task

import (
	"fmt"
	"slices"
	"time"

	"mesh/engine/git"
	"mesh/engine/internal/store"
)

// NamesAnItem reports whether a branch has a short name such as task-3 in its own.
func NamesAnItem(branch string) bool { return len(shortNames(branch)) > 0 }

// inferLinks finds the items of a commit whose message names none, by the strongest rule that gives any.
func inferLinks(r store.Reader, c checkedCommit) ([]string, Reason, error) {
	items, err := namedByBranch(r, c)
	if err != nil || len(items) > 0 {
		return items, ByBranch, err
	}
	items, err = startedBySession(r, c.by.Session, c.at)
	if err != nil || len(items) > 0 {
		return items, BySession, err
	}
	items, err = justFinished(r, c)
	if err != nil || len(items) > 0 {
		return items, ByFiles, err
	}
	items, err = onlyActive(r, c.Worktree, c.at)
	return items, ByOnlyActive, err
}

func namedByBranch(r store.Reader, c checkedCommit) ([]string, error) {
	if c.Borrowed {
		return nil, nil
	}
	named, err := resolveMentions(r, shortNames(c.Branch), c.at)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, item := range named {
		ids = append(ids, item.ID)
	}
	return ids, nil
}

// activeAt is the spans that were open at a commit's time, which git gives to the second.
// The ledger catches up before each change of status, which settles ties within that second.
const activeAt = `spans CROSS JOIN items ON items.id = item WHERE kind = 'task'
	AND spans.started_at < ?1 + 1000 AND (ended_at IS NULL OR ended_at >= ?1 + 1000)`

func startedBySession(r store.Reader, session string, at store.Time) ([]string, error) {
	return store.All(r, store.Column[string], "SELECT item FROM "+activeAt+
		" AND session = ?2 AND session != '' ORDER BY spans.started_at DESC LIMIT 1", at, session)
}

func onlyActive(r store.Reader, worktree string, at store.Time) ([]string, error) {
	items, err := store.All(r, store.Column[string], "SELECT DISTINCT item FROM "+activeAt+" AND worktree = ?2 LIMIT 2", at, worktree)
	if err != nil || len(items) > 1 {
		return nil, err
	}
	return items, nil
}

// justFinished finds the items completed in the work tree since its last commit,
// whose evidence or uncommitted files at the time are among this one's. Where an item has its
// commits already and work has moved on to another, only files that it left uncommitted count.
func justFinished(r store.Reader, c checkedCommit) (ids []string, err error) {
	since, err := previousCommitTime(r, c)
	if err != nil {
		return nil, err
	}
	const query = `SELECT id, evidence, touched,
			EXISTS (SELECT 1 FROM links WHERE item = items.id AND ` + isLinked + `)
			AND EXISTS (SELECT 1 FROM spans AS next
				WHERE next.worktree = ?1 AND NOT next.completed AND next.started_at BETWEEN spans.ended_at AND ?3)
		FROM spans CROSS JOIN items ON id = item
		WHERE completed AND worktree = ?1 AND ended_at >= ?2 AND ended_at < ?3 AND status = 'done'`
	err = store.Each(r, func(row store.Row) error {
		var id string
		var evidence, touched []string
		var movedOn bool
		if err := row.Scan(&id, store.Lines(&evidence), store.Lines(&touched), &movedOn); err != nil {
			return err
		}
		belongs := func(file git.FileChange) bool {
			return slices.Contains(touched, file.Path) || !movedOn && Cites(evidence, file.Path)
		}
		if slices.ContainsFunc(c.Files, belongs) {
			ids = append(ids, id)
		}
		return nil
	}, query, c.Worktree, since, c.at.Add(time.Second))
	return ids, err
}

// previousCommitTime is when the commit before c was made in its work tree, or zero.
func previousCommitTime(r store.Reader, c checkedCommit) (store.Time, error) {
	var committed, seen store.Time
	err := store.Each(r, func(row store.Row) error { return row.Scan(&committed, &seen) },
		`SELECT committed_at, (SELECT seen_at FROM sightings WHERE sha = commits.sha) FROM commits
		WHERE worktree != '' AND worktree = ?2 AND committed_at <= ?1 AND sha != ?3 AND replaced_by != ?3
		ORDER BY committed_at DESC, rowid DESC LIMIT 1`, c.at, c.Worktree, c.SHA)
	if err != nil {
		return 0, fmt.Errorf("finding the previous commit: %w", err)
	}
	// Git gives only the second. A hook that ran right away knows better.
	if seen.Sub(committed) < 2*time.Second {
		return max(committed, seen), nil
	}
	return committed, nil
}
