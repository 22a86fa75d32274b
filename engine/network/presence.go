package network

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"
	"unicode/utf8"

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

// refresh is how old the last note of a session's activity may get before a new one is worth a write.
const refresh = time.Minute

// NoteActivity notes that the member's session is alive. A session that its hooks have ended comes back only by a
// hook, since a server can outlive it and still have its id. A resumed one replaces its older generation.
func (n *Network) NoteActivity(m Member, activity Activity) error {
	if m.Session == "" || m.ReadOnly {
		return nil
	}
	now := store.Now()
	branch := guard.Bounded(m.Branch, guard.MaxTag)
	beginsTurn := activity >= Started

	if !beginsTurn {
		const (
			staysEnded = "hooked AND ended AND NOT ?3"
			nothingNew = "NOT ended AND hooked >= ?3 AND worktree = ?4 AND branch = ?5 AND seen_at BETWEEN ?6 AND ?7"
		)
		upToDate, err := store.Value[bool](n.db, "SELECT "+staysEnded+" OR "+nothingNew+" FROM presence WHERE agent = ?1 AND session = ?2",
			m.Agent.ID, m.Session, activity == Hooked, m.Worktree, branch, now.Add(-refresh), now)
		if err != nil || upToDate {
			return err
		}
	}

	root := m.Agent.Root
	if !exists(root) { // it has moved
		root = filepath.Join(m.Worktree, m.Agent.Folder)
	}
	err := n.db.WriteUnsynced(briefWait, func(tx *store.Tx) error {
		err := tx.Exec(`INSERT INTO presence (agent, session, host, worktree, branch, hooked, seen_at) VALUES (?, ?, ?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET worktree = ?4, branch = ?5, hooked = hooked OR ?6, seen_at = ?7, ended = FALSE,
				generation = generation + (?8 OR ended), turn = turn + ?9, interrupts = iif(?10, 0, interrupts)`,
			m.Agent.ID, m.Session, m.Host, m.Worktree, branch, activity != Called, now, activity == Started, beginsTurn, activity == Prompted)
		if err != nil {
			return err
		}
		if err := tx.Exec("UPDATE agents SET seen_at = ?, root = ? WHERE id = ?", now, root, m.Agent.ID); err != nil {
			return err
		}
		return forgetSilent(tx, m.Agent)
	})
	if beginsTurn {
		n.ring(m.Agent.ID) // whatever waits to wake it is no longer needed
	}
	return err
}

// forgetSilent drops an agent's long silent sessions, and the mail that only they could have settled.
// A clock that jumps makes every session look silent, so such mail stays until a thousand later messages have come too.
func forgetSilent(tx *store.Tx, a Agent) error {
	sessions, err := store.All(tx, store.Column[string], `DELETE FROM presence WHERE agent = ?1 AND seen_at < ?2
		AND NOT EXISTS (SELECT 1 FROM messages
			WHERE to_agent = ?1 AND to_session = presence.session AND settled_at IS NULL AND seq > (SELECT max(seq) FROM messages) - 1000)
		RETURNING session`, a.ID, store.Now().Add(-retention))
	if err != nil {
		return fmt.Errorf("removing old sessions: %w", err)
	}
	for _, session := range sessions {
		if err := tx.Exec("DELETE FROM messages WHERE to_agent = ? AND to_session = ? AND settled_at IS NULL", a.ID, session); err != nil {
			return fmt.Errorf("removing an old session's mail: %w", err)
		}
	}
	return nil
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
	if m.Session == "" {
		return errors.New("only a session can name itself: pass the brief's Session as `session`")
	}
	if name != "" {
		name, err = CleanName("the session's name", name)
		if err != nil {
			return err
		}
	}
	text, err := checkSummary(summary)
	if err != nil {
		return err
	}

	return n.db.Write(func(tx *store.Tx) error {
		taken, err := store.Value[bool](tx, `SELECT TRUE FROM presence
			WHERE agent = ? AND session != ? AND ?3 != '' AND ?3 IN (name, session) AND NOT ended AND seen_at > ?`,
			m.Agent.ID, m.Session, name, store.Now().Add(-activeFor))
		if err != nil {
			return err
		}
		if taken {
			return fmt.Errorf("another live session of %s is called %s: pick another name", m.Agent.Name, name)
		}
		// A session that is no longer active gives the name up.
		if err := tx.Exec("UPDATE presence SET name = '' WHERE agent = ? AND name = ?", m.Agent.ID, name); err != nil {
			return err
		}
		return tx.Exec(`UPDATE presence SET name = iif(?3 = '', name, ?3), summary = iif(length(?4), ?4, summary)
			WHERE agent = ?1 AND session = ?2`, m.Agent.ID, m.Session, name, text)
	})
}

func checkSummary(summary string) (guard.Text, error) {
	const maxSummary = 300
	text, err := guard.Check("work_summary", guard.OneLine(summary))
	if utf8.RuneCountInString(text.String()) > maxSummary || text.GivesOrders() {
		return text, fmt.Errorf("work_summary must say what this session is doing, in at most %d characters and without orders", maxSummary)
	}
	return text, err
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
	if err != nil {
		return fmt.Errorf("erasing the sessions' branches: %w", err)
	}
	return n.db.Rewrite()
}
