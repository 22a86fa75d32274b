package session

import (
	"mesh/engine/caller"
	"mesh/engine/guard"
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
	scan := func(row store.Row) error { return row.Scan(&id, &recap.Agent, &recap.At, store.Text(&recap.Summary)) }
	err = store.Each(l.db, scan,
		`SELECT id, agent, seen_at, summary FROM sessions WHERE id != ? AND seen_at >= ?
			AND (summary IS NOT NULL OR EXISTS (SELECT 1 FROM touches WHERE session = id)) ORDER BY seen_at DESC LIMIT 1`,
		c.Session, store.Now().Add(-retention))
	if err != nil || id == "" {
		return recap, false, err
	}
	recap.Files, err = l.Touched(id, 0)
	if err != nil {
		return Recap{}, false, err
	}
	return recap, true, nil
}

// SummariesDroppedSince reports whether something was made private or forgotten here since a time.
func (l *Log) SummariesDroppedSince(at store.Time) (bool, error) {
	return store.Value[bool](l.db, "SELECT n >= ? FROM tallies WHERE name = 'hushed_at'", at)
}

// DropSummaries drops the last words that are kept, and those that running sessions go on to say.
func (l *Log) DropSummaries() error {
	return l.db.Write(func(tx *store.Tx) error { return tx.Exec("INSERT INTO hush VALUES (NULL)") })
}

// A shorter answer, such as "You're welcome", does not replace one that said something.
const minUsefulSummary = 40

// Summarise keeps the start of the agent's last answer, and what that left undone. Other agents will read it, so it keeps
// none that held a secret or gives orders, nor any from a session during which something was made private or forgotten.
func (a *Activity) Summarise(answer string) {
	whole := guard.Bounded(answer, len(answer))
	if a == nil || whole.String() == "" || len(whole.Secrets()) > 0 || whole.GivesOrders() {
		return
	}
	text := guard.Bounded(summaryOf(whole.String()), 2*maxSummary)
	if text.GivesOrders() { // as its parts may, once they are joined
		return
	}
	a.exec(`UPDATE sessions SET summary = ?2 WHERE id = ?1 AND (summary IS NULL OR ?3)
		AND started_at > (SELECT n FROM tallies WHERE name = 'hushed_at')`,
		a.caller.Session, text, len(text.String()) >= minUsefulSummary)
}
