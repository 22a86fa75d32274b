package task

import (
	"errors"
	"slices"
	"strings"
	"time"

	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// IncomingCommit is a commit that is new to the ledger, with what is known of how it came about.
type IncomingCommit struct {
	git.Commit
	Worktree string   // where it was written; empty if it was fetched or replayed
	Branch   string   // checked out there at the time
	Borrowed bool     // that branch was named on another machine
	Replayed bool     // it is known to come from a rebase, cherry-pick, revert or merge
	Presumed bool     // nothing tells how it was made, so Worktree is inferred
	Replaces []string // the commits that it is a rewrite of
	Undoes   []string // the commits that it reverts
}

// CommitBatch is everything between two positions of a clone's cursor.
type CommitBatch struct {
	From, To string
	Commits  []IncomingCommit // parents first
	Reached  []string         // too old to be read, but live if the ledger has them
	Gone     []string         // no longer reached by any branch or work tree
}

// ErrCursorMoved means that another process moved the cursor first.
var ErrCursorMoved = errors.New("the cursor has moved")

// Cursor is how far this clone's history has been read, in whatever form the reader likes.
func (l *Ledger) Cursor() (string, error) { return cursor(l.db, l.clone) }

func cursor(r store.Reader, clone string) (string, error) {
	return store.Value[string](r, "SELECT position FROM cursors WHERE clone = ?", clone)
}

// Live lists the commits that this clone was last known to reach.
func (l *Ledger) Live() ([]string, error) {
	return store.All(l.db, store.Column[string], "SELECT sha FROM live_commits WHERE clone = ?", l.clone)
}

// Oldest is the time of the first commit on record, or zero.
func (l *Ledger) Oldest() (store.Time, error) {
	return store.Value[store.Time](l.db, "SELECT min(committed_at) FROM commits")
}

// Bounds on text that Mesh did not ask for.
const (
	maxSubject     = 300
	maxStoredFiles = 200
	maxFileList    = 8000
)

// patience is short because readers and hooks catch up too, and whoever comes next will do it.
const patience = 500 * time.Millisecond

// newCommit is an IncomingCommit after the guard.
type newCommit struct {
	IncomingCommit
	subject, files guard.Text
	by             caller.Caller
	at             store.Time // when it was made, to the second
}

func admit(a IncomingCommit) newCommit {
	var paths []string
	for _, file := range a.Files[:min(len(a.Files), maxStoredFiles)] {
		paths = append(paths, guard.OneLine(file.Path))
	}
	a.Message = strings.ToValidUTF8(a.Message, "\ufffd")
	return newCommit{IncomingCommit: a, subject: guard.Bounded(a.Subject(), maxSubject), files: guard.Bounded(strings.Join(paths, "\n"), maxFileList),
		at: min(store.At(a.Time), store.At(time.Now().Truncate(time.Second)))}
}

// Record stores and links commits, and moves the cursor past them in the same transaction.
func (l *Ledger) Record(advance CommitBatch) error {
	waiting, hashes := make(map[string]newCommit, len(advance.Commits)), make([]string, len(advance.Commits))
	for i, a := range advance.Commits {
		waiting[a.SHA], hashes[i] = admit(a), a.SHA
	}
	return l.db.WriteWithin(patience, func(tx *store.Tx) error {
		if at, err := cursor(tx, l.clone); err != nil || at != advance.From {
			return errors.Join(err, ErrCursorMoved)
		}
		err := errors.Join(
			tx.Exec("INSERT OR IGNORE INTO live_commits SELECT value, ? FROM json_each(?)", l.clone, store.List(hashes)),
			tx.Exec("INSERT OR IGNORE INTO live_commits SELECT sha, ? FROM json_each(?) CROSS JOIN commits ON sha = value", l.clone, store.List(advance.Reached)),
			tx.Exec("DELETE FROM live_commits WHERE clone = ? AND sha IN (SELECT value FROM json_each(?))", l.clone, store.List(advance.Gone)),
			tx.Exec("REPLACE INTO cursors VALUES (?, ?)", l.clone, advance.To))
		for i := 0; i < len(hashes) && err == nil; i++ {
			err = l.recordInTurn(tx, waiting, hashes[i])
		}
		return err
	})
}

// recordInTurn records a commit that is still waiting, after any that it replaces.
func (l *Ledger) recordInTurn(tx *store.Tx, waiting map[string]newCommit, sha string) error {
	c, due := waiting[sha]
	if !due {
		return nil
	}
	delete(waiting, sha)
	witnessed, err := store.All(tx, store.Column[string], "SELECT old FROM rewrites WHERE new = ?", sha)
	c.Replaces = slices.Compact(slices.Sorted(slices.Values(append(witnessed, c.Replaces...))))
	for i := 0; i < len(c.Replaces) && err == nil; i++ {
		err = l.recordInTurn(tx, waiting, c.Replaces[i])
	}
	if err != nil {
		return err
	}
	seen := c.at
	err = store.Each(tx, func(row store.Row) error {
		c.Presumed = false
		return row.Scan(&c.Worktree, store.Text(&c.Branch), &c.by.Agent, &c.by.Session, &seen)
	}, "SELECT worktree, branch, agent, session, seen_at FROM sightings WHERE sha = ?", sha)
	if err != nil {
		return err
	}
	if seen.Sub(c.at).Abs() > time.Minute { // its date was set by hand
		c.at = store.At(seen.Local().Truncate(time.Second))
	}
	if c.Replayed || c.Presumed && len(c.Replaces) > 0 {
		c.Worktree = "" // git runs the hook for a revert too
	}
	if isNew, err := insert(tx, c); err != nil || !isNew {
		return err
	}
	// A rebase gives both commits new hashes, and leaves the old one in the revert's message.
	for _, undone := range c.Undoes {
		err = errors.Join(err, tx.Exec("WITH RECURSIVE "+heirs+` INSERT OR IGNORE INTO reverts SELECT sha, ?2 FROM heirs
			WHERE sha = ?1 OR ?3`, undone, sha, len(c.Replaces) > 0))
	}
	return errors.Join(err, l.linkNew(tx, c))
}

// heirs is the SQL for a table of the commit in ?1, and all that it was rewritten into.
const heirs = "heirs (sha) AS (SELECT ?1 UNION SELECT new FROM heirs CROSS JOIN rewrites ON old = sha)"

func insert(tx *store.Tx, c newCommit) (isNew bool, err error) {
	return store.Value[bool](tx, "INSERT OR IGNORE INTO commits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, '') RETURNING TRUE",
		c.SHA, c.subject, c.files, c.FileCount, c.subject.GivesOrders() || c.files.GivesOrders(), len(c.Parents) > 1,
		c.at, c.Authorship(), c.Worktree)
}

// RewriteSource is a recorded commit that a new one may turn out to be a rewrite of.
type RewriteSource struct {
	SHA, Subject, Authorship string
	Files                    []string
}

const maxTraces = 1000

// RewriteSources lists the latest commits that are linked, or were written here, but not those whose rewrite has taken their place.
func (l *Ledger) RewriteSources() ([]RewriteSource, error) {
	return store.All(l.db, func(row store.Row) (t RewriteSource, err error) {
		err = row.Scan(&t.SHA, store.Text(&t.Subject), &t.Authorship, store.Lines(&t.Files))
		return t, err
	}, `SELECT sha, subject, authorship, files FROM commits WHERE sha IN (
			SELECT sha FROM (SELECT sha FROM links ORDER BY rowid DESC LIMIT ?2)
			UNION SELECT sha FROM (SELECT sha FROM commits WHERE worktree != '' ORDER BY rowid DESC LIMIT ?2))
		AND (replaced_by = '' OR `+isLive("commits.sha")+` OR EXISTS (SELECT 1 FROM commits AS heir
			WHERE heir.sha = commits.replaced_by AND heir.replaced_by = '' AND NOT `+isLive("heir.sha")+`))`, l.clone, maxTraces)
}
