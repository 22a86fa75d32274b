package task

import (
	"fmt"
	"time"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// NoteCommit records what only a git hook can know of a commit: who made it. If another
// process has recorded the commit already, this may give it a better link.
func (l *Ledger) NoteCommit(by caller.Caller, sha, branch string) error {
	return l.db.WriteWithin(briefWait, func(tx *store.Tx) error {
		now := store.Now()
		err := tx.Exec("INSERT OR IGNORE INTO sightings VALUES (?, ?, ?, ?, ?, ?)",
			sha, l.worktree, guard.Bounded(branch, guard.MaxTag), by.Agent, by.Session, now)
		if err != nil {
			return fmt.Errorf("noting who made the commit: %w", err)
		}
		err = tx.Exec("UPDATE spans SET seen_at = ? WHERE ended_at IS NULL AND agent = ? AND session = ? AND (session != '' OR worktree = ?)",
			now, by.Author(), by.Session, l.worktree)
		if err != nil {
			return fmt.Errorf("renewing the committer's claims: %w", err)
		}
		return linkToSession(tx, by, sha)
	})
}

// linkToSession links a commit to its session's task, if the commit is already recorded as new work that was written here.
func linkToSession(tx *store.Tx, by caller.Caller, sha string) error {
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
}

// Rewrite is one line of what git tells its post-rewrite hook.
type Rewrite struct{ Old, New string }

// NoteRewrites records what an amend or a rebase turned each commit into.
func (l *Ledger) NoteRewrites(by caller.Caller, rewrites []Rewrite) error {
	return l.db.WriteWithin(briefWait, func(tx *store.Tx) error {
		for _, rewrite := range rewrites {
			recorded, err := store.Value[bool](tx, "SELECT TRUE FROM commits WHERE sha = ?", rewrite.New)
			if err != nil {
				return err
			}
			if recorded {
				if _, err := inherit(tx, by, rewrite.Old, rewrite.New); err != nil {
					return err
				}
			}
			if err := insertRewrite(tx, rewrite.Old, rewrite.New); err != nil {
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
