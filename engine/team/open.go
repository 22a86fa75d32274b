package team

import (
	"path/filepath"

	"mesh/engine/internal/store"
	"mesh/engine/project"
)

// Of returns the team of an open project.
func Of(p *project.Project) *Team {
	name := p.Namespace
	if p.Root != "" {
		name = filepath.Base(p.Root)
	}
	return New(p.Store.DB, p.Memories, p.Store.Dir, Project{Repo: p.Repo, Name: name})
}

// IsUnattended reports whether the store is that of a cloud agent or a CI job that has joined its team.
func (t *Team) IsUnattended() (bool, error) {
	return store.Value[bool](t.db, "SELECT joined AND unattended FROM team")
}

// StatusOf is how a namespace stands with its team. One that has no store, or does not open, has no team.
func StatusOf(stores *project.Stores, namespace string) Status {
	s, err := stores.Open(namespace)
	if err != nil {
		return Status{}
	}
	status, err := readStatus(s.DB)
	if err != nil {
		return Status{}
	}
	return status
}
