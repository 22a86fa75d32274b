package agents

import (
	"context"
	"errors"
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/network"
	"mesh/engine/network/discover"
	"mesh/engine/project"
)

// Detail is all that is known of one agent.
type Detail struct {
	network.Agent
	Health   network.Health    `json:"health"`
	Sessions []network.Session `json:"sessions,omitempty"`
	Reaches  []string          `json:"reaches"`
	OpenMail int               `json:"open_mail"`
	Pending  *PersonaOffer     `json:"pending_persona,omitempty"`
	Problem  string            `json:"problem,omitempty"` // with its manifest
	Notes    []string          `json:"notes,omitempty"`   // remarks on its removal
}

// Show finds an agent by name or id. Without one it takes that of the caller's folder.
func (o *Ops) Show(ctx context.Context, c caller.Caller, name string) (Detail, error) {
	net, done, err := o.manage(c, project.Reads)
	if err != nil {
		return Detail{}, err
	}
	defer done()
	return o.detail(ctx, c, net, name)
}

// Remove takes an agent out of the network, with its mail, unless confirm objects. Its files and memories stay.
func (o *Ops) Remove(ctx context.Context, c caller.Caller, name string, confirm func(Detail) error) (Detail, error) {
	net, done, err := o.manage(c, project.Erases)
	if err != nil {
		return Detail{}, err
	}
	defer done()
	detail, err := o.detail(ctx, c, net, name)
	if err != nil {
		return Detail{}, err
	}
	if err := confirm(detail); err != nil {
		return Detail{}, err
	}

	rules, err := net.RulesOnlyFor(detail.Agent)
	if err != nil {
		return Detail{}, fmt.Errorf("reading the rules: %w", err)
	}
	for _, rule := range rules {
		detail.Notes = append(detail.Notes, fmt.Sprintf("the rule from %s to %s was removed, since %s is empty", rule.From, rule.To, detail.Group))
	}
	return detail, net.Remove(detail.Agent)
}

func (o *Ops) detail(ctx context.Context, c caller.Caller, net *network.Network, name string) (Detail, error) {
	agent, err := o.findAgent(ctx, c, net, name)
	if err != nil {
		return Detail{}, err
	}
	peers, err := o.describePeers(net, []network.Agent{agent}, Filter{}, nil)
	if err != nil {
		return Detail{}, err
	}
	reachable, err := net.Reachable(agent)
	if err != nil {
		return Detail{}, err
	}
	openMail, err := net.OpenMail(agent)
	if err != nil {
		return Detail{}, err
	}

	manifest := discover.Read(agent.Root)
	detail := Detail{
		Agent:    agent,
		Health:   agent.Health(),
		Sessions: peers.Agents[0].Sessions,
		Reaches:  []string{},
		OpenMail: openMail,
		Pending:  pendingPersona(agent, manifest),
	}
	for _, other := range reachable {
		if other.ID != agent.ID {
			detail.Reaches = append(detail.Reaches, other.Name)
		}
	}
	if manifest.Problem != nil {
		detail.Problem = guard.OneLine(manifest.Problem.Error())
	}
	return detail, nil
}

// findAgent takes the agent of the caller's folder if no name is given.
func (o *Ops) findAgent(ctx context.Context, c caller.Caller, net *network.Network, name string) (network.Agent, error) {
	if name != "" {
		return net.Agent(name)
	}
	dir, err := existingFolder(c, ".")
	if err != nil {
		return network.Agent{}, err
	}
	place, err := o.places.Locate(ctx, dir)
	if err != nil {
		return network.Agent{}, err
	}
	agent, found, err := net.At(place.Clone.Namespace, place.Clone.ID, network.FolderOf(place.Root, dir))
	if err != nil {
		return network.Agent{}, err
	}
	if !found {
		return network.Agent{}, errors.New("this folder is no agent: name one that `mesh agents list` shows")
	}
	return agent, nil
}
