package engine

import (
	"context"
	"fmt"
	"path/filepath"

	"mesh/engine/caller"
	"mesh/engine/registry"
)

// Visit is a person's call on another namespace, made from a work tree of it if one is left, so that its code and commits show.
func (e *Engine) Visit(ctx context.Context, c caller.Caller, namespace string) (caller.Caller, error) {
	c.Namespace = namespace
	_, clones, err := e.clonesIn(namespace)
	for _, clone := range clones {
		for _, root := range []string{clone.Root, filepath.Dir(clone.GitDir)} { // the second follows a move
			if place, err := e.Locate(ctx, root); err == nil && place.Clone.ID == clone.ID && !c.IsAgent() {
				c.Dir = place.Root
				return c, nil
			}
		}
	}
	return c, err
}

// Revision changes whenever any process writes to a namespace's store or audit log, or to the registry.
func (e *Engine) Revision(namespace string) string {
	var store, calls, machine int64
	if s, err := e.storeFor(namespace, false); err == nil && e.HasStore(namespace) { // whoever reads it learns what is wrong
		store, calls = s.db.Revision(), s.audit.Revision()
	}
	if registry.Exists(e.Settings.Home) {
		if reg, err := e.Registry(); err == nil {
			machine = reg.DB().Revision()
		}
	}
	return fmt.Sprintf("%x-%x-%x", store, calls, machine)
}
