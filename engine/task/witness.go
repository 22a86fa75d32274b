package task

import (
	"errors"
	"time"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// NoteCommit records what only a git hook can know of a commit: who made it. If another
// process has recorded the commit already, this may give it a better link.
func (l *Ledger) NoteCommit(by caller.Caller, sha, branch string) error {
	return l.db.WriteWithin(patience, func(tx *store.Tx) error {
		now := store.Now()
		err := errors.Join(
			tx.Exec("INSERT OR IGNORE INTO sightings VALUES (?, ?, ?, ?, ?, ?)", sha, l.worktree, guard.Bounded(branch, guard.MaxTag), by.Agent, by.Session, now),
			tx.Exec("UPDATE spans SET seen_at = ? WHERE ended_at IS NULL AND agent = ? AND session = ? AND (session != '' OR worktree = ?)",
				now, by.Author(), by.Session, l.worktree))
		if err != nil {
			return err
		}
		at, err := store.Value[store.Time](tx, `SELECT committed_at FROM commits WHERE sha = ?1 AND worktree != ''
			AND NOT EXISTS (SELECT 1 FROM rewrites WHERE new = ?1)`, sha)
		if err != nil || at == 0 {
			return err
		}
		items, err := startedBySession(tx, by.Session, at)
		if err != nil {
			return err
		}
		return link(tx, by, sha, items, BySession)
	})
}

// Rewrite is one line of what git tells its post-rewrite hook.
type Rewrite struct{ Old, New string }

// NoteRewrites records what an amend or a rebase turned each commit into.
func (l *Ledger) NoteRewrites(by caller.Caller, rewrites []Rewrite) error {
	return l.db.WriteWithin(patience, func(tx *store.Tx) error {
		for _, r := range rewrites {
			recorded, err := store.Value[bool](tx, "SELECT TRUE FROM commits WHERE sha = ?", r.New)
			if recorded {
				_, err = inherit(tx, by, r.Old, r.New)
			}
			if err := errors.Join(err, tx.Exec("INSERT OR IGNORE INTO rewrites VALUES (?, ?)", r.New, r.Old)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Unrecorded lists the commits that this clone's hooks saw since a time, and the ledger lacks.
// Their work tree, and its reflog, may be gone by now.
func (l *Ledger) Unrecorded(since time.Time) ([]string, error) {
	return store.All(l.db, store.Column[string], `SELECT sha FROM sightings WHERE seen_at >= ?1 AND substr(worktree, 1, length(?2)) = ?2
		AND NOT EXISTS (SELECT 1 FROM commits WHERE commits.sha = sightings.sha)`, store.At(since), l.clone)
}

// MadeAt sharpens a commit's time, which git gives only to the second, to just after it was made.
func (l *Ledger) MadeAt(sha string, committed time.Time) (time.Time, error) {
	latest := committed.Add(time.Second)
	seen, err := store.Value[store.Time](l.db, "SELECT seen_at FROM sightings WHERE sha = ? AND seen_at BETWEEN ? AND ?",
		sha, store.At(committed), store.At(latest.Add(time.Second)))
	if seen != 0 {
		return seen.Local(), err
	}
	return latest, err
}
