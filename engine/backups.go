package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/internal/store"
	"mesh/engine/registry"
	"mesh/engine/team"
)

// Backup writes a copy of a namespace's whole store.
func (e *Engine) Backup(ctx context.Context, c caller.Caller, to io.Writer) (Done, error) {
	if c.IsAgent() {
		return Done{}, errOnlyPerson("backup")
	}
	return audited(ctx, e.Project, c, "backup", Reads, func(p *Project) (Done, error) {
		if err := e.mustHold(p.Name()); err != nil {
			return Done{}, err
		}
		return Done{"backed_up", p.scope()}, p.store.db.Backup(to)
	})
}

// Restored is Restore's reply.
type Restored struct {
	NamespaceStats
	Snapshot  string `json:"snapshot,omitempty"`  // of what it replaced
	Decrypted bool   `json:"decrypted,omitempty"` // the store was encrypted, and the backup was not
	Left      string `json:"left_team,omitempty"` // the remote that it is no longer shared through
}

// Restore makes a namespace what a backup holds. It may be one whose store no longer opens.
func (e *Engine) Restore(ctx context.Context, c caller.Caller, backup io.Reader, agree func(namespace string) error) (out Restored, err error) {
	if c.IsAgent() {
		return out, errOnlyPerson("restore")
	}
	p, err := e.Project(ctx, c, Erases)
	if p == nil || err != nil && !e.isNamespace(p.Namespace) {
		return out, err
	}
	wasEncrypted := err == nil && p.store.encrypted()
	if e.HasStore(p.Namespace) {
		if err := agree(p.Namespace); err != nil {
			return out, err
		}
	}
	out.Snapshot, out.Left, err = e.replaceStore(ctx, p.Namespace, backup)
	if err != nil {
		return out, fmt.Errorf("nothing was restored: %w", err)
	}
	if err := e.open(p, Writes); err != nil {
		return out, err
	}
	out.NamespaceStats, err = e.statsOf(p.Namespace)
	out.Decrypted = wasEncrypted && !out.Encrypted
	return out, err
}

// replaceStore puts a backup in a store's place. What was made private or withdrawn from the team since stays so.
// It returns where it kept the old store, and the remote that the namespace is no longer shared through.
func (e *Engine) replaceStore(ctx context.Context, namespace string, backup io.Reader) (kept, left string, err error) {
	replace := func() (err error) {
		var consent team.Consent
		if old, err := e.storeFor(namespace, false); err == nil {
			consent, _ = team.ReadConsent(old.db) // a damaged store is a reason to restore, and then nothing stays shared
		}
		kept, err = store.Restore(e.StorePath(namespace), e.schema(namespace), backup, func(staged *store.DB) (err error) {
			left, err = consent.CarryInto(staged)
			return err
		})
		return err
	}
	if e.HasStore(namespace) {
		err = team.Exclusively(ctx, e.projectDir(namespace), replace)
	} else {
		err = replace()
	}
	return kept, left, err
}

// KeepSnapshots renews, where that is due, the copies to go back to after damage: of a namespace, of shared and of the registry.
func (e *Engine) KeepSnapshots(ctx context.Context, namespace string) error {
	reg, err := e.Registry()
	if err == nil {
		err = reg.DB().KeepSnapshot(ctx)
	}
	for _, name := range []string{namespace, config.Shared} {
		if !e.HasStore(name) {
			continue
		}
		s, failure := e.storeFor(name, false)
		if failure == nil {
			failure = s.db.KeepSnapshot(ctx)
		}
		err = errors.Join(err, failure)
	}
	return err
}

// IsRegistrySnapshot reports whether path is for RestoreRegistry, and not for Restore.
func (e *Engine) IsRegistrySnapshot(path string) bool {
	file, err := os.Stat(path)
	return err == nil && registry.IsSnapshot(e.Settings.Home, file)
}

// RestoreRegistry takes the registry back to its snapshot, and returns where it kept what was there.
func (e *Engine) RestoreRegistry(c caller.Caller, snapshot io.Reader, agree func() error) (kept string, err error) {
	if c.IsAgent() {
		return "", errOnlyPerson("restore")
	}
	if e.Settings.ReadOnly {
		return "", errReadOnly
	}
	if err := agree(); err != nil {
		return "", err
	}
	return registry.Restore(e.Settings.Home, snapshot)
}
