package engine

import (
	"errors"
	"io"
	"os"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/registry"
)

// KeepSnapshots renews, where that is due, the copies to go back to after damage: of a namespace, of shared and of the registry.
func (e *Engine) KeepSnapshots(namespace string) error {
	reg, err := e.Registry()
	if err == nil {
		err = reg.DB().KeepSnapshot()
	}
	for _, name := range []string{namespace, config.Shared} {
		if !e.HasStore(name) {
			continue
		}
		s, failure := e.storeFor(name, false)
		if failure == nil {
			failure = s.db.KeepSnapshot()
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
