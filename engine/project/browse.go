package project

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"mesh/engine/caller"
)

// CallerIn is a person's call on another namespace. It is made from a work tree
// of that namespace if one is left, so that its code and commits show. Otherwise
// it is made from no folder, since the person's own would lend it another project's agent.
func (ps *Projects) CallerIn(ctx context.Context, c caller.Caller, namespace string) (caller.Caller, error) {
	c.Namespace = namespace
	if c.IsAgent() {
		return c, nil
	}
	if own, err := ps.Places.Locate(ctx, c.Dir); err == nil && cmp.Or(ps.Settings.Namespace, own.Clone.Namespace) == namespace {
		return c, nil
	}
	clones, err := ps.Places.ClonesIn(namespace)
	if err != nil {
		return c, err
	}
	for _, clone := range clones {
		for _, root := range []string{clone.Root, filepath.Dir(clone.GitDir)} { // the second follows a move
			place, err := ps.Places.Locate(ctx, root)
			if err == nil && place.Clone.ID == clone.ID {
				c.Dir = place.Root
				return c, nil
			}
		}
	}
	c.Dir = ""
	return c, nil
}

// Revision changes whenever any process writes to a namespace's store or audit log, or to the registry.
// What does not open counts as unchanged, and whoever reads it learns what is wrong.
func (ps *Projects) Revision(namespace string) string {
	var ofStore, ofAudit, ofRegistry int64
	if ps.Stores.Has(namespace) {
		if s, err := ps.Stores.Open(namespace); err == nil {
			ofStore = s.DB.Revision()
			ofAudit = s.Audit.Revision()
		}
	}
	if ps.Places.HasRegistry() {
		if reg, err := ps.Places.Registry(); err == nil {
			ofRegistry = reg.DB().Revision()
		}
	}
	return fmt.Sprintf("%x-%x-%x", ofStore, ofAudit, ofRegistry)
}
