package agents

import (
	"mesh/engine/caller"
	"mesh/engine/network"
	"mesh/engine/project"
)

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

// Topology shows a person all the groups, and the ways between them.
func (o *Ops) Topology(c caller.Caller) (Topology, error) {
	net, done, err := o.manage(c, project.Reads)
	if err != nil {
		return Topology{}, err
	}
	defer done()
	all, err := net.Agents() // sorted by group
	if err != nil {
		return Topology{}, err
	}
	rules, err := net.Rules()
	if err != nil {
		return Topology{}, err
	}
	peers, err := o.describePeers(net, all, Filter{}, nil)
	if err != nil {
		return Topology{}, err
	}

	topology := Topology{Groups: []Group{}, Rules: append([]network.Rule{}, rules...), Bridges: bridges(all), Counts: peers.Counts}
	for i, agent := range all {
		if i == 0 || agent.Group != all[i-1].Group {
			topology.Groups = append(topology.Groups, Group{Name: agent.Group})
		}
		group := &topology.Groups[len(topology.Groups)-1]
		group.Agents = append(group.Agents, Node{ID: agent.ID, Peer: peers.Agents[i], Root: agent.Root, Namespace: agent.Namespace})
	}
	return topology, nil
}

func bridges(agents []network.Agent) [][2]string {
	pairs := [][2]string{}
	for i, agent := range agents {
		for _, earlier := range agents[:i] {
			if earlier.Namespace == agent.Namespace && earlier.Group != agent.Group {
				pairs = append(pairs, [2]string{earlier.Name, agent.Name})
			}
		}
	}
	return pairs
}

// Access is whether one group may start a conversation with another.
type Access struct {
	network.Rule
	Allowed bool `json:"allowed"`
}

// SetAccess allows or denies it. An agent's name stands for its group.
func (o *Ops) SetAccess(c caller.Caller, access Access) (Access, error) {
	net, done, err := o.manage(c, project.Writes)
	if err != nil {
		return Access{}, err
	}
	defer done()
	access.Rule, err = net.SetRule(access.From, access.To, access.Allowed)
	return access, err
}
