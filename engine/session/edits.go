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

// fresh is how long an edit is worth a warning.
const fresh = 30 * time.Minute

// ChangesByOthers lists the fresh edits of a file by sessions that have not ended, other than c's, the latest first.
func (l *Log) ChangesByOthers(c caller.Caller, path string) ([]Change, error) {
	return store.All(l.db, func(row store.Row) (change Change, err error) {
		change.Path = path
		err = row.Scan(&change.Session, &change.Host, &change.Elsewhere, &change.At)
		return change, err
	}, `SELECT id, agent, worktree != ?4, at FROM sessions CROSS JOIN touches ON session = id AND term = ?2
		WHERE seen_at > ?3 AND at > ?3 AND id != ?1 AND NOT ended ORDER BY at DESC`,
		c.Session, l.db.Term(pathText(path).String()), store.Now().Add(-fresh), c.Worktree)
}

func pathText(path string) guard.Text { return guard.Bounded(guard.OneLine(path), 1000) }
