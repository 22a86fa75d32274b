package session

import (
	"time"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Change is another session's latest edit of a file.
type Change struct {
	Path, Session, Host string
	Elsewhere           bool // in another work tree
	At                  store.Time
}

// freshFor is how long an edit is worth a warning.
const freshFor = 30 * time.Minute

// ChangesByOthers lists the fresh edits of a file by sessions that have not ended, other than c's, the latest first.
func (l *Log) ChangesByOthers(c caller.Caller, path string) ([]Change, error) {
	return store.All(l.db, func(row store.Row) (change Change, err error) {
		change.Path = path
		err = row.Scan(&change.Session, &change.Host, &change.Elsewhere, &change.At)
		return change, err
	}, `SELECT id, agent, worktree != ?4, at FROM touches CROSS JOIN sessions ON session = id
		WHERE term = ?2 AND seen_at > ?3 AND at > ?3 AND id != ?1 AND NOT ended ORDER BY at DESC`,
		c.Session, l.db.Term(pathText(path).String()), store.Now().Add(-freshFor), c.Worktree)
}

const maxPath = 1000

func pathText(path string) guard.Text { return guard.Bounded(guard.OneLine(path), maxPath) }

// Touch notes that the session has edited a file.
func (a *Activity) Touch(path string) {
	text := pathText(path)
	if a == nil || text.GivesOrders() {
		return
	}
	a.exec("REPLACE INTO touches VALUES (?, ?, ?, ?)", a.caller.Session, a.tx.Term(text.String()), text, a.now)
}

const maxTouched = 500

// Touched lists the files that a session has edited since a time, the latest first.
func (l *Log) Touched(session string, since store.Time) ([]string, error) {
	return store.All(l.db, func(row store.Row) (path string, err error) {
		err = row.Scan(store.Text(&path))
		return path, err
	}, "SELECT path FROM touches WHERE session = ? AND at >= ? ORDER BY at DESC LIMIT ?", session, since, maxTouched)
}
