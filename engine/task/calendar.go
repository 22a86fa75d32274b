package task

import (
	"cmp"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// ByDay counts the finished items, and the live commits without merges.
func (l *Ledger) ByDay(c caller.Caller, days store.Days) (finished, commits []int, err error) {
	finished, finishedErr := days.Count(l.db, "items WHERE status = 'done' AND "+store.Visible(c), "completed_at")
	commits, err = days.Count(l.db, "commits WHERE NOT is_merge AND "+isLive("commits.sha"), "committed_at", l.clone)
	return finished, commits, cmp.Or(finishedErr, err)
}

// Outlines is Finished with only each item's id, time and commits, for a reader that will Flesh few of them.
// It may leave out those before bareSince that have no commit.
func (l *Ledger) Outlines(c caller.Caller, since, bareSince store.Time) ([]Item, error) {
	type completion struct {
		id     string
		at     store.Time
		linked bool
	}
	completions, err := store.All(l.db, func(row store.Row) (e completion, err error) {
		err = row.Scan(&e.id, &e.at, &e.linked)
		return e, err
	},
		`SELECT entity, at, entity IN (SELECT item FROM links) AS linked FROM events WHERE type = 'completed' AND at >= ? AND (at >= ? OR linked)
		AND entity NOT IN (SELECT id FROM items WHERE (private OR quarantined) AND NOT (`+store.Visible(c)+")) ORDER BY at", since, bareSince)
	if err != nil {
		return nil, err
	}
	items, byID := make([]Item, len(completions)), map[string]*Item{}
	var linked []string
	for i, e := range completions {
		if items[i].ID, items[i].CompletedAt = e.id, e.at; e.linked {
			linked, byID[e.id] = append(linked, e.id), &items[i]
		}
	}
	reopened, err := l.reopened(linked)
	if err := cmp.Or(err, l.attachCommits(l.db, c, store.List(linked), byID, maxListed)); err != nil {
		return nil, err
	}
	// Only its history tells which commits belong to each round of an item that was reopened.
	rounds, err := l.completions(c, "entity IN (SELECT value FROM json_each(?)) AND +at >= ?", store.List(reopened), since)
	return append(slices.DeleteFunc(items, func(item Item) bool { return slices.Contains(reopened, item.ID) }), rounds...), err
}

// Flesh turns some of Outlines' items into Finished's, oldest first.
func (l *Ledger) Flesh(c caller.Caller, outlines []Item) ([]Item, error) {
	var ids []string
	for _, outline := range outlines {
		ids = append(ids, outline.ID)
	}
	items, err := l.completions(c, "entity IN (SELECT value FROM json_each(?))", store.List(ids))
	return slices.DeleteFunc(items, func(item Item) bool {
		return !slices.ContainsFunc(outlines, func(o Item) bool { return o.ID == item.ID && o.CompletedAt == item.CompletedAt })
	}), err
}

// CommitOutlines is Commits with only each one's hash, time and copy, for a reader that will FleshCommits few of them.
func (l *Ledger) CommitOutlines(_ caller.Caller, since store.Time) ([]Commit, error) {
	return store.All(l.db, func(row store.Row) (commit Commit, err error) {
		err = row.Scan(&commit.SHA, &commit.At, &commit.CopiedTo)
		return commit, err
	}, "SELECT sha, committed_at, "+copiedTo()+" FROM commits WHERE committed_at >= ?2 AND NOT is_merge AND "+isLive("commits.sha")+" ORDER BY committed_at, rowid", l.clone, since)
}

// FleshCommits fills in those of some commits that the ledger has.
func (l *Ledger) FleshCommits(c caller.Caller, outlines []*Commit) error {
	var hashes []string
	for _, outline := range outlines {
		hashes = append(hashes, outline.SHA)
	}
	whole, err := store.All(l.db, commitScanner(c), selectCommit()+", '', '' FROM commits WHERE sha IN (SELECT value FROM json_each(?2)) AND NOT gone", l.clone, store.List(hashes))
	for _, commit := range whole {
		*outlines[slices.Index(hashes, commit.SHA)] = commit
	}
	return err
}

// PrivateDoneSince counts the finished items that are hidden from c as private.
func (l *Ledger) PrivateDoneSince(c caller.Caller, since store.Time) (int, error) {
	return store.Value[int](l.db, "SELECT count(*) FROM items WHERE (private OR quarantined) AND private AND NOT ? AND +status = 'done' AND completed_at >= ?",
		c.IncludePrivate, since)
}
