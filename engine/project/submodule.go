package project

import (
	"context"
	"path/filepath"

	"mesh/engine/git"
	"mesh/engine/memory"
)

// Superproject is the project that has a place as its submodule, directly or not. It is the zero Place if none is set up.
// That is for the outer repository's index to say, so nothing in the inner one can choose it.
// A repository above that git cannot read, such as another user's, counts as none, so that it does not stop work in this one.
func (ps *Places) Superproject(ctx context.Context, place Place) Place {
	if place.Repo == nil {
		return Place{}
	}
	root := git.NearestRoot(filepath.Dir(place.Root))
	if root == "" || root == place.Root || !ps.CanBeProject(root) {
		return Place{}
	}
	outer, err := ps.Peek(ctx, root)
	if err != nil || outer.Repo == nil || outer.Repo.CommonDir == place.Repo.CommonDir { // a work tree may lie inside its main one
		return Place{}
	}
	isSubmodule, err := outer.Repo.HasSubmodule(ctx, place.Root)
	if err != nil || !isSubmodule {
		return Place{}
	}
	if outer.Clone.Namespace == "" {
		return ps.Superproject(ctx, outer)
	}
	return outer
}

// OuterMemories is the store of the project that has this one as its submodule. Its Store is nil if there is none.
func (p *Project) OuterMemories(ctx context.Context) (memory.Source, error) {
	ps := p.projects
	if ps.Policy.IsLocked(p.Caller) {
		return memory.Source{}, nil
	}
	outer := ps.Places.Superproject(ctx, p.Place)
	namespace := outer.Clone.Namespace
	if namespace == "" || namespace == p.Namespace || !ps.Stores.Has(namespace) {
		return memory.Source{}, nil
	}
	opened, err := ps.Stores.Open(namespace)
	if err != nil {
		return memory.Source{}, err
	}
	return memory.Source{Store: opened.Memories, Namespace: namespace, Worktree: outer.Clone.ID + outer.Repo.WorktreeID()}, nil
}
