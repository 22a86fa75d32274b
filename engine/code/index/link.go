package index

import (
	"context"
	"slices"

	"mesh/engine/code/layout"
	"mesh/engine/code/outline"
	"mesh/engine/code/resolve"
	"mesh/engine/internal/store"
)

// link finds the edges of the files that were parsed, and of those that looked up a name whose meaning has changed.
func (u *update) link(ctx context.Context) error {
	u.after.arrange()
	if err := u.addDependents(); err != nil {
		return err
	}
	if len(u.toLink) == 0 {
		return nil
	}

	files := u.after.Files
	var stale []int32 // places in files
	for i, f := range files {
		if _, found := u.toLink[f.id]; found {
			stale = append(stale, int32(i))
		}
	}

	program := resolve.NewProgram(outlinesOf(files))
	return inParallel(ctx, stale, func(at int32) func() error {
		f := *files[at] // a copy, since readers may have the original
		resolved := program.Resolve(at, layout.Decode(u.toLink[f.id], refsLayout))
		f.setEdges(resolved.Edges, files)
		f.unresolved = unresolvedNamesOf(resolved.Unresolved)
		consulted := pack(hashAll(resolved.Consulted))
		return func() error {
			u.after.put(&f)
			return u.tx.Exec("REPLACE INTO consulted VALUES (?, ?)", f.id, store.Derived(consulted))
		}
	})
}

// addDependents adds to toLink the files that looked up a name whose meaning has changed.
func (u *update) addDependents() error {
	if len(u.toLink) == len(u.after.Files) {
		return nil
	}
	changed := u.changedNames()
	if len(changed) == 0 {
		return nil
	}
	dependents, err := u.filesThatConsulted(changed)
	if err != nil {
		return err
	}

	return store.Each(u.tx, func(row store.Row) error {
		var id int32
		var refs []byte
		if err := row.Scan(&id, store.Bytes(&refs)); err != nil {
			return err
		}
		u.toLink[id] = refs
		return nil
	}, "SELECT file, data FROM refs WHERE file IN (SELECT value FROM json_each(?))", store.List(dependents))
}

// changedNames lists, as sorted hashes, the names to which this update gives another meaning.
func (u *update) changedNames() []uint32 {
	var changed []uint32
	for _, f := range u.after.byID[1:] {
		old := u.previous(f)
		if old == nil || old.sum != f.sum {
			changed = append(changed, hashAll(resolve.Changed(old.Outline(), f.Outline()))...)
		}
	}
	slices.Sort(changed)
	return changed
}

// filesThatConsulted lists the ids of the files that looked up one of some names, and are not yet in toLink.
func (u *update) filesThatConsulted(names []uint32) ([]int64, error) {
	isAmongNames := func(name uint32) bool {
		_, found := slices.BinarySearch(names, name)
		return found
	}
	var ids []int64
	err := store.Each(u.tx, func(row store.Row) error {
		var id int32
		var consulted []byte
		if err := row.Scan(&id, store.Bytes(&consulted)); err != nil {
			return err
		}
		_, added := u.toLink[id]
		if !added && slices.ContainsFunc(unpack[uint32](consulted), isAmongNames) {
			ids = append(ids, int64(id))
		}
		return nil
	}, "SELECT file, data FROM consulted")
	return ids, err
}

func outlinesOf(files []*File) []*outline.File {
	outlines := make([]*outline.File, len(files))
	for i, f := range files {
		outlines[i] = f.Outline()
	}
	return outlines
}
