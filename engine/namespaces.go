package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/internal/store"
	"mesh/engine/registry"
)

// NamespaceStats is what a namespace holds.
type NamespaceStats struct {
	Namespace   string     `json:"namespace"`
	Memories    int        `json:"memories"`
	Superseded  int        `json:"superseded"`
	Tasks       int        `json:"tasks"`
	Private     int        `json:"private"` // of the memories and tasks
	Quarantined int        `json:"quarantined"`
	Bytes       int64      `json:"bytes"`
	ChangedAt   store.Time `json:"changed_at,omitzero"`
	Encrypted   bool       `json:"encrypted,omitempty"`
	Folders     []string   `json:"folders,omitempty"` // of the projects that use it
	Problem     string     `json:"problem,omitempty"` // why it could not be counted
}

func (e *Engine) isNamespace(name string) bool {
	return config.CheckNamespace(name) == nil && e.HasStore(name)
}

func (e *Engine) clonesIn(namespace string) (*registry.Registry, []registry.Clone, error) {
	if !registry.Exists(e.Settings.Home) {
		return nil, nil, nil
	}
	reg, err := e.Registry()
	if err != nil {
		return nil, nil, err
	}
	clones, err := reg.ClonesIn(namespace)
	return reg, clones, err
}

func (e *Engine) statsOf(namespace string) (NamespaceStats, error) {
	stats := NamespaceStats{Namespace: namespace}
	_, clones, err := e.clonesIn(namespace)
	if err != nil {
		return stats, err
	}
	for _, clone := range clones {
		stats.Folders = append(stats.Folders, clone.Root)
	}
	s, err := e.storeFor(namespace, false)
	if err != nil {
		return stats, err
	}
	stats.Encrypted = s.encrypted()
	err = store.Each(s.db, func(row store.Row) error {
		return row.Scan(&stats.Memories, &stats.Superseded, &stats.Tasks, &stats.Private, &stats.Quarantined, &stats.Bytes, &stats.ChangedAt)
	}, `SELECT count(heir), count(nullif(heir, '')), count(*) - count(heir), ifnull(sum(private), 0), ifnull(sum(quarantined), 0),
		(SELECT page_count * page_size FROM pragma_page_count, pragma_page_size), (SELECT max(at) FROM events)
		FROM (SELECT superseded_by AS heir, private, quarantined FROM memories UNION ALL SELECT NULL, private, quarantined FROM items)`)
	return stats, err
}

// NamespaceStats counts what is in the caller's namespace.
func (e *Engine) NamespaceStats(ctx context.Context, c caller.Caller) (NamespaceStats, error) {
	p, err := e.Project(ctx, c, Reads)
	if err == nil {
		err = e.mustHold(p.Name())
	}
	if err != nil {
		return NamespaceStats{}, err
	}
	return e.statsOf(p.Namespace)
}

// ListNamespaces counts what is in each namespace that the caller may reach.
func (e *Engine) ListNamespaces(ctx context.Context, c caller.Caller) ([]NamespaceStats, error) {
	names, err := e.Namespaces()
	list := []NamespaceStats{}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !e.reaches(ctx, c, name) }) {
		stats, err := e.statsOf(name)
		if err != nil {
			stats.Problem = err.Error()
		}
		list = append(list, stats)
	}
	return list, err
}

func (e *Engine) reaches(ctx context.Context, c caller.Caller, namespace string) bool {
	if c.Namespace = namespace; !c.IsAgent() {
		return true
	}
	p, _ := e.Project(ctx, c, Reads) // a store that does not open is still within reach
	return p != nil
}

func (e *Engine) mayManage(c caller.Caller, verb, namespace string) error {
	switch {
	case c.IsAgent():
		return errOnlyPerson("namespaces " + verb)
	case e.Settings.ReadOnly:
		return errReadOnly
	}
	return cmp.Or(config.CheckNamespace(namespace), e.mustHold(namespace))
}

// release closes a namespace's store, if this process has it open.
func (e *Engine) release(namespace string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	s := e.stores[namespace]
	if delete(e.stores, namespace); s == nil {
		return nil
	}
	return s.close()
}

// RenameNamespace gives a namespace, and the projects that use it, a name that is free.
// A write that is under way follows the files, and each process opens them anew at its next call.
func (e *Engine) RenameNamespace(c caller.Caller, old, name string) (NamespaceStats, error) {
	if err := cmp.Or(e.mayManage(c, "rename", old), config.CheckNamespace(name)); err != nil {
		return NamespaceStats{}, err
	}
	if _, bound, err := e.clonesIn(name); err != nil || len(bound) > 0 || e.HasStore(name) {
		return NamespaceStats{}, cmp.Or(err, fmt.Errorf("the namespace %s exists: choose another name, or export one and import it into the other", name))
	}
	reg, clones, err := e.clonesIn(old)
	if err := cmp.Or(err, e.release(old)); err != nil {
		return NamespaceStats{}, err
	}
	_ = os.Remove(e.projectDir(name)) // an empty folder would be in the way
	if err := os.Rename(e.projectDir(old), e.projectDir(name)); err != nil {
		return NamespaceStats{}, err
	}
	for _, clone := range clones {
		clone.Namespace = name
		if err := reg.Save(clone); err != nil {
			return NamespaceStats{}, fmt.Errorf("the store is now %s, but %s still looks for %s (%w): run `mesh init --namespace %[1]s` there", name, clone.Root, old, err)
		}
	}
	stats, _ := e.statsOf(name) // it is renamed even if it cannot be opened
	return stats, nil
}

// DeleteNamespace erases all that a namespace holds, if agree allows. Its projects keep the name, and start afresh.
func (e *Engine) DeleteNamespace(c caller.Caller, name string, agree func(NamespaceStats) error) (NamespaceStats, error) {
	if err := e.mayManage(c, "delete", name); err != nil {
		return NamespaceStats{}, err
	}
	stats, unreadable := e.statsOf(name)
	if unreadable != nil {
		stats.Problem = unreadable.Error()
	}
	if err := agree(stats); err != nil {
		return stats, err
	}
	if s, err := e.storeFor(name, false); err == nil {
		if err := s.db.Write((*store.Tx).Retire); errors.Is(err, ErrBusy) {
			return stats, err
		}
	}
	return stats, errors.Join(e.release(name), os.RemoveAll(e.projectDir(name)))
}
