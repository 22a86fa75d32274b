package project

import (
	"context"
	"errors"
	"fmt"
	"time"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/memory"
)

// Linked opens the projects that this one may read. Of one that is no longer where it was, only the memories are left.
func (p *Project) Linked(ctx context.Context) ([]*Project, error) {
	if p.projects.Policy.IsLocked(p.Caller) {
		return nil, nil
	}
	links, err := p.projects.Places.Links(p.Place)
	if err != nil {
		return nil, err
	}
	var linked []*Project
	for _, link := range links {
		other := &Project{Caller: p.Caller, Namespace: link.Namespace, projects: p.projects}
		place, err := p.projects.Places.Locate(ctx, link.Root)
		if err == nil && place.Clone.ID == link.Clone {
			other.Place = place
		}
		if err := other.OpenStore(Reads); err != nil {
			return nil, fmt.Errorf("in the linked project %s: %w", link.Root, err)
		}
		linked = append(linked, other)
	}
	return linked, nil
}

// BeginReadingCode is Begin for a call that needs a work tree. Naming a linked project's namespace selects its code.
func (ps *Projects) BeginReadingCode(ctx context.Context, c caller.Caller, action string) (*Project, error) {
	start := time.Now()
	p, err := ps.OpenCode(ctx, c)
	if err != nil {
		return nil, err
	}
	p.begin(ctx, call{action: action, effect: Reads, start: start})
	return p, nil
}

// OpenCode is BeginReadingCode without the audit log.
func (ps *Projects) OpenCode(ctx context.Context, c caller.Caller) (*Project, error) {
	p, err := ps.Open(ctx, c, Reads)
	if err != nil {
		return nil, err
	}
	if p.Root != "" || c.Namespace == "" {
		p.RefreshMemories(ctx)
		return p, nil
	}

	wanted := c.Namespace
	c.Namespace = ""
	own, err := ps.Open(ctx, c, Reads)
	if err != nil {
		return nil, err
	}
	linked, err := own.Linked(ctx)
	if err != nil {
		return nil, err
	}
	for _, other := range linked {
		if other.Namespace == wanted && other.Root != "" {
			other.Caller.Dir = other.Root
			return other, nil
		}
	}
	return nil, errors.New("that namespace has no code here: leave it out, or have a person run `mesh link` on its repository")
}

// SharedMemories is the store of the user's preferences and pins that hold in every project, or nil.
func (p *Project) SharedMemories() (*memory.Store, error) {
	ps := p.projects
	if p.Namespace == config.Shared || ps.Policy.IsLocked(p.Caller) || !ps.Stores.Has(config.Shared) {
		return nil, nil
	}
	shared, err := ps.Stores.Open(config.Shared)
	if err != nil {
		return nil, err
	}
	return shared.Memories, nil
}

// MemorySources are the stores to recall from: the project's, the user's shared one,
// that of the project around a submodule, and those of some linked projects.
func (p *Project) MemorySources(ctx context.Context, linked ...*Project) ([]memory.Source, error) {
	sources := []memory.Source{{Store: p.Memories}}
	shared, err := p.SharedMemories()
	if err != nil {
		return nil, err
	}
	if shared != nil {
		sources = append(sources, memory.Source{Store: shared, Namespace: config.Shared, Personal: true})
	}
	outer, err := p.OuterMemories(ctx)
	if err != nil {
		return nil, err
	}
	if outer.Store != nil {
		sources = append(sources, outer)
	}
	for _, other := range linked {
		if other.Namespace != p.Namespace && other.Namespace != outer.Namespace && p.projects.Stores.Has(other.Namespace) {
			sources = append(sources, memory.Source{Store: other.Memories, Namespace: other.Namespace})
		}
	}
	return sources, nil
}
