// Package engine is Mesh's operations, each written once as a typed method, and the
// table that names them. The work itself is done by the packages below it.
package engine

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"

	"mesh/engine/config"
	"mesh/engine/embed"
	"mesh/engine/git"
	"mesh/engine/registry"
	"mesh/engine/secret"
)

// CatchUp brings a project's ledger level with git. The capture package provides it.
type CatchUp func(context.Context, *Project) error

// Engine serves any number of callers and projects, concurrently.
type Engine struct {
	Settings config.Settings
	Embedder *embed.Embedder
	Keys     secret.Keeper
	// Indexing hears of each source file that is read for the code map. It may be nil.
	Indexing func(done, total int)
	// Lasting says that the process serves many calls, so that work in the background pays.
	Lasting bool

	catchUp  CatchUp
	attended sessionSet // those that have called

	mu       sync.Mutex
	registry *registry.Registry
	repos    map[string]*git.Repo  // by the folder that holds .git
	stores   map[string]*openStore // by namespace
	indexes  map[string]*openIndex // by namespace and work tree
}

// Open returns an engine. It touches nothing until it is asked for something.
func Open(settings config.Settings, catchUp CatchUp) *Engine {
	e := &Engine{Settings: settings, catchUp: catchUp, repos: map[string]*git.Repo{}, stores: map[string]*openStore{}, indexes: map[string]*openIndex{}}
	e.Embedder = embed.New(e.ModelOptions())
	e.Keys.Passphrase = settings.Passphrase
	return e
}

// ModelOptions says where the model lives.
func (e *Engine) ModelOptions() embed.Options {
	s := e.Settings
	return embed.Options{Home: s.Home, Models: s.Models, ModelSHA256: s.ModelSHA256, TokenizerSHA256: s.TokenizerSHA256}
}

// Registry opens the registry, creating it if need be.
func (e *Engine) Registry() (*registry.Registry, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.registry != nil && e.registry.Replaced() {
		_ = e.registry.Close() // its file is gone
		e.registry = nil
	}
	if e.registry != nil {
		return e.registry, nil
	}
	var err error
	e.registry, err = registry.Open(e.Settings.Home)
	return e.registry, err
}

// Close closes whatever was opened.
func (e *Engine) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	var err error
	for _, x := range e.indexes {
		err = errors.Join(err, x.close())
	}
	var closing errgroup.Group // the last to leave a database waits for the disk
	for _, s := range e.stores {
		closing.Go(s.close)
	}
	if e.registry != nil {
		closing.Go(e.registry.Close)
	}
	return errors.Join(err, e.Embedder.Close(), closing.Wait())
}
