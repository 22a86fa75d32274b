package project

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"mesh/engine/config"
	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/registry"
)

// Places knows which folder is which project. It keeps that in the registry.
type Places struct {
	settings config.Settings

	mu       sync.Mutex
	registry *registry.Registry
	repos    map[string]*git.Repo // by the folder that holds .git
}

func newPlaces(settings config.Settings) *Places {
	return &Places{settings: settings, repos: map[string]*git.Repo{}}
}

// Locate finds the project around a folder. It creates nothing, but notes that a clone has moved or changed its origin.
func (ps *Places) Locate(ctx context.Context, dir string) (Place, error) {
	last, _ := ctx.Value(lastLocated{}).(*atomic.Pointer[located])
	if last == nil {
		return ps.locate(ctx, dir, !ps.settings.ReadOnly)
	}
	if known := last.Load(); known != nil && known.dir == dir {
		return known.place, nil
	}
	place, err := ps.locate(ctx, dir, !ps.settings.ReadOnly)
	if err == nil && place.Clone.ID != "" { // otherwise the request may yet bind it
		last.Store(&located{dir, place})
	}
	return place, err
}

// lastLocated is the key under which a context keeps what Locate found.
type lastLocated struct{}

type located struct {
	dir   string
	place Place
}

// LocatingOnce returns a context for one request, whose steps then need not each find the project again.
func LocatingOnce(ctx context.Context) context.Context {
	return context.WithValue(ctx, lastLocated{}, new(atomic.Pointer[located]))
}

// Peek is Locate without any write.
func (ps *Places) Peek(ctx context.Context, dir string) (Place, error) {
	return ps.locate(ctx, dir, false)
}

func (ps *Places) locate(ctx context.Context, dir string, mayWrite bool) (Place, error) {
	if dir == "" {
		return Place{}, nil
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return Place{}, err
	}

	var place Place
	if root := git.NearestRoot(dir); root != "" && ps.CanBeProject(root) {
		place.Repo, err = ps.repoAt(ctx, root)
		if err != nil {
			return Place{}, err
		}
		place.Root = place.Repo.Root
	}
	if !ps.HasRegistry() {
		return place, nil
	}

	reg, err := ps.Registry()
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
func (ps *Places) CanBeProject(dir string) bool {
	home, _ := filepath.EvalSymlinks(ps.settings.UserHome) // without a home, nothing matches
	return dir != home && dir != filepath.Dir(dir)
}

// repoAt asks git about a work tree once for as long as its git directory stays put.
func (ps *Places) repoAt(ctx context.Context, root string) (*git.Repo, error) {
	ps.mu.Lock()
	known := ps.repos[root]
	ps.mu.Unlock()
	if known != nil && store.Exists(known.GitDir) {
		return known, nil
	}

	repo, err := git.Discover(ctx, root)
	if err != nil {
		return nil, err
	}
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.repos[root] = repo
	return repo, nil
}

// Bind gives a place its id and namespace, the first time something is stored there.
func (ps *Places) Bind(ctx context.Context, place Place) (Place, error) {
	if place.Root == "" || place.Clone.ID != "" {
		return place, nil
	}
	reg, err := ps.Registry()
	if err != nil {
		return place, err
	}
	var proposal registry.Clone
	if place.Repo != nil {
		proposal, err = reg.Identify(ctx, place.Repo, true)
		if err != nil {
			return place, err
		}
	}
	place.Clone, err = reg.Bind(place.Repo, place.Root, proposal)
	return place, err
}

// ApartNote tells how to share, where a place may be the same project as another whose memory it does not get. Else it is "".
func (ps *Places) ApartNote(place Place) (string, error) {
	if place.Clone.ApartFrom == "" {
		return "", nil
	}
	reg, err := ps.Registry()
	if err != nil {
		return "", err
	}
	other, found, err := reg.Clone(place.Clone.ApartFrom)
	if err != nil {
		return "", err
	}
	if !found || other.Namespace == place.Clone.Namespace {
		return "", nil
	}
	return fmt.Sprintf("This folder may be another project than %s, so it has its own memory. "+
		"To share one, a person can run `mesh init --namespace %s` here; plain `mesh init` keeps them apart.",
		guard.OneLine(other.Folder()), other.Namespace), nil
}
