package data

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/internal/store"
	"mesh/engine/project"
	"mesh/engine/registry"
	"mesh/engine/team"
)

// Backup writes a copy of a namespace's whole store.
func (o *Ops) Backup(ctx context.Context, c caller.Caller, to io.Writer) (reply project.StatusReply, err error) {
	if c.IsAgent() {
		return reply, project.OnlyPerson("backup")
	}
	p, err := o.projects.Begin(ctx, c, "backup", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	if err := o.checkHasStore(p.Name()); err != nil {
		return reply, err
	}
	if err := p.Store.DB.Backup(to); err != nil {
		return reply, err
	}
	return project.StatusReply{Status: "backed_up", Scope: p.Scope()}, nil
}

// RestoreReply is what a namespace holds after a restore.
type RestoreReply struct {
	NamespaceStats
	Snapshot  string `json:"snapshot,omitempty"`  // of what it replaced
	Decrypted bool   `json:"decrypted,omitempty"` // the store was encrypted, and the backup was not
	Left      string `json:"left_team,omitempty"` // the remote that it is no longer shared through
}

// Restore makes a namespace what a backup holds. It may be one whose store no longer opens.
func (o *Ops) Restore(ctx context.Context, c caller.Caller, backup io.Reader, agree func(namespace string) error) (reply RestoreReply, err error) {
	if c.IsAgent() {
		return reply, project.OnlyPerson("restore")
	}
	p, err := o.projects.Find(ctx, c, project.Erases)
	if err != nil {
		return reply, err
	}
	if err := config.CheckNamespace(p.Namespace); err != nil {
		return reply, err
	}
	old, err := o.stores.Open(p.Namespace)
	wasEncrypted := err == nil && old.IsEncrypted()
	if o.stores.Has(p.Namespace) {
		if err := agree(p.Namespace); err != nil {
			return reply, err
		}
	}

	replace := func() (err error) {
		reply.Snapshot, reply.Left, err = o.replaceStore(p.Namespace, old, backup)
		return err
	}
	if o.stores.Has(p.Namespace) {
		err = team.Exclusively(ctx, o.stores.Dir(p.Namespace), replace)
	} else {
		err = replace()
	}
	if err != nil {
		return reply, fmt.Errorf("nothing was restored: %w", err)
	}

	reply.NamespaceStats, err = o.statsOf(p.Namespace)
	reply.Decrypted = wasEncrypted && !reply.Encrypted
	return reply, err
}

// replaceStore puts a backup in a store's place. What was made private or withdrawn from the team since stays so.
// It returns where it kept the old store, and the remote that the namespace is no longer shared through.
func (o *Ops) replaceStore(namespace string, old *project.Store, backup io.Reader) (kept, left string, err error) {
	var consent team.Consent
	if old != nil {
		consent, _ = team.ReadConsent(old.DB) // a damaged store is a reason to restore, and then nothing stays shared
	}
	kept, err = store.Restore(o.stores.Path(namespace), o.stores.Schema(namespace), backup, func(staged *store.DB) (err error) {
		left, err = consent.CarryInto(staged)
		return err
	})
	return kept, left, err
}

// KeepSnapshots renews, where that is due, the copies to go back to after damage: of the registry, a namespace and shared.
// A failure with one does not stop the others.
func (o *Ops) KeepSnapshots(ctx context.Context, namespace string) error {
	return errors.Join(o.snapshotRegistry(ctx), o.snapshotStore(ctx, namespace), o.snapshotStore(ctx, config.Shared))
}

func (o *Ops) snapshotRegistry(ctx context.Context) error {
	reg, err := o.places.Registry()
	if err != nil {
		return err
	}
	return reg.DB().KeepSnapshot(ctx)
}

func (o *Ops) snapshotStore(ctx context.Context, namespace string) error {
	if !o.stores.Has(namespace) {
		return nil
	}
	s, err := o.stores.Open(namespace)
	if err != nil {
		return err
	}
	return s.DB.KeepSnapshot(ctx)
}

// IsRegistrySnapshot reports whether a file is for RestoreRegistry, and not for Restore.
func (o *Ops) IsRegistrySnapshot(path string) bool {
	file, err := os.Stat(path)
	return err == nil && registry.IsSnapshot(o.settings.Home, file)
}

// RestoreRegistry takes the registry back to its snapshot, and returns where it kept what was there.
func (o *Ops) RestoreRegistry(c caller.Caller, snapshot io.Reader, agree func() error) (kept string, err error) {
	if c.IsAgent() {
		return "", project.OnlyPerson("restore")
	}
	if o.settings.ReadOnly {
		return "", project.ErrReadOnly
	}
	if err := agree(); err != nil {
		return "", err
	}
	return registry.Restore(o.settings.Home, snapshot)
}
