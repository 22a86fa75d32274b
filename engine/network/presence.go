package network

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Activity is how a session shows that it is alive.
type Activity int

const (
	Called   Activity = iota // a tool, or a command in its shell
	Hooked                   // any hook but those below
	Started                  // it began or was resumed
	Prompted                 // by a person
	Woken                    // it began a turn for mail
)

// refresh is how old a sign may get before a new one is worth a write.
const refresh = time.Minute

// NoteActivity notes a sign of the member's session. A session that its hooks have ended comes back only by a
// hook, since a server can outlive it and still have its id. A resumed one replaces its older generation.
func (n *Network) NoteActivity(m Member, sign Activity) error {
	if m.Session == "" || m.ReadOnly {
		return nil
	}
	now, branch := store.Now(), guard.Bounded(m.Branch, guard.MaxTag)
	if sign <= Hooked {
		const (
			staysEnded = "hooked AND ended AND NOT ?3"
			nothingNew = "NOT ended AND hooked >= ?3 AND worktree = ?4 AND branch = ?5 AND seen_at BETWEEN ?6 AND ?7"
		)
		known, err := store.Value[bool](n.db, "SELECT "+staysEnded+" OR "+nothingNew+" FROM presence WHERE agent = ?1 AND session = ?2",
			m.Agent.ID, m.Session, sign == Hooked, m.Worktree, branch, now.Add(-refresh), now)
		if err != nil || known {
			return err
		}
	}
	root := m.Agent.Root
	if !exists(root) { // it has moved
		root = filepath.Join(m.Worktree, m.Agent.Folder)
	}
	err := n.db.WriteUnsynced(patience, func(tx *store.Tx) error {
		return errors.Join(
			tx.Exec(`INSERT INTO presence (agent, session, host, worktree, branch, hooked, seen_at) VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
				worktree = ?4, branch = ?5, hooked = hooked OR ?6, seen_at = ?7, ended = FALSE,
				generation = generation + (?8 OR ended), turn = turn + ?9, interrupts = iif(?10, 0, interrupts)`,
				m.Agent.ID, m.Session, m.Host, m.Worktree, branch, sign != Called, now, sign == Started, sign >= Started, sign == Prompted),
			tx.Exec("UPDATE agents SET seen_at = ?, root = ? WHERE id = ?", now, root, m.Agent.ID),
			forgetSilent(tx, m.Agent))
	})
	if sign >= Started {
		n.ring(m.Agent.ID) // whatever waits to wake it is no longer needed
	}
	return err
}

// forgetSilent drops an agent's long silent sessions, and the mail that only they could have settled.
// A clock that jumps makes every session look silent, so such mail stays until a thousand later messages have come too.
func forgetSilent(tx *store.Tx, a Agent) error {
	sessions, err := store.All(tx, store.Column[string], `DELETE FROM presence WHERE agent = ?1 AND seen_at < ?2 AND NOT EXISTS (SELECT 1 FROM messages
		WHERE to_agent = ?1 AND to_session = presence.session AND settled_at IS NULL AND seq > (SELECT max(seq) FROM messages) - 1000) RETURNING session`, a.ID, store.Now().Add(-kept))
	for _, session := range sessions {
		err = cmp.Or(err, tx.Exec("DELETE FROM messages WHERE to_agent = ? AND to_session = ? AND settled_at IS NULL", a.ID, session))
	}
	return err
}

// Retire ends a session. A server that exits ends only one that no hook speaks for.
func (n *Network) Retire(session string, byHook bool) error {
	const live = "session = ?1 AND NOT ended AND (?2 OR NOT hooked)"
	agents, err := store.All(n.db, store.Column[string], "SELECT agent FROM presence WHERE "+live, session, byHook)
	if err != nil || len(agents) == 0 {
		return err
	}
	err = n.db.WriteUnsynced(time.Second, func(tx *store.Tx) error {
		return tx.Exec("UPDATE presence SET ended = TRUE, hooked = hooked OR ?2, turn = turn + 1 WHERE "+live, session, byHook)
	})
	for _, agent := range agents {
		n.ring(agent)
	}
	return err
}

// Introduce keeps the name and the summary that a session gives itself. Either may be empty.
func (n *Network) Introduce(m Member, name, summary string) (err error) {
	const maxSummary = 300
	if m.Session == "" {
		return errors.New("only a session can name itself: pass the brief's Session as `session`")
	}
	if name != "" {
		name, err = CleanName("the session's name", name)
	}
	text, textErr := guard.Check("work_summary", guard.OneLine(summary))
	if len([]rune(text.String())) > maxSummary || text.GivesOrders() {
		textErr = fmt.Errorf("work_summary must say what this session is doing, in at most %d characters and without orders", maxSummary)
	}
	if err := cmp.Or(err, textErr); err != nil {
		return err
	}
	return n.db.Write(func(tx *store.Tx) error {
		taken, err := store.Value[bool](tx, "SELECT TRUE FROM presence WHERE agent = ? AND session != ? AND ?3 != '' AND ?3 IN (name, session) AND NOT ended AND seen_at > ?",
			m.Agent.ID, m.Session, name, store.Now().Add(-activeFor))
		if err != nil || taken {
			return cmp.Or(err, fmt.Errorf("another live session of %s is called %s: pick another name", m.Agent.Name, name))
		}
		return errors.Join(tx.Exec("UPDATE presence SET name = '' WHERE agent = ? AND name = ?", m.Agent.ID, name),
			tx.Exec("UPDATE presence SET name = iif(?3 = '', name, ?3), summary = iif(length(?4), ?4, summary) WHERE agent = ?1 AND session = ?2", m.Agent.ID, m.Session, name, text))
	})
}

// EraseBranches leaves no trace of the branches that a namespace's sessions were on.
func (n *Network) EraseBranches(namespace string) error {
	seen, err := store.Value[bool](n.db, "SELECT TRUE FROM presence WHERE "+inNamespace+" LIMIT 1", namespace)
	if err != nil || !seen {
		return err
	}
	err = n.db.Write(func(tx *store.Tx) error {
		return tx.Exec("UPDATE presence SET branch = ? WHERE "+inNamespace, guard.Text{}, namespace)
	})
	return errors.Join(err, n.db.Scrub())
}
