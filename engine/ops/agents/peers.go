package agents

import (
	"context"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/network"
	"mesh/engine/project"
)

// Filter selects agents.
type Filter struct {
	Runtime    string `json:"runtime"`
	Capability string `json:"capability"`
}

func (f Filter) matches(agent network.Agent, sessions []network.Session) bool {
	runtime := caller.Name(f.Runtime)
	runs := agent.Runtime == runtime || slices.ContainsFunc(sessions, func(s network.Session) bool { return s.Host == runtime })
	if f.Runtime != "" && !runs {
		return false
	}
	isWanted := func(capability string) bool { return strings.EqualFold(capability, strings.TrimSpace(f.Capability)) }
	return f.Capability == "" || slices.ContainsFunc(agent.Capabilities, isWanted)
}

// PeersRequest selects agents, and may introduce the caller's session to them.
type PeersRequest struct {
	Runtime     string `json:"runtime"`
	Capability  string `json:"capability"`
	As          string `json:"as" doc:"A name for this session"`
	WorkSummary string `json:"work_summary" doc:"What this session is doing"`
}

func (r PeersRequest) filter() Filter {
	return Filter{Runtime: r.Runtime, Capability: r.Capability}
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

// PeersReply lists agents with their live sessions.
type PeersReply struct {
	You    string         `json:"you,omitempty"`
	Agents []Peer         `json:"agents"`
	Counts network.Counts `json:"counts"`
	project.Scope
}

// Peers lists the agents that the caller may reach, and lets its session introduce itself.
func (o *Ops) Peers(ctx context.Context, c caller.Caller, request PeersRequest) (reply PeersReply, err error) {
	p, err := o.projects.Begin(ctx, c, "agents", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	mailbox, err := mailboxOf(ctx, p)
	if err != nil {
		return reply, err
	}
	if request.As != "" || request.WorkSummary != "" {
		if p.Caller.ReadOnly {
			return reply, project.ErrReadOnly
		}
		if err := mailbox.Introduce(mailbox.Me, request.As, request.WorkSummary); err != nil {
			return reply, err
		}
	}
	reachable, err := mailbox.Reachable(mailbox.Me.Agent)
	if err != nil {
		return reply, err
	}
	reply, err = o.describePeers(mailbox.Network, reachable, request.filter(), p)
	if err != nil {
		return reply, err
	}
	reply.You = mailbox.Me.Name()
	reply.Scope = p.QuotingScope()
	return reply, nil
}

// FilterPeers is Peers for a request that only reads.
func (o *Ops) FilterPeers(ctx context.Context, c caller.Caller, filter Filter) (PeersReply, error) {
	return o.Peers(ctx, c, PeersRequest{Runtime: filter.Runtime, Capability: filter.Capability})
}

// List gives a person every agent, and an agent those that it may reach.
func (o *Ops) List(ctx context.Context, c caller.Caller, request PeersRequest) (PeersReply, error) {
	if c.IsAgent() {
		return o.Peers(ctx, c, request)
	}
	net, done, err := o.manage(c, project.Reads)
	if err != nil {
		return PeersReply{}, err
	}
	defer done()
	all, err := net.Agents()
	if err != nil {
		return PeersReply{}, err
	}
	return o.describePeers(net, all, request.filter(), nil)
}

// describePeers gives the agents that match a filter, with their sessions. viewer is the project
// that they are seen from, or nil for a person who sees the whole network.
func (o *Ops) describePeers(net *network.Network, agents []network.Agent, filter Filter, viewer *project.Project) (PeersReply, error) {
	const shownSessions = 20
	reply := PeersReply{Agents: []Peer{}}
	for _, agent := range agents {
		sessions, err := net.Sessions(agent)
		if err != nil {
			return PeersReply{}, err
		}
		if !filter.matches(agent, sessions) {
			continue
		}
		shown := sessions[:min(len(sessions), shownSessions)]
		for i, session := range shown {
			shown[i].Task = o.claimedTask(agent.Namespace, session.ID, viewer)
			shown[i].You = viewer != nil && session.ID == viewer.Caller.Session
		}
		health := agent.Health()
		reply.Counts.Add(health)
		reply.Agents = append(reply.Agents, Peer{
			Name:         agent.Name,
			Group:        agent.Group,
			Description:  agent.Description,
			Runtime:      agent.Runtime,
			Capabilities: agent.Capabilities,
			ResponseMode: agent.ResponseMode,
			Health:       health,
			Sessions:     shown,
			MoreSessions: len(sessions) - len(shown),
			Unseen:       agent.SeenAt == 0,
		})
	}
	return reply, nil
}

// claimedTask names the task that a session holds, or is "".
// Another project is not told if it is locked to its own namespace, or if this one is encrypted.
func (o *Ops) claimedTask(namespace, sessionID string, viewer *project.Project) string {
	foreign := viewer != nil && viewer.Namespace != namespace
	if foreign && o.projects.Policy.IsLocked(viewer.Caller) {
		return ""
	}
	s, err := o.projects.Stores.Open(namespace)
	if err != nil || foreign && s.IsEncrypted() {
		return ""
	}
	item, found, err := s.ClaimedBy(sessionID)
	if err != nil || !found {
		return ""
	}
	return item.ShortID + " " + item.SignedTitle()
}
