package session

import (
	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Recap is what one session did.
type Recap struct {
	Agent   string
	At      store.Time
	Summary string
	Files   []string // the latest first
}

// Last returns the latest session, other than c's own, that said or edited something.
func (l *Log) Last(c caller.Caller) (recap Recap, found bool, err error) {
	var id string
	err = store.Each(l.db, func(row store.Row) error { return row.Scan(&id, &recap.Agent, &recap.At, store.Text(&recap.Summary)) },
		`SELECT id, agent, seen_at, summary FROM sessions WHERE id != ? AND seen_at >= ?
			AND (summary IS NOT NULL OR EXISTS (SELECT 1 FROM touches WHERE session = id)) ORDER BY seen_at DESC LIMIT 1`,
		c.Session, store.Now().Add(-kept))
	if err != nil || id == "" {
		return recap, false, err
	}
	recap.Files, err = l.Touched(id, 0)
	return recap, true, err
}

const maxTouched = 500

// Touched lists the files that a session has edited since a time, the latest first.
func (l *Log) Touched(session string, since store.Time) ([]string, error) {
	return store.All(l.db, func(row store.Row) (path string, err error) {
		err = row.Scan(store.Text(&path))
		return path, err
	}, "SELECT path FROM touches WHERE session = ? AND at >= ? ORDER BY at DESC LIMIT ?", session, since, maxTouched)
}

// SummariesDroppedSince reports whether something was made private or forgotten here since a time.
func (l *Log) SummariesDroppedSince(at store.Time) (bool, error) {
	return store.Value[bool](l.db, "SELECT n >= ? FROM tallies WHERE name = 'hushed_at'", at)
}

// DropSummaries drops the last words that are kept, and those that running sessions go on to say.
func (l *Log) DropSummaries() error {
	return l.db.Write(func(tx *store.Tx) error { return tx.Exec("INSERT INTO hush VALUES (NULL)") })
}
