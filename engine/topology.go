package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/network"
	"mesh/engine/network/discover"
)

// manage runs a person's work on the network as it is, and so never creates a registry.
func manage[T any](e *Engine, c caller.Caller, effect Effect, work func(*network.Network) (T, error)) (out T, err error) {
	if err := e.mayManageNetwork(c, effect); err != nil {
		return out, err
	}
	err = e.readNetwork(func(net *network.Network) (err error) {
		out, err = work(net)
		return err
	})
	return out, err
}

// ListAgents gives a person every agent, and an agent those that it may reach.
func (e *Engine) ListAgents(ctx context.Context, c caller.Caller, query AgentQuery) (Peers, error) {
	if c.IsAgent() {
		return e.Agents(ctx, c, query)
	}
	return manage(e, c, Reads, func(net *network.Network) (Peers, error) {
		all, err := net.Agents()
		if err != nil {
			return Peers{}, err
		}
		return e.describePeers(net, all, query, nil)
	})
}

// Topology is the whole network.
type Topology struct {
	Groups  []Group        `json:"groups"`
	Rules   []network.Rule `json:"rules"`
	Bridges [][2]string    `json:"bridges"` // agents of two groups who reach each other because they share a project
	Counts  network.Counts `json:"counts"`
}

// Group is agents among whom mail flows.
type Group struct {
	Name   string `json:"name"`
	Agents []Node `json:"agents"`
}

// Node is an agent as a person sees it.
type Node struct {
	ID string `json:"id"`
	Peer
	Root      string `json:"root"`
	Namespace string `json:"namespace"`
}

// Topology gives it to a person.
func (e *Engine) Topology(c caller.Caller) (Topology, error) {
	return manage(e, c, Reads, func(net *network.Network) (Topology, error) {
		all, err := net.Agents()
		rules, rulesErr := net.Rules()
		peers, peersErr := e.describePeers(net, all, AgentQuery{}, nil)
		if err := cmp.Or(err, rulesErr, peersErr); err != nil {
			return Topology{}, err
		}
		out := Topology{[]Group{}, append([]network.Rule{}, rules...), [][2]string{}, peers.Counts}
		for i, a := range all {
			if i == 0 || a.Group != all[i-1].Group {
				out.Groups = append(out.Groups, Group{Name: a.Group})
			}
			group := &out.Groups[len(out.Groups)-1]
			group.Agents = append(group.Agents, Node{a.ID, peers.Agents[i], a.Root, a.Namespace})
			for _, other := range all[:i] {
				if other.Namespace == a.Namespace && other.Group != a.Group {
					out.Bridges = append(out.Bridges, [2]string{other.Name, a.Name})
				}
			}
		}
		return out, nil
	})
}

// AgentDetail is all that is known of one agent.
type AgentDetail struct {
	network.Agent
	Health   network.Health    `json:"health"`
	Sessions []network.Session `json:"sessions,omitempty"`
	Reaches  []string          `json:"reaches"`
	OpenMail int               `json:"open_mail"`
	Pending  *PersonaOffer     `json:"pending_persona,omitempty"`
	Problem  string            `json:"problem,omitempty"` // with its manifest
	Notes    []string          `json:"notes,omitempty"`   // of its removal
}

// ShowAgent finds an agent by name or id. Without one it takes that of the caller's folder.
func (e *Engine) ShowAgent(ctx context.Context, c caller.Caller, name string) (AgentDetail, error) {
	return manage(e, c, Reads, func(net *network.Network) (AgentDetail, error) { return e.detail(ctx, c, net, name) })
}

func (e *Engine) detail(ctx context.Context, c caller.Caller, net *network.Network, name string) (AgentDetail, error) {
	a, err := e.namedAgent(ctx, c, net, name)
	if err != nil {
		return AgentDetail{}, err
	}
	peers, err := e.describePeers(net, []network.Agent{a}, AgentQuery{}, nil)
	reached, reachErr := net.Reachable(a)
	open, mailErr := net.OpenMail(a)
	if err := cmp.Or(err, reachErr, mailErr); err != nil {
		return AgentDetail{}, err
	}
	m := discover.Read(a.Root)
	out := AgentDetail{Agent: a, Health: a.Health(), Sessions: peers.Agents[0].Sessions, Reaches: []string{}, OpenMail: open, Pending: personaOffer(a, m)}
	for _, other := range slices.DeleteFunc(reached, func(other network.Agent) bool { return other.ID == a.ID }) {
		out.Reaches = append(out.Reaches, other.Name)
	}
	if m.Problem != nil {
		out.Problem = guard.OneLine(m.Problem.Error())
	}
	return out, nil
}

func (e *Engine) namedAgent(ctx context.Context, c caller.Caller, net *network.Network, name string) (network.Agent, error) {
	if name != "" {
		return net.Agent(name)
	}
	dir, err := existingFolder(c, ".")
	place, placeErr := e.Locate(ctx, dir)
	a, found, agentErr := net.At(place.Clone.Namespace, place.Clone.ID, network.FolderOf(place.Root, dir))
	if err = cmp.Or(err, placeErr, agentErr); err == nil && !found {
		err = errors.New("this folder is no agent: name one that `mesh agents list` shows")
	}
	return a, err
}

// RemoveAgent takes an agent out of the network, with its mail, unless confirm objects. Its files and memories stay.
func (e *Engine) RemoveAgent(ctx context.Context, c caller.Caller, name string, confirm func(AgentDetail) error) (AgentDetail, error) {
	return manage(e, c, Erases, func(net *network.Network) (AgentDetail, error) {
		out, err := e.detail(ctx, c, net, name)
		if err != nil {
			return out, err
		}
		if err := confirm(out); err != nil {
			return out, err
		}
		rules, err := net.RulesOnlyFor(out.Agent)
		if err != nil {
			return out, fmt.Errorf("reading the rules: %w", err)
		}
		for _, rule := range rules {
			out.Notes = append(out.Notes, fmt.Sprintf("the rule from %s to %s was removed, since %s is empty", rule.From, rule.To, out.Group))
		}
		return out, net.Remove(out.Agent)
	})
}

// Access is whether one group may start a conversation with another.
type Access struct {
	network.Rule
	Allowed bool `json:"allowed"`
}

// SetAccess allows or denies it. An agent's name stands for its group.
func (e *Engine) SetAccess(c caller.Caller, in Access) (Access, error) {
	return manage(e, c, Writes, func(net *network.Network) (Access, error) {
		rule, err := net.SetRule(in.From, in.To, in.Allowed)
		return Access{rule, in.Allowed}, err
	})
}
