package engine

import (
	"context"
	"os"
	"path/filepath"

	"mesh/engine/git"
	"mesh/engine/registry"
)

// Place is the project around a folder. Outside any project it is the zero Place.
type Place struct {
	Root  string         // the top of the work tree, or the folder that was set up
	Repo  *git.Repo      // nil without git
	Clone registry.Clone // its ID is empty until the place is bound
}

// Locate finds the project around dir. It creates nothing, and a git error is an error.
func (e *Engine) Locate(ctx context.Context, dir string) (Place, error) {
	return e.locate(ctx, dir, !e.Settings.ReadOnly)
}

// locate writes down that a clone has moved or changed its origin only if it may.
func (e *Engine) locate(ctx context.Context, dir string, mayWrite bool) (Place, error) {
	var place Place
	if dir == "" {
		return place, nil
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return place, err
	}
	if root := git.NearestRoot(dir); root != "" && e.CanBeProject(root) {
		if place.Repo, err = e.repoAt(ctx, root); err != nil {
			return Place{}, err
		}
		place.Root = place.Repo.Root
	}
	if !registry.Exists(e.Settings.Home) {
		return place, nil
	}
	reg, err := e.Registry()
	if err != nil {
		return place, err
	}
	if place.Repo == nil {
		place.Clone, err = reg.IdentifyFolder(dir, mayWrite)
		place.Root = place.Clone.Root
		return place, err
	}
	place.Clone, err = reg.Identify(ctx, place.Repo, mayWrite)
	return place, err
}

// CanBeProject rules out the home folder and the file system's root. People keep
// dotfile repositories there, and hosts start servers there for want of a better place.
func (e *Engine) CanBeProject(dir string) bool {
	home, _ := filepath.EvalSymlinks(e.Settings.UserHome) // no home, no match
	return dir != home && dir != filepath.Dir(dir)
}

// repoAt asks git about a work tree once for as long as its git directory stays put.
func (e *Engine) repoAt(ctx context.Context, root string) (*git.Repo, error) {
	e.mu.Lock()
	repo := e.repos[root]
	e.mu.Unlock()
	if repo != nil {
		if _, err := os.Stat(repo.GitDir); err == nil {
			return repo, nil
		}
	}
	repo, err := git.Discover(ctx, root)
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.repos[root] = repo
	return repo, nil
}

// bind gives a place its id and namespace, the first time something is stored there.
func (e *Engine) bind(ctx context.Context, place *Place) error {
	if place.Root == "" || place.Clone.ID != "" {
		return nil
	}
	reg, err := e.Registry()
	if err != nil {
		return err
	}
	var proposal registry.Clone
	if place.Repo != nil {
		proposal, err = reg.Identify(ctx, place.Repo, true)
		if err != nil {
			return err
		}
	}
	place.Clone, err = reg.Bind(place.Repo, place.Root, proposal)
	return err
}
