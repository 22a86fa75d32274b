package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/network"
	"mesh/engine/network/discover"
	"mesh/engine/registry"
)

// readNetwork is Network for work that creates nothing: where there is no registry, it has an empty one.
func (e *Engine) readNetwork(work func(*network.Network) error) error {
	open := e.Registry
	exists := registry.Exists(e.Settings.Home)
	if !exists {
		open = registry.Empty
	}
	reg, err := open()
	if err != nil {
		return err
	}
	if !exists {
		defer reg.Close()
	}
	return work(network.New(reg.DB(), e.Settings.Home))
}

func (e *Engine) managesNetwork(c caller.Caller) bool {
	return !c.IsAgent() || e.Settings.AgentsMayManage && !e.isLocked(c)
}

// mayManageNetwork comes before any look at the network, so that a refusal tells nothing of it.
func (e *Engine) mayManageNetwork(c caller.Caller, effect Effect) error {
	switch {
	case !e.managesNetwork(c):
		return errors.New("only a person can change the agent network or see all of it: ask them to run this; `mesh agents list` shows whom you can reach")
	case effect != Reads && e.Settings.ReadOnly:
		return errReadOnly
	}
	return nil
}

// agentOf finds the agent of exactly this folder of a project, which may be registered from another work tree or clone.
func agentOf(net *network.Network, place Place, dir string) (network.Agent, bool, error) {
	folder := network.FolderOf(place.Root, dir)
	a, found, err := net.At(place.Clone.Namespace, place.Clone.ID, folder)
	return a, found && a.Folder == folder, err
}

// newAgent is the agent that a folder would be. Its persona is not approved, and it has no group yet.
func newAgent(place Place, dir string, m discover.Manifest) network.Agent {
	a := network.Agent{Profile: m.Profile, Root: dir, Clone: place.Clone.ID, Folder: network.FolderOf(place.Root, dir)}
	a.Persona = ""
	return a
}

// tableOf is what an agent's manifest should say. What the file says already stays in its words.
func tableOf(a network.Agent, m discover.Manifest) config.Agent {
	table := m.Table
	if !m.HasTable {
		table = config.Agent{Persona: cmp.Or(a.Persona, m.Persona)}
	}
	if table.ID == "" {
		table.ID, table.Name, table.ResponseMode = a.ID, a.Name, string(a.ResponseMode)
		table.Description, table.Runtime = cmp.Or(table.Description, a.Description), cmp.Or(table.Runtime, a.Runtime)
		if len(table.Capabilities) == 0 {
			table.Capabilities = a.Capabilities
		}
	}
	return table
}

// Enrolment is how `mesh init` will register its project.
type Enrolment struct {
	Table *config.Agent // for .mesh.toml, unless that has one
	Notes []string

	agent network.Agent
	dir   string
}

// PlanEnrolment works that out for a place that is getting a namespace, and creates nothing.
// An agent's project gets a group of its own, since any other would widen its reach.
func (e *Engine) PlanEnrolment(c caller.Caller, place Place, namespace string) (plan Enrolment, err error) {
	m := discover.Read(place.Root)
	place.Clone.Namespace, plan.dir = namespace, place.Root
	err = e.readNetwork(func(net *network.Network) (err error) {
		var found bool
		if plan.agent, found, err = agentOf(net, place, place.Root); err != nil || found {
			return err
		}
		var root string
		if e.managesNetwork(c) {
			root, err = net.ScanRootAround(place.Root)
		}
		plan.agent = newAgent(place, place.Root, m)
		plan.agent.GroupUnder(root)
		return cmp.Or(err, net.Preview(&plan.agent))
	})
	if m.Problem != nil {
		plan.Notes = append(plan.Notes, "the agent goes without its manifest: "+m.Problem.Error()+"; then run `mesh agents add`")
	} else if !m.HasTable {
		plan.Table = new(tableOf(plan.agent, m))
	}
	return plan, err
}

// Enrol registers the project, once it is set up. An agent that it has already stays as it is.
func (e *Engine) Enrol(ctx context.Context, plan Enrolment) (out Approved, err error) {
	place, err := e.Locate(ctx, plan.dir)
	if err != nil {
		return out, err
	}
	net, err := e.Network()
	if err != nil {
		return out, err
	}
	a, found, err := agentOf(net, place, plan.dir)
	if err != nil {
		return out, err
	}
	if !found {
		a = plan.agent
		a.Clone = place.Clone.ID
		if a, err = net.Register(a); err != nil {
			return out, err
		}
	}
	if a, err = settle(net, a, place, plan.dir); err != nil {
		return out, err
	}
	return approved(net, a, !found)
}

// settle ends a skip of an agent's folder, and moves the agent here if its own is gone.
func settle(net *network.Network, a network.Agent, place Place, dir string) (network.Agent, error) {
	if a.Health() == network.Unreachable {
		a.Clone, a.Root = place.Clone.ID, dir
	}
	return a, net.Rehome(a)
}

// AgentsOf lists the agents that are registered from a place's own clone.
func (e *Engine) AgentsOf(place Place) (agents []network.Agent, err error) {
	err = e.readNetwork(func(net *network.Network) (err error) {
		agents, err = net.Agents()
		return err
	})
	return slices.DeleteFunc(agents, func(a network.Agent) bool { return a.Clone != place.Clone.ID }), err
}

// Withdraw unregisters the agents of a project that Mesh is being taken out of.
func (e *Engine) Withdraw(agents []network.Agent) error {
	for _, a := range agents {
		net, err := e.Network()
		if err == nil {
			err = net.Remove(a)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
