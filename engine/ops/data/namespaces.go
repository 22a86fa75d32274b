package data

import (
	"context"
	"errors"
	"fmt"
	"os"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/internal/store"
	"mesh/engine/project"
	"mesh/engine/registry"
)

// NamespaceStats is what a namespace holds.
type NamespaceStats struct {
	Namespace   string     `json:"namespace"`
	Memories    int        `json:"memories"`
	Superseded  int        `json:"superseded"`
	Tasks       int        `json:"tasks"`
	Private     int        `json:"private"` // how many of the memories and tasks are private
	Quarantined int        `json:"quarantined"`
	Bytes       int64      `json:"bytes"`
	ChangedAt   store.Time `json:"changed_at,omitzero"`
	Encrypted   bool       `json:"encrypted,omitempty"`
	Folders     []string   `json:"folders,omitempty"` // of the projects that use it
	Problem     string     `json:"problem,omitempty"` // why it could not be counted
}

// statsQuery reads only the rows that are withheld from some caller, which have indexes of their own.
// A task's row has NULL for superseded_by.
const statsQuery = `SELECT (SELECT n FROM tallies WHERE name = 'memories'), count(nullif(superseded_by, '')), (SELECT count(*) FROM items),
		ifnull(sum(private), 0), ifnull(sum(quarantined), 0),
		(SELECT page_count * page_size FROM pragma_page_count, pragma_page_size), (SELECT n FROM tallies WHERE name = 'changed_at')
	FROM (SELECT superseded_by, private, quarantined FROM memories WHERE private OR quarantined OR superseded_by != ''
		UNION ALL SELECT NULL, private, quarantined FROM items WHERE private OR quarantined)`

func (o *Ops) statsOf(namespace string) (NamespaceStats, error) {
	stats := NamespaceStats{Namespace: namespace}
	clones, err := o.places.ClonesIn(namespace)
	if err != nil {
		return stats, err
	}
	for _, clone := range clones {
		stats.Folders = append(stats.Folders, clone.Root)
	}
	s, err := o.stores.Open(namespace)
	if err != nil {
		return stats, err
	}
	stats.Encrypted = s.IsEncrypted()
	err = store.Each(s.DB, func(row store.Row) error {
		return row.Scan(&stats.Memories, &stats.Superseded, &stats.Tasks, &stats.Private, &stats.Quarantined, &stats.Bytes, &stats.ChangedAt)
	}, statsQuery)
	return stats, err
}

// statsOrProblem is for a list, in which a store that does not open must still show.
func (o *Ops) statsOrProblem(namespace string) NamespaceStats {
	stats, err := o.statsOf(namespace)
	if err != nil {
		stats.Problem = err.Error()
	}
	return stats
}

// Stats counts what is in the caller's namespace.
func (o *Ops) Stats(ctx context.Context, c caller.Caller) (NamespaceStats, error) {
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil {
		return NamespaceStats{}, err
	}
	if err := o.checkHasStore(p.Name()); err != nil {
		return NamespaceStats{}, err
	}
	return o.statsOf(p.Namespace)
}

// ListNamespaces counts what is in each namespace that the caller may reach.
func (o *Ops) ListNamespaces(ctx context.Context, c caller.Caller) ([]NamespaceStats, error) {
	names, err := o.stores.Namespaces()
	if err != nil {
		return nil, err
	}
	list := []NamespaceStats{}
	for _, name := range names {
		if o.mayRead(ctx, c, name) {
			list = append(list, o.statsOrProblem(name))
		}
	}
	return list, nil
}

func (o *Ops) mayRead(ctx context.Context, c caller.Caller, namespace string) bool {
	if !c.IsAgent() {
		return true
	}
	c.Namespace = namespace
	_, err := o.projects.Find(ctx, c, project.Reads)
	return err == nil
}

// checkManageable decides whether a caller may rename or delete a namespace.
func (o *Ops) checkManageable(c caller.Caller, verb, namespace string) error {
	if c.IsAgent() {
		return project.OnlyPerson("namespaces " + verb)
	}
	if o.settings.ReadOnly {
		return project.ErrReadOnly
	}
	if err := config.CheckNamespace(namespace); err != nil {
		return err
	}
	return o.checkHasStore(namespace)
}

// isTaken reports whether a namespace has a store, or a project that uses it.
func (o *Ops) isTaken(namespace string) (bool, error) {
	if o.stores.Has(namespace) {
		return true, nil
	}
	clones, err := o.places.ClonesIn(namespace)
	return len(clones) > 0, err
}

// RenameNamespace gives a namespace, and the projects that use it, a name that is free.
// A write that is under way follows the files, and each process opens them anew at its next call.
func (o *Ops) RenameNamespace(c caller.Caller, old, name string) (NamespaceStats, error) {
	if err := o.checkManageable(c, "rename", old); err != nil {
		return NamespaceStats{}, err
	}
	if err := config.CheckNamespace(name); err != nil {
		return NamespaceStats{}, err
	}
	taken, err := o.isTaken(name)
	if err != nil {
		return NamespaceStats{}, err
	}
	if taken {
		return NamespaceStats{}, fmt.Errorf("the namespace %s exists: choose another name, or export one and import it into the other", name)
	}
	clones, err := o.places.ClonesIn(old)
	if err != nil {
		return NamespaceStats{}, err
	}

	if err := o.stores.Close(old); err != nil {
		return NamespaceStats{}, err
	}
	_ = os.Remove(o.stores.Dir(name)) // an empty folder would be in the way
	if err := os.Rename(o.stores.Dir(old), o.stores.Dir(name)); err != nil {
		return NamespaceStats{}, err
	}
	for _, clone := range clones {
		if err := o.moveClone(clone, name); err != nil {
			return NamespaceStats{}, fmt.Errorf("the store is now %s, but %s still looks for %s (%w): run `mesh init --namespace %[1]s` there",
				name, clone.Root, old, err)
		}
	}
	stats, _ := o.statsOf(name) // it is renamed even if it cannot be opened
	return stats, nil
}

// moveClone has a folder use another namespace.
func (o *Ops) moveClone(clone registry.Clone, namespace string) error {
	reg, err := o.places.Registry()
	if err != nil {
		return err
	}
	clone.Namespace = namespace
	return reg.Save(clone)
}

// DeleteNamespace erases all that a namespace holds, if agree allows. Its projects keep the name, and start afresh.
func (o *Ops) DeleteNamespace(c caller.Caller, name string, agree func(NamespaceStats) error) (NamespaceStats, error) {
	if err := o.checkManageable(c, "delete", name); err != nil {
		return NamespaceStats{}, err
	}
	stats := o.statsOrProblem(name)
	if err := agree(stats); err != nil {
		return stats, err
	}

	// Retiring the store makes other processes let go of it. One that is damaged is deleted all the same.
	if s, err := o.stores.Open(name); err == nil {
		if err := s.DB.Write((*store.Tx).Retire); errors.Is(err, store.ErrBusy) {
			return stats, err
		}
	}
	return stats, errors.Join(o.stores.Close(name), os.RemoveAll(o.stores.Dir(name)))
}
