package engine

import (
	"cmp"

	"mesh/engine/network"
	"mesh/engine/session"
)

// Collision is a fresh edit by another live session, with what is known of that session.
type Collision struct {
	session.Change
	By network.Session // empty but for its task, if the project is no agent
}

// Collisions lists what other sessions have just done to some files, given from the top of the work tree.
func (e *Engine) Collisions(p *Project, paths []string) (collisions []Collision, err error) {
	if p.Caller.Session == "" { // there is no telling the others from itself
		return nil, nil
	}
	for _, path := range paths {
		changes, failure := p.Sessions().ChangesByOthers(p.Caller, path)
		err = cmp.Or(err, failure)
		for _, change := range changes {
			c := Collision{Change: change}
			if net, err := e.Network(); err == nil {
				c.By, _, _ = net.SessionIn(p.Namespace, change.Session) // the warning stands without it
			}
			c.By.Task = e.claimedBy(p.Namespace, change.Session, p)
			collisions = append(collisions, c)
		}
	}
	return collisions, err
}
