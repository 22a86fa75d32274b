package task

import (
	"errors"
	"fmt"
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

// checkedCommit is an IncomingCommit after the guard.
type checkedCommit struct {
	IncomingCommit
	subject, files guard.Text
	by             caller.Caller
	at             store.Time // when it was made, to the second
}

func checkCommit(commit IncomingCommit) checkedCommit {
	var paths []string
	for _, file := range commit.Files[:min(len(commit.Files), maxStoredFiles)] {
		paths = append(paths, guard.OneLine(file.Path))
	}
	commit.Message = strings.ToValidUTF8(commit.Message, "\ufffd")
	now := store.At(time.Now().Truncate(time.Second))
	return checkedCommit{
		IncomingCommit: commit,
		subject:        guard.Bounded(commit.Subject(), maxSubject),
		files:          guard.Bounded(strings.Join(paths, "\n"), maxFileList),
		at:             min(store.At(commit.Time), now),
	}
}

// Record stores and links commits, and moves the cursor past them in the same transaction.
func (l *Ledger) Record(batch CommitBatch) error {
	pending := make(map[string]checkedCommit, len(batch.Commits))
	hashes := make([]string, len(batch.Commits))
	for i, commit := range batch.Commits {
		pending[commit.SHA] = checkCommit(commit)
		hashes[i] = commit.SHA
	}

	return l.db.WriteWithin(briefWait, func(tx *store.Tx) error {
		if err := l.moveCursor(tx, batch.From, batch.To); err != nil {
			return err
		}
		if err := l.updateLive(tx, hashes, batch); err != nil {
			return fmt.Errorf("noting which commits are live: %w", err)
		}
		for _, sha := range hashes {
			if err := l.recordPending(tx, pending, sha); err != nil {
				return fmt.Errorf("recording commit %.7s: %w", sha, err)
			}
		}
		return nil
	})
}

func (l *Ledger) moveCursor(tx *store.Tx, from, to string) error {
	position, err := cursor(tx, l.clone)
	if err != nil {
		return fmt.Errorf("reading the cursor: %w", err)
	}
	if position != from {
		return ErrCursorMoved
	}
	return tx.Exec("REPLACE INTO cursors VALUES (?, ?)", l.clone, to)
}

func (l *Ledger) updateLive(tx *store.Tx, added []string, batch CommitBatch) error {
	err := tx.Exec("INSERT OR IGNORE INTO live_commits SELECT value, ? FROM json_each(?)", l.clone, store.List(added))
	if err != nil {
		return err
	}
	err = tx.Exec("INSERT OR IGNORE INTO live_commits SELECT sha, ? FROM json_each(?) CROSS JOIN commits ON sha = value",
		l.clone, store.List(batch.Reached))
	if err != nil {
		return err
	}
	return tx.Exec("DELETE FROM live_commits WHERE clone = ? AND sha IN (SELECT value FROM json_each(?))", l.clone, store.List(batch.Gone))
}

// recordPending records a commit if it is still pending, after any that it replaces.
func (l *Ledger) recordPending(tx *store.Tx, pending map[string]checkedCommit, sha string) error {
	c, isPending := pending[sha]
	if !isPending {
		return nil
	}
	delete(pending, sha)

	replaced, err := store.All(tx, store.Column[string], "SELECT old FROM rewrites WHERE new = ?", sha)
	if err != nil {
		return err
	}
	replaced = append(replaced, c.Replaces...)
	slices.Sort(replaced)
	c.Replaces = slices.Compact(replaced)
	for _, old := range c.Replaces {
		if err := l.recordPending(tx, pending, old); err != nil {
			return err
		}
	}

	if err := c.addSighting(tx); err != nil {
		return err
	}
	if c.Replayed || c.Presumed && len(c.Replaces) > 0 {
		c.Worktree = "" // git runs the hook for a revert too
	}
	isNew, err := insertCommit(tx, c)
	if err != nil || !isNew {
		return err
	}
	if err := insertReverts(tx, c); err != nil {
		return err
	}
	return l.linkNew(tx, c)
}

// addSighting fills in what a hook noted when the commit was made, if one ran.
func (c *checkedCommit) addSighting(r store.Reader) error {
	seen := c.at
	err := store.Each(r, func(row store.Row) error {
		c.Presumed = false
		return row.Scan(&c.Worktree, store.Text(&c.Branch), &c.by.Agent, &c.by.Session, &seen)
	}, "SELECT worktree, branch, agent, session, seen_at FROM sightings WHERE sha = ?", c.SHA)
	if err != nil {
		return err
	}
	if seen.Sub(c.at).Abs() > time.Minute { // its date was set by hand
		c.at = store.At(seen.Local().Truncate(time.Second))
	}
	return nil
}

// insertReverts notes what a commit undoes. A rebase gives both commits new hashes and leaves the old one
// in the revert's message, so a revert that was rewritten also undoes the rewrites of the commit that it names.
func insertReverts(tx *store.Tx, c checkedCommit) error {
	const statement = "WITH RECURSIVE " + successors + " INSERT OR IGNORE INTO reverts SELECT sha, ?2 FROM successors WHERE sha = ?1 OR ?3"
	wasRewritten := len(c.Replaces) > 0
	for _, undone := range c.Undoes {
		if err := tx.Exec(statement, undone, c.SHA, wasRewritten); err != nil {
			return err
		}
	}
	return nil
}

// successors is the SQL for a table of the commit in ?1, and all that it was rewritten into.
const successors = "successors (sha) AS (SELECT ?1 UNION SELECT new FROM successors CROSS JOIN rewrites ON old = sha)"

func insertCommit(tx *store.Tx, c checkedCommit) (isNew bool, err error) {
	return store.Value[bool](tx, "INSERT OR IGNORE INTO commits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, '') RETURNING TRUE",
		c.SHA, c.subject, c.files, c.FileCount, c.subject.GivesOrders() || c.files.GivesOrders(), len(c.Parents) > 1,
		c.at, c.Authorship(), c.Worktree)
}

// RewriteSource is a recorded commit that a new one may turn out to be a rewrite of.
type RewriteSource struct {
	SHA, Subject, Authorship string
	Files                    []string
}

const maxRewriteSources = 1000

// RewriteSources lists the latest commits that are linked, or were written here, but not those whose rewrite has taken their place.
func (l *Ledger) RewriteSources() ([]RewriteSource, error) {
	return store.All(l.db, func(row store.Row) (t RewriteSource, err error) {
		err = row.Scan(&t.SHA, store.Text(&t.Subject), &t.Authorship, store.Lines(&t.Files))
		return t, err
	}, `SELECT sha, subject, authorship, files FROM commits WHERE sha IN (
			SELECT sha FROM (SELECT sha FROM links ORDER BY rowid DESC LIMIT ?2)
			UNION SELECT sha FROM (SELECT sha FROM commits WHERE worktree != '' ORDER BY rowid DESC LIMIT ?2))
		AND (replaced_by = '' OR `+isLive("commits.sha")+` OR EXISTS (SELECT 1 FROM commits AS heir
			WHERE heir.sha = commits.replaced_by AND heir.replaced_by = '' AND NOT `+isLive("heir.sha")+`))`, l.clone, maxRewriteSources)
}
