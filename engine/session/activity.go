package session

import (
	"crypto/sha256"
	"encoding/binary"
	"time"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Activity records what a session does, in one transaction. After a write fails it makes no more, and Record returns the error.
// A nil Activity records nothing: it stands for a caller that has no session, or may not write.
type Activity struct {
	tx     *store.Tx
	caller caller.Caller
	now    store.Time
	err    error
}

// Record notes that c's session is alive, and runs work in the same transaction.
func (l *Log) Record(c caller.Caller, work func(*Activity)) error {
	if c.Session == "" || c.ReadOnly {
		work(nil)
		return nil
	}
	return l.db.WriteUnsynced(lockWait, func(tx *store.Tx) error {
		a := &Activity{tx: tx, caller: c, now: store.Now()}
		a.exec(`INSERT INTO sessions (id, agent, worktree, started_at, seen_at) VALUES (?1, ?2, ?3, ?5, ?4)
			ON CONFLICT DO UPDATE SET worktree = ?3, seen_at = ?4, ended = FALSE`,
			c.Session, c.Author(), c.Worktree, a.now, a.expiry())
		work(a)
		return a.err
	})
}

// expiry is the time before which sessions are dropped. It also stands for the start of a session whose start was not seen.
func (a *Activity) expiry() store.Time { return a.now.Add(-retention) }

func (a *Activity) exec(query string, args ...any) {
	if a != nil && a.err == nil {
		a.err = a.tx.Exec(query, args...)
	}
}

// Ever is a period for FirstTime that lasts as long as the session is kept.
const Ever = retention

// FirstTime reports whether the session has not had this event, or been told this, within some time.
func (a *Activity) FirstTime(what string, within time.Duration) bool {
	if a == nil {
		return true
	}
	// The statement returns a row only if it adds one, or renews one that is too old.
	first, err := store.Value[bool](a.tx, `INSERT INTO told VALUES (?1, ?2, ?3)
		ON CONFLICT DO UPDATE SET at = ?3 WHERE at NOT BETWEEN ?4 AND ?3 RETURNING TRUE`,
		a.caller.Session, keyOf(a.tx.Term(what)), a.now, a.now.Add(-within))
	if err != nil && a.err == nil {
		a.err = err
	}
	return first
}

// Had reports whether FirstTime has been asked about this, and notes nothing.
func (a *Activity) Had(what string) bool {
	if a == nil {
		return false
	}
	had, err := store.Value[bool](a.tx, selectTold, a.caller.Session, keyOf(a.tx.Term(what)))
	if err != nil && a.err == nil {
		a.err = err
	}
	return had
}

// Had is Activity.Had without a write.
func (l *Log) Had(session, what string) (bool, error) {
	return store.Value[bool](l.db, selectTold, session, keyOf(l.db.Term(what)))
}

const selectTold = "SELECT TRUE FROM told WHERE session = ? AND what = ?"

func keyOf(term string) int64 {
	sum := sha256.Sum256([]byte(term))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 1)
}

// LastSeen is when a session's hooks last recorded anything. It is zero if they never have.
func (l *Log) LastSeen(session string) (store.Time, error) {
	return store.Value[store.Time](l.db, "SELECT seen_at FROM sessions WHERE id = ?", session)
}

// Begin starts the session's context afresh, as after a compaction, and clears old sessions away.
func (a *Activity) Begin() {
	if a == nil {
		return
	}
	a.exec("UPDATE sessions SET started_at = ? WHERE id = ? AND started_at = ?", a.now, a.caller.Session, a.expiry())
	a.exec("DELETE FROM told WHERE session = ? AND at < ?", a.caller.Session, a.now)
	a.exec("DELETE FROM sessions WHERE seen_at < ?", a.expiry())
}

// End marks the session as over, until it is resumed.
func (a *Activity) End() {
	if a == nil {
		return
	}
	a.exec("UPDATE sessions SET ended = TRUE WHERE id = ?", a.caller.Session)
}
