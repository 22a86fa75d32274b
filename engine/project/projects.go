// Package project answers the questions that every operation starts with: which project is this,
// who is calling, what may they do, and where are its stores. It also keeps the audit trail.
package project

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
	"mesh/engine/registry"
	"mesh/engine/secret"
)

// Projects opens the projects of one data folder for any number of callers, concurrently.
type Projects struct {
	Settings config.Settings
	Policy   Policy
	Places   *Places
	Stores   *Stores
	Indexes  *Indexes

	present sessionSet // the sessions that have called, and so count as live in the agent network
	written atomic.Bool
}

// HasWritten reports whether any project was opened for a change.
func (ps *Projects) HasWritten() bool { return ps.written.Load() }

// New touches nothing until it is asked for something.
func New(settings config.Settings, embedder *embed.Embedder, keys *secret.Keeper) *Projects {
	places := newPlaces(settings)
	stores := newStores(settings, embedder, keys)
	return &Projects{
		Settings: settings,
		Policy:   Policy{settings},
		Places:   places,
		Stores:   stores,
		Indexes:  newIndexes(settings, places, stores, embedder),
	}
}

// Close closes whatever was opened.
func (ps *Projects) Close() error {
	indexErr := ps.Indexes.close()

	// The last process to leave a database waits for the disk, so they close side by side.
	var closing errgroup.Group
	for _, s := range ps.Stores.takeAll() {
		closing.Go(s.close)
	}
	closing.Go(ps.Places.close)
	return errors.Join(indexErr, closing.Wait())
}

// Leave is Close for a process that exits next, and that others will soon follow. The last process to close a database
// waits for the disk to take in its write-ahead log, and the next waits to start a new one. So short logs stay open.
func (ps *Projects) Leave() error {
	databases := []string{registry.Path(ps.Settings.Home)}
	err := ps.Stores.each(func(s *Store) error {
		databases = append(databases, filepath.Join(s.Dir, storeFile))
		return s.settle()
	})
	if slices.ContainsFunc(databases, store.HasLongWAL) {
		return errors.Join(err, ps.Close())
	}
	return errors.Join(err, ps.Indexes.close())
}

// Open opens the namespace that a call belongs to, and leaves no trace in the audit log.
func (ps *Projects) Open(ctx context.Context, c caller.Caller, effect Effect) (*Project, error) {
	p, err := ps.Find(ctx, c, effect)
	if err != nil {
		return nil, err
	}
	if err := p.OpenStore(effect); err != nil {
		return nil, err
	}
	return p, nil
}

// Find is Open without opening the store. The namespace is the one that the call names, else
// MESH_NAMESPACE, else that of the project around its folder, else shared. Reading creates nothing.
func (ps *Projects) Find(ctx context.Context, c caller.Caller, effect Effect) (*Project, error) {
	if effect != Reads && ps.Settings.ReadOnly {
		return nil, ErrReadOnly
	}
	if effect != Reads {
		ps.written.Store(true)
	}
	place, err := ps.Places.Locate(ctx, c.Dir)
	if err != nil && (c.Namespace == "" || c.IsAgent()) { // a person who names a namespace needs no folder
		return nil, err
	}
	p := &Project{Place: place, Caller: ps.Policy.authorise(c), projects: ps}

	configured := cmp.Or(ps.Policy.lockedNamespace(c), ps.Settings.Namespace)
	staysHere := c.Namespace == "" || c.Namespace == cmp.Or(configured, place.Clone.Namespace)
	if effect != Reads && staysHere {
		p.Place, err = ps.Places.Bind(ctx, place)
		if err != nil {
			return nil, err
		}
	}

	usual := cmp.Or(configured, p.Clone.Namespace)
	if p.Root == "" {
		usual = cmp.Or(usual, config.Shared)
		p.Caller.Unfiled = configured == "" && c.Namespace == ""
	}
	p.Namespace = cmp.Or(c.Namespace, usual)
	if p.Namespace == usual {
		return p, nil
	}

	if err := ps.checkReach(c, place, usual, effect); err != nil {
		return nil, err
	}
	p.Place = Place{}
	if effect != Reads && ps.Stores.Has(usual) {
		p.usualNamespace = usual
	}
	return p, nil
}

// checkReach decides whether a caller may use a namespace that it named, other than its usual one.
func (ps *Projects) checkReach(c caller.Caller, place Place, usual string, effect Effect) error {
	if ps.Policy.IsLocked(c) {
		return caller.Refuse("the user's settings lock agents to the namespace %q: leave namespace out", usual)
	}
	if !c.IsAgent() || place.Root == "" || c.Namespace == config.Shared || c.Namespace == place.Clone.Namespace {
		return nil
	}
	links, err := ps.Places.Links(place)
	if err != nil {
		return err
	}
	isLinked := slices.ContainsFunc(links, func(link registry.Link) bool { return link.Namespace == c.Namespace })
	if isLinked && effect == Reads {
		return nil
	}
	return caller.Refuse("an agent in this project reaches only the project and %q, and reads linked projects, not %.64q: leave namespace out",
		config.Shared, c.Namespace)
}
