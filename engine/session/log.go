// Package session keeps what agents' sessions are doing: the files that they edit, their
// last words, and what their hooks have told them. None of it is memory, and all of it expires.
package session

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"time"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Log is one namespace's sessions.
type Log struct{ db *store.DB }

// NewLog returns the sessions in db.
func NewLog(db *store.DB) *Log { return &Log{db} }

const (
	kept = 14 * 24 * time.Hour
	// patience is short because an agent waits for each hook, and activity may be lost.
	patience = 200 * time.Millisecond
)

// Activity is a hook's write. It is nil where there is nothing to keep activity by, and then does nothing.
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
	return l.db.WriteUnsynced(patience, func(tx *store.Tx) error {
		s := &Activity{tx: tx, caller: c, now: store.Now()}
		s.exec(`INSERT INTO sessions (id, agent, worktree, started_at, seen_at) VALUES (?1, ?2, ?3, ?5, ?4)
			ON CONFLICT DO UPDATE SET worktree = ?3, seen_at = ?4, ended = FALSE`, c.Session, c.Author(), c.Worktree, s.now, s.longAgo())
		work(s)
		return s.err
	})
}

// longAgo is when a session is taken to have started if its start was not seen, as before the project's first memory.
func (s *Activity) longAgo() store.Time { return s.now.Add(-kept) }

func (s *Activity) exec(query string, args ...any) {
	if s != nil && s.err == nil {
		s.err = s.tx.Exec(query, args...)
	}
}

// Ever is a time after which nothing counts as new again.
const Ever = kept

// FirstTime reports whether the session has not had this event, or been told this, within some time.
func (s *Activity) FirstTime(what string, within time.Duration) bool {
	if s == nil {
		return true
	}
	sum := sha256.Sum256([]byte(s.tx.Term(what)))
	first, err := store.Value[bool](s.tx, "INSERT INTO told VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET at = ?3 WHERE at NOT BETWEEN ?4 AND ?3 RETURNING TRUE",
		s.caller.Session, int64(binary.BigEndian.Uint64(sum[:])>>1), s.now, s.now.Add(-within))
	s.err = errors.Join(s.err, err)
	return first
}

// Begin starts the session's context afresh, as after a compaction, and clears old sessions away.
func (s *Activity) Begin() {
	if s != nil {
		s.exec("UPDATE sessions SET started_at = ? WHERE id = ? AND started_at = ?", s.now, s.caller.Session, s.longAgo())
		s.exec("DELETE FROM told WHERE session = ? AND at < ?", s.caller.Session, s.now)
		s.exec("DELETE FROM sessions WHERE seen_at < ?", s.longAgo())
	}
}

// Touch notes that the session has edited a file.
func (s *Activity) Touch(path string) {
	if text := pathText(path); s != nil && !text.GivesOrders() {
		s.exec("REPLACE INTO touches VALUES (?, ?, ?, ?)", s.caller.Session, s.tx.Term(text.String()), text, s.now)
	}
}

const (
	maxSummary = 240
	// A shorter answer, such as "You're welcome", does not replace one that said something.
	tellingSummary = 40
)

// Summarise keeps the start of the agent's last answer. Other agents will read it, so it keeps
// none that held a secret or gives orders, nor any from a session during which something was made private or forgotten.
func (s *Activity) Summarise(answer string) {
	const scanned = 4 * maxSummary
	whole := guard.Bounded(answer, scanned)
	if s == nil || whole.String() == "" || len(whole.Secrets()) > 0 || whole.GivesOrders() {
		return
	}
	text := guard.Abridged(guard.OneLine(whole.String()), maxSummary)
	s.exec(`UPDATE sessions SET summary = ?2 WHERE id = ?1 AND (summary IS NULL OR ?3)
		AND started_at > (SELECT n FROM tallies WHERE name = 'hushed_at')`,
		s.caller.Session, guard.Bounded(text, 2*maxSummary), len(text) >= tellingSummary)
}

// End marks the session as over, until it is resumed.
func (s *Activity) End() {
	if s != nil {
		s.exec("UPDATE sessions SET ended = TRUE WHERE id = ?", s.caller.Session)
	}
}
