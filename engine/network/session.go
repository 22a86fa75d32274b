package network

import (
	"time"

	"mesh/engine/internal/store"
)

// Health is how lately an agent or session gave a sign of life.
type Health string

const (
	Active      Health = "active"
	Inactive    Health = "inactive"
	Stale       Health = "stale"
	Unreachable Health = "unreachable" // its folder is gone

	activeFor   = time.Hour
	inactiveFor = 24 * time.Hour
)

func healthOf(folder string, seen store.Time) Health {
	since := store.Now().Sub(seen).Abs()
	switch {
	case !exists(folder):
		return Unreachable
	case since < activeFor:
		return Active
	case since < inactiveFor:
		return Inactive
	}
	return Stale
}

// Health tells how lately any session of the agent was active.
func (a Agent) Health() Health { return healthOf(a.Root, a.SeenAt) }

// Counts is how many agents have each health.
type Counts struct {
	Active      int `json:"active"`
	Inactive    int `json:"inactive"`
	Stale       int `json:"stale"`
	Unreachable int `json:"unreachable"`
}

// Add counts one agent.
func (c *Counts) Add(h Health) {
	switch h {
	case Active:
		c.Active++
	case Inactive:
		c.Inactive++
	case Stale:
		c.Stale++
	case Unreachable:
		c.Unreachable++
	}
}

// Session is a run of an agent's host that has not ended.
type Session struct {
	ID         string     `json:"session"`
	Name       string     `json:"name,omitempty"`
	Host       string     `json:"host"`
	Worktree   string     `json:"worktree"`
	Branch     string     `json:"branch,omitempty"`
	Task       string     `json:"task,omitempty"` // that it has claimed; the engine fills it in
	Summary    string     `json:"work_summary,omitempty"`
	Generation int        `json:"generation"`
	Health     Health     `json:"health"`
	SeenAt     store.Time `json:"seen_at"`
	You        bool       `json:"you,omitempty"`
}

// isGone also goes by silence, since a session that is killed says nothing.
func (s Session) isGone() bool { return s.Health == Stale || s.Health == Unreachable }

const selectSession = "SELECT session, name, host, worktree, branch, summary, generation, seen_at FROM presence AS p WHERE NOT ended AND "

func scanSession(row store.Row) (s Session, err error) {
	err = row.Scan(&s.ID, &s.Name, &s.Host, &s.Worktree, store.Text(&s.Branch), store.Text(&s.Summary), &s.Generation, &s.SeenAt)
	s.Health = healthOf(s.Worktree, s.SeenAt)
	return s, err
}

// Sessions lists an agent's sessions of the last day, the latest first. Some hosts tell their hooks of a session and not
// their server, which then goes by an id of its own. Unless it has introduced itself, that twin is left out.
func (n *Network) Sessions(a Agent) ([]Session, error) {
	return store.All(n.db, scanSession, selectSession+`agent = ?1 AND seen_at > ?2 AND (hooked OR name != '' OR length(summary) OR NOT EXISTS
		(SELECT 1 FROM presence WHERE agent = ?1 AND hooked AND NOT ended AND host = p.host AND worktree = p.worktree AND seen_at > ?3))
		ORDER BY seen_at DESC`, a.ID, store.Now().Add(-inactiveFor), store.Now().Add(-activeFor))
}

// Session finds one by its id, under any agent.
func (n *Network) Session(id string) (Session, bool, error) {
	return store.First(n.db, scanSession, selectSession+"session = ? ORDER BY seen_at DESC LIMIT 1", id)
}

// inNamespace is the SQL condition on the sessions of a namespace's agents.
const inNamespace = "agent IN (SELECT agents.id FROM agents JOIN clones ON clones.id = clone WHERE namespace = ?)"

// SessionIn finds one by its id, under the agents of one namespace.
func (n *Network) SessionIn(namespace, id string) (Session, bool, error) {
	return store.First(n.db, scanSession, selectSession+"session = ? AND "+inNamespace+" ORDER BY seen_at DESC LIMIT 1", id, namespace)
}

// HasPeers reports whether the member can reach another agent, or another active session of its own.
func (n *Network) HasPeers(m Member) (bool, error) {
	return store.Value[bool](n.db, `SELECT EXISTS (SELECT 1 FROM agents JOIN clones ON clones.id = clone WHERE agents.id != ?3 AND `+reachable+`)
		OR EXISTS (SELECT 1 FROM presence WHERE agent = ?3 AND session != ?4 AND NOT ended AND seen_at > ?5)`,
		m.Agent.Group, m.Agent.Namespace, m.Agent.ID, m.Session, store.Now().Add(-activeFor))
}
