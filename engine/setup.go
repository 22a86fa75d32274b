package engine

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
	"mesh/engine/registry"
	"mesh/engine/task"
)

// ChooseNamespace decides which namespace `mesh init` gives a place, and creates nothing. The name in
// .mesh.toml is a stranger's wish: it is granted only if no other project on this machine goes by it.
func (e *Engine) ChooseNamespace(c caller.Caller, place Place, wished string) (namespace, note string, err error) {
	own := cmp.Or(place.Clone.Namespace, registry.NewNamespace(place.Root))
	asked := cmp.Or(c.Namespace, e.Settings.Namespace)
	namespace = cmp.Or(asked, wished, own)
	if err := config.CheckNamespace(namespace); err != nil {
		return "", "", err
	}
	if namespace == own {
		if asked == "" {
			note, err = e.sharingNote(place)
		}
		return namespace, note, err
	}
	taken, err := e.isTaken(namespace)
	if err != nil {
		return "", "", err
	}
	settled := place.Clone.SetUp || place.Clone.Matched || e.teamOf(own).Joined
	switch {
	case asked == "" && (taken || settled):
		return own, fmt.Sprintf("%s names the namespace %s, but this repository keeps %s. To switch, run `mesh init --namespace %[2]s`.",
			config.ProjectFile, wished, own), nil
	case c.IsAgent() && !e.Settings.AgentsMayAdopt && (taken || settled):
		return "", "", fmt.Errorf("only a person can move a repository to another namespace: ask them to run `mesh init --namespace %s`", namespace)
	case settled:
		note = fmt.Sprintf("What is stored in %s stays there; `--namespace %[1]s` reaches it.", own)
	}
	return namespace, note, nil
}

func (e *Engine) isTaken(namespace string) (bool, error) {
	if strings.EqualFold(namespace, config.Shared) || e.HasStore(namespace) { // some file systems ignore case
		return true, nil
	}
	_, clones, err := e.clonesIn(namespace)
	return len(clones) > 0, err
}

// SetUp binds a place to a namespace, and marks it as one where hooks and the sidecar work.
// What was stored before the place was first set up comes along.
func (e *Engine) SetUp(ctx context.Context, c caller.Caller, place Place, namespace string, consent registry.Consent) (Place, error) {
	if e.Settings.ReadOnly {
		return place, errReadOnly
	}
	if err := e.bind(ctx, &place); err != nil {
		return place, err
	}
	reg, err := e.Registry()
	if err != nil {
		return place, err
	}
	if _, err := e.storeFor(namespace, true); err != nil {
		return place, err
	}
	clone := place.Clone
	switches := clone.Namespace != namespace
	if switches && !clone.Matched { // a matched clone's namespace is another clone's
		if err := e.bringAlong(reg, clone.Namespace, namespace); err != nil {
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
	place.Clone = clone
	return place, reg.Save(clone)
}

// bringAlong moves a namespace that nobody chose or shares, with its clones, into one that somebody did.
func (e *Engine) bringAlong(reg *registry.Registry, old, namespace string) error {
	clones, err := reg.ClonesIn(old)
	if err != nil || !e.HasStore(old) || e.teamOf(old).Joined || slices.ContainsFunc(clones, func(c registry.Clone) bool { return c.SetUp }) {
		return err
	}
	source, err := e.storeFor(old, false)
	if err != nil {
		return err
	}
	target, err := e.heir(source, namespace)
	if err != nil {
		return err
	}
	err = source.db.Write(func(from *store.Tx) error {
		err := target.db.Write(func(tx *store.Tx) error {
			return errors.Join(memory.Absorb(tx, from), task.Absorb(tx, from), tx.CopyEvents(from, ""))
		})
		for _, clone := range clones {
			if clone.Namespace = namespace; err == nil {
				err = reg.Save(clone)
			}
		}
		if err != nil {
			return err
		}
		return from.Retire()
	})
	if err != nil {
		return err
	}
	return errors.Join(source.close(), os.RemoveAll(e.projectDir(old)))
}
