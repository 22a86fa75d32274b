package task

import (
	"fmt"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// ByDay counts the finished items, and the live commits without merges.
func (l *Ledger) ByDay(c caller.Caller, days store.Days) (finished, commits []int, err error) {
	finished, err = days.Count(l.db, "items WHERE status = 'done' AND "+store.Visible(c), "completed_at")
	if err != nil {
		return nil, nil, fmt.Errorf("counting the finished tasks: %w", err)
	}
	commits, err = days.Count(l.db, "commits WHERE NOT is_merge AND "+isLive("commits.sha"), "committed_at", l.clone)
	if err != nil {
		return nil, nil, fmt.Errorf("counting the commits: %w", err)
	}
	return finished, commits, nil
}

// Outlines is Finished with only each item's id, time and commits, for a reader that shows few and calls FillItems on those.
// It may leave out those before bareSince that have no commit.
func (l *Ledger) Outlines(c caller.Caller, since, bareSince store.Time) ([]Item, error) {
	scan := func(row store.Row) (item Item, err error) {
		err = row.Scan(&item.ID, &item.CompletedAt)
		return item, err
	}
	items, err := store.All(l.db, scan, `SELECT id, completed_at FROM items WHERE status = 'done' AND completed_at >= ?
		AND (completed_at >= ? OR id IN (SELECT item FROM links)) AND `+store.Visible(c)+" AND "+l.notAbandoned()+
		" ORDER BY completed_at, rowid", since, bareSince)
	if err != nil {
		return nil, fmt.Errorf("listing the finished tasks: %w", err)
	}
	ids := make([]string, len(items))
	byID := make(map[string]*Item, len(items))
	for i, item := range items {
		ids[i] = item.ID
		byID[item.ID] = &items[i]
	}
	return items, l.attachCommits(l.db, c, store.List(ids), byID, maxListed)
}

// FillItems turns some of Outlines' items into Finished's, oldest first.
func (l *Ledger) FillItems(c caller.Caller, outlines []Item) ([]Item, error) {
	var ids []string
	for _, outline := range outlines {
		ids = append(ids, outline.ID)
	}
	return l.finished(c, "id IN (SELECT value FROM json_each(?))", store.List(ids))
}

// CommitOutlines is Commits with only each one's hash, time and copy. FillCommits adds the rest.
func (l *Ledger) CommitOutlines(_ caller.Caller, since store.Time) ([]Commit, error) {
	scan := func(row store.Row) (commit Commit, err error) {
		err = row.Scan(&commit.SHA, &commit.At, &commit.CopiedTo)
		return commit, err
	}
	return store.All(l.db, scan, "SELECT sha, committed_at, "+copiedTo()+` FROM commits
		WHERE committed_at >= ?2 AND NOT is_merge AND `+isLive("commits.sha")+" ORDER BY committed_at, rowid", l.clone, since)
}

// FillCommits fills in those of some commits that the ledger has.
func (l *Ledger) FillCommits(c caller.Caller, outlines []*Commit) error {
	var hashes []string
	for _, outline := range outlines {
		hashes = append(hashes, outline.SHA)
	}
	query := selectCommit() + ", '', '' FROM commits WHERE sha IN (SELECT value FROM json_each(?2)) AND NOT gone"
	commits, err := store.All(l.db, commitScanner(c), query, l.clone, store.List(hashes))
	if err != nil {
		return fmt.Errorf("reading the commits: %w", err)
	}
	for _, commit := range commits {
		*outlines[slices.Index(hashes, commit.SHA)] = commit
	}
	return nil
}

// PrivateDoneBetween counts the items finished between two times that are hidden from c as private.
func (l *Ledger) PrivateDoneBetween(c caller.Caller, since, until store.Time) (int, error) {
	return store.Value[int](l.db, `SELECT count(*) FROM items
		WHERE (private OR quarantined) AND private AND NOT ? AND +status = 'done' AND completed_at >= ? AND completed_at < ?`,
		c.IncludePrivate, since, until)
}
