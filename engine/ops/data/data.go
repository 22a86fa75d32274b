// Package data is the operations on whole namespaces: exporting, importing, backing up, encrypting, renaming and checking them.
package data

import (
	"fmt"

	"mesh/engine/config"
	"mesh/engine/project"
	"mesh/engine/secret"
)

// Ops carries the operations out.
type Ops struct {
	settings config.Settings
	projects *project.Projects
	places   *project.Places
	stores   *project.Stores
	keys     *secret.Keeper
}

// New returns the operations on some projects' data.
func New(projects *project.Projects, keys *secret.Keeper) *Ops {
	return &Ops{settings: projects.Settings, projects: projects, places: projects.Places, stores: projects.Stores, keys: keys}
}

func (o *Ops) checkHasStore(namespace string) error {
	if !o.stores.Has(namespace) {
		return fmt.Errorf("nothing is stored in %.64s; `mesh namespaces list` has those that hold something", namespace)
	}
	return nil
}
