package agents

import (
	"cmp"
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/network"
	"mesh/engine/project"
)

// Skip is whether scans pass a folder over.
type Skip struct {
	Path    string `json:"path"`
	Skipped bool   `json:"skipped"`
}

// SetSkipped remembers that a person does not want a folder as an agent, or forgets it.
func (o *Ops) SetSkipped(c caller.Caller, skip Skip) (Skip, error) {
	existing, done, err := o.manage(c, project.Writes)
	if err != nil {
		return skip, err
	}
	defer done()
	dir, err := existingFolder(c, skip.Path)
	if err != nil && skip.Skipped { // a skip can be ended after its folder is gone
		return skip, err
	}
	skip.Path = cmp.Or(dir, absolute(c, skip.Path))
	if err := skip.check(existing); err != nil {
		return skip, err
	}

	net, err := o.places.Network()
	if err != nil {
		return skip, err
	}
	return skip, net.SetSkipped(skip.Path, skip.Skipped)
}

func (s Skip) check(net *network.Network) error {
	if !s.Skipped {
		wasSkipped, err := net.IsSkipped(s.Path)
		if err != nil || wasSkipped {
			return err
		}
		return fmt.Errorf("%s is not skipped: `mesh agents scan` shows which folders are", s.Path)
	}
	all, err := net.Agents()
	if err != nil {
		return err
	}
	for _, agent := range all {
		if agent.Root == s.Path {
			return fmt.Errorf("%s is the agent %s: first run `mesh agents remove %[2]s`", s.Path, agent.Name)
		}
	}
	return nil
}
