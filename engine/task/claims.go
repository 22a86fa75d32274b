package task

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

const (
	// lease is how long a claim outlives the last sign of its session.
	lease = 30 * time.Minute
	// renewal is how old that sign may get before a new one is worth a write.
	renewal = time.Minute
)

// isLeaseValid reports whether a claim that was last seen at a time still holds.
// A sign from far in the future was left before the clock was set back, and must not hold a task until then.
func isLeaseValid(seen store.Time) bool { return store.Now().Sub(seen).Abs() < lease }

// claim is an open row of the spans table, which records who worked on an item, where and when.
type claim struct {
	agent, session, process, worktree string
	seen                              store.Time
}

// heldBy reports whether c is the one who made the claim. One session reaches Mesh
// under several names: through its shell, and through its server with or without its handle.
func (k claim) heldBy(c caller.Caller) bool {
	switch {
	case k.session == "" || c.Session == "":
		return k.agent == c.Author() && k.worktree == c.Worktree
	case k.process != "" && k.process == c.Process && (k.session == k.process || c.Session == c.Process):
		return true
	}
	return k.session == c.Session || k.process == c.Session
}

// respectClaim refuses to let one session start or close what another is working on. It runs inside
// the write, so of several that start a task at once, exactly one succeeds. Anyone may add a note.
// A person may close any task, and an agent may finish one that a person started.
func respectClaim(tx *store.Tx, c caller.Caller, item Item, r revision) error {
	if item.Status != InProgress || r.status == "" || r.takeover {
		return nil
	}
	held, found, err := store.First(tx, scanClaim,
		"SELECT agent, session, process, worktree, seen_at FROM spans WHERE item = ? AND +ended_at IS NULL", item.ID)
	if err != nil {
		return fmt.Errorf("reading the claim on %s: %w", item.ShortID, err)
	}
	if !found || !isLeaseValid(held.seen) || held.allows(c, r.status) {
		return nil
	}
	silence := max(0, store.Now().Sub(held.seen))
	return fmt.Errorf("%s is claimed by %s, last seen %d min ago: pick another task, or start this one with takeover",
		item.ShortID, held.agent, int(silence.Minutes()))
}

// allows reports whether c may move the claimed item to a status.
func (k claim) allows(c caller.Caller, status Status) bool {
	if status == InProgress {
		// Without a session, an agent that starts a task again cannot be told from another of its kind.
		isAnonymous := c.IsAgent() && c.Session == ""
		return k.heldBy(c) && !isAnonymous
	}
	return k.heldBy(c) || !c.IsAgent() || k.agent == caller.Person
}

func scanClaim(row store.Row) (k claim, err error) {
	err = row.Scan(&k.agent, &k.session, &k.process, &k.worktree, &k.seen)
	return k, err
}

// recordSpan ends whoever's work on an item was under way, and notes a start or a finish here.
func (l *Ledger) recordSpan(tx *store.Tx, change *store.Change, r revision) error {
	err := tx.Exec("UPDATE spans SET ended_at = max(?, started_at) WHERE item = ? AND +ended_at IS NULL", change.At, change.ID)
	if err != nil {
		return fmt.Errorf("ending the claim: %w", err)
	}
	if r.status != InProgress && r.status != Done {
		return nil
	}
	by := change.By
	touched := guard.Bounded(strings.Join(r.touched, "\n"), maxFileList)
	return tx.Exec("INSERT INTO spans VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6, iif(?7, ?6, NULL), ?7, ?8)",
		change.ID, l.worktree, by.Author(), by.Session, by.Process, change.At, r.status == Done, touched)
}

const ofSessions = "ended_at IS NULL AND (session IN (SELECT value FROM json_each(?1)) OR process IN (SELECT value FROM json_each(?1)))"

// Renew takes note that some sessions are alive, which extends the claims that they still hold.
func (l *Ledger) Renew(sessions []string) error {
	// A released claim has a seen_at of 0, and stays so: a server may report its last call after its session has ended.
	const due = ofSessions + " AND seen_at != 0 AND seen_at NOT BETWEEN ?2 AND ?3"
	now := store.Now()
	args := []any{store.List(sessions), now.Add(-renewal), now}
	anyDue, err := store.Value[bool](l.db, "SELECT TRUE FROM spans WHERE "+due+" LIMIT 1", args...)
	if err != nil || !anyDue {
		return err
	}
	return l.db.WriteUnsynced(briefWait, func(tx *store.Tx) error {
		return tx.Exec("UPDATE spans SET seen_at = ?3 WHERE "+due, args...)
	})
}

// Release ends the claims of a session, or all that were made through a server. Its tasks stay in progress, for anyone to pick up.
func (l *Ledger) Release(session string) error {
	const held = "ended_at IS NULL AND ?1 IN (session, process) AND seen_at != 0"
	anyHeld, err := store.Value[bool](l.db, "SELECT TRUE FROM spans WHERE "+held+" LIMIT 1", session)
	if err != nil || !anyHeld {
		return err
	}
	return l.db.WriteWithin(briefWait, func(tx *store.Tx) error {
		return tx.Exec("UPDATE spans SET seen_at = 0 WHERE "+held, session)
	})
}

// ClaimedBy finds the task that a session last claimed and still holds, if anyone may see it.
func (l *Ledger) ClaimedBy(session string) (Item, bool, error) {
	return store.First(l.db, scanItem, selectItem+"WHERE "+store.Visible(caller.Caller{})+` AND id IN
		(SELECT item FROM spans WHERE ended_at IS NULL AND ?1 IN (session, process) AND seen_at > ?2) 
		ORDER BY items.started_at DESC LIMIT 1`, session, store.Now().Add(-lease))
}

// WorkPeriod is a task's time in this work tree.
type WorkPeriod struct {
	Item, Session string
	Finished      bool
	Touched       []string // what it left uncommitted
}

// WorkPeriods lists those that are under way, or were finished since a time.
func (l *Ledger) WorkPeriods(since store.Time) ([]WorkPeriod, error) {
	return store.All(l.db, func(row store.Row) (s WorkPeriod, err error) {
		err = row.Scan(&s.Item, &s.Session, &s.Finished, store.Lines(&s.Touched))
		return s, err
	}, "SELECT item, session, completed, touched FROM spans WHERE worktree = ? AND (ended_at IS NULL OR completed AND ended_at >= ?)",
		l.worktree, since)
}

// SoleWorkSince tells when work on an item began, unless another task is in progress in
// this work tree too, in which case there is no telling whose the changed files are.
func (l *Ledger) SoleWorkSince(name string) (time.Time, bool, error) {
	item, err := find(l.db, name)
	if err != nil {
		return time.Time{}, false, err
	}
	hasOthers, err := store.Value[bool](l.db, "SELECT TRUE FROM "+activeAt+" AND worktree = ?2 AND item != ?3 LIMIT 1",
		store.Now(), l.worktree, item.ID)
	if err != nil {
		return time.Time{}, false, fmt.Errorf("looking for other tasks in progress: %w", err)
	}
	began := cmp.Or(item.StartedAt, item.CreatedAt)
	return began.Local(), !hasOthers && item.Kind == Task, nil
}
