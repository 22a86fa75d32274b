package agents

import (
	"context"
	"fmt"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/network"
	"mesh/engine/network/discover"
	"mesh/engine/project"
)

// Registration is how `mesh init` will make its project an agent.
type Registration struct {
	Table *config.Agent // for .mesh.toml, unless that has one
	Notes []string

	agent network.Agent
	dir   string
}

// PlanRegistration works that out for a place that is getting a namespace, and creates nothing.
func (o *Ops) PlanRegistration(c caller.Caller, place project.Place, namespace string) (Registration, error) {
	place.Clone.Namespace = namespace
	f := folder{dir: place.Root, place: place, manifest: discover.Read(place.Root)}
	agent, err := o.agentToRegister(c, f)
	if err != nil {
		return Registration{}, err
	}

	plan := Registration{agent: agent, dir: f.dir}
	switch {
	case f.manifest.Problem != nil:
		plan.Notes = []string{"the agent goes without its manifest: " + f.manifest.Problem.Error() + "; then run `mesh agents add`"}
	case !f.manifest.HasTable:
		plan.Table = new(f.agentTable(agent))
	}
	return plan, nil
}

func (o *Ops) agentToRegister(c caller.Caller, f folder) (network.Agent, error) {
	net, done, err := o.places.ExistingNetwork()
	if err != nil {
		return network.Agent{}, err
	}
	defer done()
	agent, found, err := f.registeredAgent(net)
	if err != nil || found {
		return agent, err
	}

	// A project that an agent sets up gets a group of its own, since any other would widen its reach.
	var scanRoot string
	if o.projects.Policy.MayManageAgents(c) {
		scanRoot, err = net.ScanRootAround(f.dir)
		if err != nil {
			return network.Agent{}, err
		}
	}
	agent = f.newAgent()
	agent.GroupUnder(scanRoot)
	err = net.Preview(&agent)
	return agent, err
}

// Register carries the plan out, once the project is set up. An agent that the project has already stays as it is.
func (o *Ops) Register(ctx context.Context, plan Registration) (Approved, error) {
	place, err := o.places.Locate(ctx, plan.dir)
	if err != nil {
		return Approved{}, err
	}
	net, err := o.places.Network()
	if err != nil {
		return Approved{}, err
	}
	f := folder{dir: plan.dir, place: place}
	agent, found, err := f.registeredAgent(net)
	if err != nil {
		return Approved{}, err
	}
	if !found {
		plan.agent.Clone = place.Clone.ID
		agent, err = net.Register(plan.agent)
		if err != nil {
			return Approved{}, err
		}
	}
	agent, err = f.adopt(net, agent)
	if err != nil {
		return Approved{}, err
	}
	return describeApproved(net, agent, !found)
}

// RegisteredAt lists the agents that are registered from a place's own clone.
func (o *Ops) RegisteredAt(place project.Place) ([]network.Agent, error) {
	net, done, err := o.places.ExistingNetwork()
	if err != nil {
		return nil, err
	}
	defer done()
	all, err := net.Agents()
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(all, func(a network.Agent) bool { return a.Clone != place.Clone.ID }), nil
}

// Unregister removes the agents of a project that Mesh is being taken out of.
func (o *Ops) Unregister(agents []network.Agent) error {
	if len(agents) == 0 {
		return nil
	}
	net, err := o.places.Network()
	if err != nil {
		return err
	}
	for _, agent := range agents {
		if err := net.Remove(agent); err != nil {
			return fmt.Errorf("removing the agent %s: %w", agent.Name, err)
		}
	}
	return nil
}
