package engine

import (
	"context"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/network"
	"mesh/engine/task"
)

// AgentQuery is Agents' input.
type AgentQuery struct {
	Runtime     string `json:"runtime"`
	Capability  string `json:"capability"`
	As          string `json:"as" doc:"A name for this session"`
	WorkSummary string `json:"work_summary" doc:"What this session is doing"`
}

func (q AgentQuery) matches(a network.Agent, sessions []network.Session) bool {
	runtime, capability := caller.Name(q.Runtime), strings.TrimSpace(q.Capability)
	runs := a.Runtime == runtime || slices.ContainsFunc(sessions, func(s network.Session) bool { return s.Host == runtime })
	can := slices.ContainsFunc(a.Capabilities, func(c string) bool { return strings.EqualFold(c, capability) })
	return (q.Runtime == "" || runs) && (q.Capability == "" || can)
}

// Peer is an agent as others see it.
type Peer struct {
	Name         string               `json:"name"`
	Group        string               `json:"group"`
	Description  string               `json:"description,omitempty"`
	Runtime      string               `json:"runtime,omitempty"`
	Capabilities []string             `json:"capabilities,omitempty"`
	ResponseMode network.ResponseMode `json:"response_mode"`
	Health       network.Health       `json:"health"`
	Sessions     []network.Session    `json:"sessions,omitempty"`
	MoreSessions int                  `json:"more_sessions,omitempty"`
	Unseen       bool                 `json:"-"` // it has had no session yet
}

// Peers is Agents' reply.
type Peers struct {
	You    string         `json:"you,omitempty"`
	Agents []Peer         `json:"agents"`
	Counts network.Counts `json:"counts"`
	Scope
}

// Agents lists the agents that the caller may reach, and lets its session introduce itself.
func (e *Engine) Agents(ctx context.Context, c caller.Caller, query AgentQuery) (Peers, error) {
	return audited(ctx, e.Project, c, "agents", Reads, func(p *Project) (Peers, error) { return e.peers(ctx, p, query) })
}

func (e *Engine) peers(ctx context.Context, p *Project, query AgentQuery) (out Peers, err error) {
	seat, err := e.seated(ctx, p)
	switch {
	case err != nil || query.As+query.WorkSummary == "":
	case p.Caller.ReadOnly:
		err = errReadOnly
	default:
		err = seat.Introduce(seat.Me, query.As, query.WorkSummary)
	}
	if err != nil {
		return out, err
	}
	agents, err := seat.Reachable(seat.Me.Agent)
	if err != nil {
		return out, err
	}
	out, err = e.describePeers(seat.Network, agents, query, p)
	out.You, out.Scope = seat.Me.Name(), p.quoting()
	return out, err
}

// describePeers gives those of some agents that match a query, with their sessions, as seen from a project. Whoever sees the whole network has none.
func (e *Engine) describePeers(net *network.Network, agents []network.Agent, query AgentQuery, viewer *Project) (Peers, error) {
	const shownSessions = 20
	out := Peers{Agents: []Peer{}}
	for _, a := range agents {
		sessions, err := net.Sessions(a)
		if err != nil {
			return out, err
		}
		if !query.matches(a, sessions) {
			continue
		}
		shown := sessions[:min(len(sessions), shownSessions)]
		for i, s := range shown {
			shown[i].Task, shown[i].You = e.claimedBy(a.Namespace, s.ID, viewer), viewer != nil && s.ID == viewer.Caller.Session
		}
		out.Agents = append(out.Agents, Peer{a.Name, a.Group, a.Description, a.Runtime, a.Capabilities, a.ResponseMode, a.Health(), shown, len(sessions) - len(shown), a.SeenAt == 0})
		out.Counts.Add(a.Health())
	}
	return out, nil
}

// claimedBy names the task that a session holds. Another project is not told if it is locked to its own, or if this one is encrypted.
func (e *Engine) claimedBy(namespace, session string, viewer *Project) string {
	foreign := viewer != nil && viewer.Namespace != namespace
	if foreign && e.isLocked(viewer.Caller) {
		return ""
	}
	s, err := e.storeFor(namespace, false)
	if err != nil || foreign && s.encrypted() {
		return ""
	}
	item, found, _ := task.NewLedger(s.db, "", "").ClaimedBy(session)
	if !found {
		return ""
	}
	return item.ShortID + " " + item.Title
}
