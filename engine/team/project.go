package team

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/internal/store"
)

// A log belongs to one project. Each writer marks its ref with what identifies its own, and a newcomer must match one of them.

// projectsTable is the table that a marker names. No store has it, so the first release passes over a marker.
const projectsTable = "projects"

// Project is what a store is the memory of.
type Project struct {
	Repo *git.Repo // nil if it has none
	Name string    // its folder's, or else its namespace's
}

// identity tells projects apart. All of it is hashed, so the log names no folder or address.
type identity struct {
	isRepo   bool
	roots    []string // its first commits; a shallow or empty clone has none
	origin   string
	hostedAs string // the last part of the origin, unless that is a folder
	name     string
}

func hashOf(text string) string {
	if text == "" {
		return ""
	}
	return store.IDOf("project " + text)
}

func (p Project) identify(ctx context.Context) (identity, error) {
	id := identity{name: hashOf(strings.ToLower(p.Name))}
	if p.Repo == nil {
		return id, nil
	}
	id.isRepo = true
	origin, err := p.Repo.Origin(ctx)
	if err != nil {
		return identity{}, err
	}
	id.origin = hashOf(origin)
	if origin != "" && !filepath.IsAbs(origin) {
		id.hostedAs = hashOf(path.Base(origin))
	}
	roots, err := p.Repo.Roots(ctx)
	if err != nil {
		return identity{}, err
	}
	const mostRoots = 100
	for _, root := range roots[:min(len(roots), mostRoots)] {
		id.roots = append(id.roots, hashOf(root))
	}
	return id, nil
}

// matches reports whether two identities may be of one project.
func (id identity) matches(other identity) bool {
	switch {
	case id.origin != "" && id.origin == other.origin:
		return true
	case !id.isRepo || !other.isRepo:
		return id.name == other.name
	case id.hostedAs != "" && other.hostedAs != "" && id.hostedAs != other.hostedAs:
		return false // a fork keeps its name, and a project that began from a template does not
	case len(id.roots) == 0 || len(other.roots) == 0:
		return true // nothing tells them apart
	}
	return slices.ContainsFunc(id.roots, func(root string) bool { return slices.Contains(other.roots, root) })
}

func (id identity) fields() fieldValues {
	fields := fieldValues{}
	fields.set("repository", id.isRepo)
	fields.set("roots", strings.Join(id.roots, " "))
	fields.set("origin", id.origin)
	fields.set("hosted_as", id.hostedAs)
	fields.set("name", id.name)
	return fields
}

func identityIn(fields fieldValues) identity {
	return identity{isRepo: fields.flag("repository"), roots: strings.Fields(fields.text("roots")),
		origin: fields.text("origin"), hostedAs: fields.text("hosted_as"), name: fields.text("name")}
}

// markerKey changes when a project's identity may have. It is cheaper than the identity, which takes a walk through the history.
func (p Project) markerKey(ctx context.Context) (string, error) {
	if p.Repo == nil {
		return p.Name, nil
	}
	head, err := p.Repo.Head(ctx)
	if err != nil {
		return "", err
	}
	origin, err := p.Repo.Origin(ctx)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(p.Repo.CommonDir, origin, head != ""), nil
}

// addProjectMarker marks this replica's ref, unless that was done. It returns the id of the marker that it added.
func (s *syncer) addProjectMarker(ctx context.Context, ref *refWriter) (string, error) {
	key, err := s.project.markerKey(ctx)
	if err != nil {
		return "", fmt.Errorf("identifying the project: %w", err)
	}
	markerID := store.IDOf(s.status.Replica + key)
	sent, err := readStanding(s.db, markerID)
	if err != nil {
		return "", err
	}
	if sent == level && !s.mustMarkRef {
		return "", nil
	}
	id, err := s.project.identify(ctx)
	if err != nil {
		return "", fmt.Errorf("identifying the project: %w", err)
	}
	marker := event{ID: markerID, Replica: s.status.Replica, Clock: 1, Table: projectsTable, Entity: markerID, Type: "joined",
		Author: s.inLog(caller.Person), At: int64(store.Now()), Format: format, Fields: id.fields()}
	return markerID, ref.addEvent(marker)
}
