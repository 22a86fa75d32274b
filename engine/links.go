package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/registry"
)

// Links lists the projects that a place may read.
func (e *Engine) Links(place Place) ([]registry.Link, error) {
	if place.Clone.ID == "" {
		return []registry.Link{}, nil
	}
	reg, err := e.Registry()
	if err != nil {
		return nil, err
	}
	return reg.Links(place.Clone.ID)
}

// linked opens the linked projects. Of one that is no longer where it was, only the memories are left.
func (e *Engine) linked(ctx context.Context, p *Project) (projects []*Project, err error) {
	if e.isLocked(p.Caller) {
		return nil, nil
	}
	links, err := e.Links(p.Place)
	for _, link := range links {
		other := &Project{Caller: p.Caller, Namespace: link.Namespace, engine: e}
		if place, err := e.Locate(ctx, link.Root); err == nil && place.Clone.ID == link.Clone {
			other.Place = place
		}
		if err := e.open(other, Reads); err != nil {
			return nil, fmt.Errorf("in the linked project %s: %w", link.Root, err)
		}
		projects = append(projects, other)
	}
	return projects, err
}

// Link lets the caller's project read the one in a folder: its code and its memories.
func (e *Engine) Link(ctx context.Context, c caller.Caller, dir string) (registry.Link, error) {
	here, err := e.linking(ctx, c)
	if err != nil {
		return registry.Link{}, err
	}
	if _, err := os.Stat(dir); err != nil {
		return registry.Link{}, fmt.Errorf("there is no folder %q: give the path of another repository", dir)
	}
	there, err := e.Locate(ctx, dir)
	if err == nil && there.Root == "" {
		err = fmt.Errorf("%q is in no repository: give one, or run `mesh init` there first", dir)
	}
	if err != nil {
		return registry.Link{}, err
	}
	if err := cmp.Or(e.bind(ctx, &here), e.bind(ctx, &there)); err != nil {
		return registry.Link{}, err
	}
	if here.Clone.ID == there.Clone.ID {
		return registry.Link{}, fmt.Errorf("%q is this repository: give another", dir)
	}
	reg, err := e.Registry()
	if err != nil {
		return registry.Link{}, err
	}
	link := registry.Link{Clone: there.Clone.ID, Root: there.Root, Namespace: there.Clone.Namespace}
	return link, reg.Link(here.Clone.ID, link)
}

// Unlink undoes Link. The folder need not exist any more.
func (e *Engine) Unlink(ctx context.Context, c caller.Caller, dir string) (registry.Link, error) {
	here, err := e.linking(ctx, c)
	if err != nil {
		return registry.Link{}, err
	}
	links, err := e.Links(here)
	there, _ := e.Locate(ctx, dir)
	at := slices.IndexFunc(links, func(l registry.Link) bool { return l.Clone == there.Clone.ID || l.Root == filepath.Clean(dir) })
	if at < 0 {
		return registry.Link{}, cmp.Or(err, fmt.Errorf("%q is not linked: `mesh link` lists what is", dir))
	}
	reg, err := e.Registry()
	if err != nil {
		return registry.Link{}, err
	}
	return links[at], reg.Unlink(here.Clone.ID, links[at])
}

func (e *Engine) linking(ctx context.Context, c caller.Caller) (Place, error) {
	switch {
	case e.Settings.ReadOnly:
		return Place{}, errReadOnly
	case c.IsAgent() && !e.Settings.AgentsMayLink:
		return Place{}, errors.New("only a person can link projects: ask the user to run this command")
	}
	here, err := e.Locate(ctx, c.Dir)
	if err == nil && here.Root == "" {
		err = errNoProject
	}
	return here, err
}
