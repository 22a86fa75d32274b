package agents

import (
	"fmt"

	"mesh/engine/network"
	"mesh/engine/project"
	"mesh/engine/session"
)

// Collision is a fresh edit by another live session, with what is known of that session.
type Collision struct {
	session.Change
	By network.Session // empty but for its task, if the project is no agent
}

// Collisions lists what other sessions have just done to some files, given from the top of the work tree.
func (o *Ops) Collisions(p *project.Project, paths []string) ([]Collision, error) {
	if p.Caller.Session == "" { // there is no telling the others from itself
		return nil, nil
	}
	var collisions []Collision
	for _, path := range paths {
		changes, err := p.Sessions().ChangesByOthers(p.Caller, path)
		if err != nil {
			return collisions, fmt.Errorf("reading other sessions' edits: %w", err)
		}
		for _, change := range changes {
			collisions = append(collisions, Collision{Change: change, By: o.describeSession(p, change.Session)})
		}
	}
	return collisions, nil
}

// describeSession gives what it can, since the warning stands without it.
func (o *Ops) describeSession(p *project.Project, sessionID string) network.Session {
	var described network.Session
	if net, err := o.places.Network(); err == nil {
		described, _, _ = net.SessionIn(p.Namespace, sessionID)
	}
	described.Task = o.claimedTask(p.Namespace, sessionID, p)
	return described
}
