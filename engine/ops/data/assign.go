package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/registry"
	"mesh/engine/task"
	"mesh/engine/team"
)

// ChooseNamespace decides which namespace `mesh init` gives a place, and creates nothing. The name in
// .mesh.toml is a stranger's wish: it is granted only if no other project on this machine goes by it.
func (o *Ops) ChooseNamespace(c caller.Caller, place project.Place, wished string) (namespace, note string, err error) {
	own := cmp.Or(place.Clone.Namespace, registry.NewNamespace(place.Root))
	asked := cmp.Or(c.Namespace, o.settings.Namespace)
	namespace = cmp.Or(asked, wished, own)
	if err := config.CheckNamespace(namespace); err != nil {
		return "", "", err
	}
	if namespace == own && asked != "" {
		return own, "", nil
	}
	if namespace == own {
		note, err := o.sharingNote(place)
		return own, note, err
	}

	taken, err := o.isTaken(namespace)
	if err != nil {
		return "", "", err
	}
	taken = taken || strings.EqualFold(namespace, config.Shared) // some file systems ignore case
	settled := place.Clone.SetUp || place.Clone.Matched || team.StatusOf(o.stores, own).Joined
	switch {
	case asked == "" && (taken || settled):
		return own, fmt.Sprintf("%s names the namespace %s, but this repository keeps %s. To switch, run `mesh init --namespace %[2]s`.",
			config.ProjectFile, wished, own), nil
	case c.IsAgent() && !o.settings.AgentsMayAdopt && (taken || settled):
		return "", "", fmt.Errorf("only a person can move a repository to another namespace: ask them to run `mesh init --namespace %s`", namespace)
	case settled:
		return namespace, fmt.Sprintf("What is stored in %s stays there; `--namespace %[1]s` reaches it.", own), nil
	}
	return namespace, "", nil
}

// sharingNote is what `mesh init` says where nobody chose whether a place shares another's memory.
func (o *Ops) sharingNote(place project.Place) (string, error) {
	if !place.Clone.Matched {
		return o.places.ApartNote(place)
	}
	return fmt.Sprintf("This clone shares the namespace %s with another that has the same origin. "+
		"If it begins a new project, give it its own origin, or run `mesh init --namespace NEW_NAME`.", place.Clone.Namespace), nil
}

// AssignNamespace binds a place to a namespace, and marks it as one where hooks and the sidecar work.
// What was stored before the place was first set up comes along.
func (o *Ops) AssignNamespace(ctx context.Context, c caller.Caller, place project.Place, namespace string, consent registry.Consent) (project.Place, error) {
	if o.settings.ReadOnly {
		return place, project.ErrReadOnly
	}
	place, err := o.places.Bind(ctx, place)
	if err != nil {
		return place, err
	}
	if _, err := o.stores.Create(namespace); err != nil {
		return place, err
	}

	clone := place.Clone
	switches := clone.Namespace != namespace
	if switches && !clone.Matched { // a matched clone's namespace is another clone's
		if err := o.bringAlong(clone.Namespace, namespace); err != nil {
			return place, err
		}
	}
	if switches || c.Namespace != "" && !c.IsAgent() {
		clone.Matched = false // what a person chose holds whatever becomes of the origin
	}
	clone.Namespace = namespace
	clone.Root = place.Root
	clone.SetUp = true
	clone.ApartFrom = ""
	clone.Consent = consent
	if clone == place.Clone {
		return place, nil
	}

	reg, err := o.places.Registry()
	if err != nil {
		return place, err
	}
	place.Clone = clone
	return place, reg.Save(clone)
}

// bringAlong moves a namespace that nobody chose or shares, with its clones, into one that somebody did.
func (o *Ops) bringAlong(old, namespace string) error {
	clones, err := o.places.ClonesIn(old)
	if err != nil {
		return err
	}
	wasChosen := slices.ContainsFunc(clones, func(c registry.Clone) bool { return c.SetUp })
	if wasChosen || !o.stores.Has(old) || team.StatusOf(o.stores, old).Joined {
		return nil
	}
	source, err := o.stores.Open(old)
	if err != nil {
		return err
	}
	target, err := o.openWithKeyOf(source, namespace)
	if err != nil {
		return err
	}

	// The old store stays locked until its clones point to the new one, so that no write is left behind.
	err = source.DB.Write(func(from *store.Tx) error {
		if err := target.DB.Write(func(to *store.Tx) error { return copyStore(to, from) }); err != nil {
			return err
		}
		for _, clone := range clones {
			if err := o.moveClone(clone, namespace); err != nil {
				return err
			}
		}
		return from.Retire()
	})
	if err != nil {
		return err
	}
	return errors.Join(o.stores.Close(old), os.RemoveAll(o.stores.Dir(old)))
}

func copyStore(to, from *store.Tx) error {
	if err := memory.CopyAll(to, from); err != nil {
		return fmt.Errorf("copying the memories: %w", err)
	}
	if err := task.Absorb(to, from); err != nil {
		return fmt.Errorf("copying the tasks: %w", err)
	}
	if err := to.CopyEvents(from, ""); err != nil {
		return fmt.Errorf("copying the history: %w", err)
	}
	return nil
}

// openWithKeyOf opens the store that source is about to be copied into. An unused one takes over
// source's key, so that giving a namespace another name does not decrypt it.
func (o *Ops) openWithKeyOf(source *project.Store, namespace string) (*project.Store, error) {
	target, err := o.stores.Create(namespace)
	if err != nil {
		return nil, err
	}
	if !source.IsEncrypted() || target.IsEncrypted() {
		return target, nil
	}
	used, err := store.Value[bool](target.DB, "SELECT TRUE FROM events LIMIT 1")
	if err != nil || used {
		return target, err
	}
	if err := target.DB.Convert(source.DB.Key(), reindex); err != nil {
		return nil, err
	}
	return o.stores.Create(namespace)
}
