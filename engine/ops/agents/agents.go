// Package agents is the operations on the agent network: who is in it, who may reach whom, and their mail.
package agents

import (
	"context"
	"errors"

	"mesh/engine/caller"
	"mesh/engine/network"
	"mesh/engine/project"
)

// Ops carries the operations out.
type Ops struct {
	projects *project.Projects
	places   *project.Places
}

// New returns the operations on the agents of some projects.
func New(projects *project.Projects) *Ops {
	return &Ops{projects: projects, places: projects.Places}
}

// checkManager comes before any look at the network, so that a refusal tells nothing of it.
func (o *Ops) checkManager(c caller.Caller, effect project.Effect) error {
	if !o.projects.Policy.MayManageAgents(c) {
		return errors.New("only a person can change the agent network or see all of it: ask them to run this; `mesh agents list` shows whom you can reach")
	}
	if effect != project.Reads && o.projects.Settings.ReadOnly {
		return project.ErrReadOnly
	}
	return nil
}

// manage opens the whole network for a person. It never creates a registry. Call done afterwards.
func (o *Ops) manage(c caller.Caller, effect project.Effect) (net *network.Network, done func(), err error) {
	if err := o.checkManager(c, effect); err != nil {
		return nil, nil, err
	}
	return o.places.ExistingNetwork()
}

// mailboxOf is the caller's mailbox. It is an error if the caller's folder is no agent.
func mailboxOf(ctx context.Context, p *project.Project) (*project.Mailbox, error) {
	mailbox, err := p.Mailbox(ctx)
	if err != nil {
		return nil, err
	}
	if mailbox == nil {
		return nil, errors.New("this folder is no agent, so it has no mail: a person makes it one with `mesh init` or `mesh agents add`")
	}
	return mailbox, nil
}
