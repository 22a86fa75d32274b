package index

import (
	"cmp"
	"context"
	"slices"

	"mesh/engine/code/outline"
	"mesh/engine/code/resolve"
	"mesh/engine/internal/store"
)

// link resolves the files that were parsed, and those that looked up a name whose meaning has changed.
func (u *update) link(ctx context.Context) error {
	u.after.arrange()
	if err := u.addDependents(); err != nil || len(u.parsed) == 0 {
		return err
	}
	files := u.after.Files
	program := resolve.NewProgram(outlinesOf(files))
	var stale []int32
	for i, f := range files {
		if _, parsed := u.parsed[f.id]; parsed {
			stale = append(stale, int32(i))
		}
	}
	return inParallel(ctx, stale, func(at int32) func() error {
		f := *files[at]
		edges, names := program.Resolve(at, decode(u.parsed[f.id], refsLayout))
		f.links = make([]link, len(edges))
		for i, e := range edges {
			f.links[i] = linkOf(e, files)
		}
		consulted := make([]uint32, len(names))
		for i, name := range names {
			consulted[i] = hash(name)
		}
		return func() error {
			u.after.put(&f)
			return u.tx.Exec("REPLACE INTO consulted VALUES (?, ?)", f.id, store.Derived(pack(consulted)))
		}
	})
}

func (u *update) addDependents() error {
	if len(u.parsed) == len(u.after.Files) {
		return nil
	}
	var changed []uint32
	for _, f := range u.after.byID[1:] {
		if old := u.was(f); old == nil || old.sum != f.sum {
			for _, name := range resolve.Changed(old.Outline(), f.Outline()) {
				changed = append(changed, hash(name))
			}
		}
	}
	if len(changed) == 0 {
		return nil
	}
	slices.Sort(changed)
	isChanged := func(name uint32) bool { _, found := slices.BinarySearch(changed, name); return found }
	var dependents []int64
	err := store.Each(u.tx, func(row store.Row) error {
		var id int32
		var consulted []byte
		err := row.Scan(&id, store.Bytes(&consulted))
		if _, parsed := u.parsed[id]; !parsed && slices.ContainsFunc(unpack[uint32](consulted), isChanged) {
			dependents = append(dependents, int64(id))
		}
		return err
	}, "SELECT file, data FROM consulted")
	return cmp.Or(err, store.Each(u.tx, func(row store.Row) error {
		var id int32
		var refs []byte
		err := row.Scan(&id, store.Bytes(&refs))
		u.parsed[id] = refs
		return err
	}, "SELECT file, data FROM refs WHERE file IN (SELECT value FROM json_each(?))", store.List(dependents)))
}

func outlinesOf(files []*File) []*outline.File {
	outlines := make([]*outline.File, len(files))
	for i, f := range files {
		outlines[i] = f.Outline()
	}
	return outlines
}
