package codemap

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/project"
	"mesh/engine/registry"
)

// Link lets the caller's project read the one in a folder: its code and its memories.
func (o *Ops) Link(ctx context.Context, c caller.Caller, dir string) (registry.Link, error) {
	places := o.projects.Places
	here, err := o.placeToLinkFrom(ctx, c)
	if err != nil {
		return registry.Link{}, err
	}
	if !store.Exists(dir) {
		return registry.Link{}, fmt.Errorf("there is no folder %q: give the path of another repository", dir)
	}
	there, err := places.Locate(ctx, dir)
	if err != nil {
		return registry.Link{}, err
	}
	if there.Root == "" {
		return registry.Link{}, fmt.Errorf("%q is in no repository: give one, or run `mesh init` there first", dir)
	}

	here, err = places.Bind(ctx, here)
	if err != nil {
		return registry.Link{}, err
	}
	there, err = places.Bind(ctx, there)
	if err != nil {
		return registry.Link{}, err
	}
	if here.Clone.ID == there.Clone.ID {
		return registry.Link{}, fmt.Errorf("%q is this repository: give another", dir)
	}

	reg, err := places.Registry()
	if err != nil {
		return registry.Link{}, err
	}
	link := registry.Link{Clone: there.Clone.ID, Root: there.Root, Namespace: there.Clone.Namespace}
	return link, reg.Link(here.Clone.ID, link)
}

// Unlink undoes Link.
func (o *Ops) Unlink(ctx context.Context, c caller.Caller, dir string) (registry.Link, error) {
	places := o.projects.Places
	here, err := o.placeToLinkFrom(ctx, c)
	if err != nil {
		return registry.Link{}, err
	}
	links, err := places.Links(here)
	if err != nil {
		return registry.Link{}, err
	}
	there, _ := places.Locate(ctx, dir) // the folder need not exist any more
	i := slices.IndexFunc(links, func(link registry.Link) bool {
		return link.Clone == there.Clone.ID || link.Root == filepath.Clean(dir)
	})
	if i < 0 {
		return registry.Link{}, fmt.Errorf("%q is not linked: `mesh link` lists what is", dir)
	}

	reg, err := places.Registry()
	if err != nil {
		return registry.Link{}, err
	}
	return links[i], reg.Unlink(here.Clone.ID, links[i])
}

// placeToLinkFrom is the caller's project, if the caller may change its links.
func (o *Ops) placeToLinkFrom(ctx context.Context, c caller.Caller) (project.Place, error) {
	if o.projects.Settings.ReadOnly {
		return project.Place{}, project.ErrReadOnly
	}
	if c.IsAgent() && !o.projects.Settings.AgentsMayLink {
		return project.Place{}, errors.New("only a person can link projects: ask the user to run this command")
	}
	here, err := o.projects.Places.Locate(ctx, c.Dir)
	if err != nil {
		return project.Place{}, err
	}
	if here.Root == "" {
		return project.Place{}, project.ErrNoProject
	}
	return here, nil
}
