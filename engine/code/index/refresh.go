package index

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"mesh/engine/code/outline"
	"mesh/engine/internal/store"
)

// update is one refresh. It is a single transaction, so that no reader meets edges that are older than the outlines.
type update struct {
	before, after *Graph
	tx            *store.Tx
	parsed        map[int32][]byte // by file id, the refs of those with a new outline
}

// refresh reads what has changed on disk. The caller holds the lock, and has loaded the latest graph.
func (g *Graph) refresh(ctx context.Context, d drift, options Options) (err error) {
	after := &Graph{source: g.source, Version: g.Version + 1, byID: slices.Clone(g.byID)}
	var holds bool
	var fresh []*File
	if after.listing, holds = g.recheck(d); !holds {
		var sources []string
		if after.listing, sources, err = g.list(ctx, options); err != nil {
			return err
		}
		fresh = after.adopt(sources)
	}
	suspects := slices.Concat(fresh, slices.DeleteFunc(d.files, func(f *File) bool { return after.byID[f.id].State == gone }))
	if len(suspects) == 0 && holds && slices.Equal(after.listing.marks, g.listing.marks) {
		return nil
	}
	return g.db.Write(func(tx *store.Tx) error {
		u := update{before: g, after: after, tx: tx, parsed: map[int32][]byte{}}
		if err := u.read(ctx, suspects, options.Progress); err != nil {
			return err
		}
		if err := u.link(ctx); err != nil {
			return err
		}
		return u.save()
	})
}

// adopt marks the files that are not among the sources as gone, and returns the new ones.
func (g *Graph) adopt(sources []string) (fresh []*File) {
	known := make(map[string]*File, len(g.byID))
	for _, f := range g.byID {
		if f == nil {
			continue
		}
		known[f.Path] = f
		if _, listed := slices.BinarySearch(sources, f.Path); !listed && f.State != gone {
			g.put(&File{id: f.id, Path: f.Path, State: gone})
		}
	}
	for _, name := range sources {
		f := known[name]
		if f == nil {
			f = &File{id: int32(len(g.byID)), Path: name}
			g.put(f)
		}
		if f.State == gone {
			fresh = append(fresh, f)
		}
	}
	return fresh
}

// read parses the files whose content has changed.
func (u *update) read(ctx context.Context, suspects []*File, progress func(done, total int)) error {
	root, err := os.OpenRoot(u.before.Root())
	if err != nil {
		return err
	}
	defer root.Close()
	var terms tokeniser
	done := 0
	err = inParallel(ctx, suspects, func(old *File) func() error {
		save := u.readOne(root, old, &terms)
		return func() error {
			if done++; progress != nil {
				progress(done, len(suspects))
			}
			return save()
		}
	})
	return cmp.Or(err, terms.saveWords(u.tx))
}

func (u *update) readOne(root *os.Root, old *File, t *tokeniser) (save func() error) {
	f := &File{id: old.id, Path: old.Path, stamp: stampOf(u.before.absolute(old.Path), time.Now())}
	content, state := sourceOf(root, f.Path)
	var parsed *outline.File
	if f.State = state; state == Whole {
		if f.sum = sumOf(content); f.sum == old.sum {
			same := *old
			same.stamp = f.stamp
			return func() error { u.after.put(&same); return nil }
		}
		parsed, f.State = parse(f.Path, content)
	}
	if parsed == nil {
		return func() error { u.after.put(f); return nil }
	}
	f.describe(parsed)
	refs, texts, terms := encode(parsed.Refs, refsLayout), encode(textsOf(parsed), textsLayout), t.termsOf(parsed)
	return func() error {
		u.after.put(f)
		u.parsed[f.id] = refs
		return cmp.Or(u.tx.Exec("REPLACE INTO refs VALUES (?, ?)", f.id, store.Derived(refs)),
			u.tx.Exec("REPLACE INTO texts VALUES (?, ?, ?)", f.id, f.sum, store.Derived(texts)),
			u.tx.Exec("REPLACE INTO terms VALUES (NULL, ?, ?, ?)", f.id, f.sum, store.Derived(pack(terms))))
	}
}

// was is the file's version before this update, or nil.
func (u *update) was(f *File) *File {
	if int(f.id) >= len(u.before.byID) {
		return nil
	}
	return u.before.byID[f.id]
}

func (u *update) save() (err error) {
	for _, f := range u.after.byID[1:] {
		if f == u.was(f) {
			continue
		}
		err = cmp.Or(err, u.tx.Exec("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", f.id, u.after.Version, f.Path, f.stamp, f.sum,
			f.State, f.Language, f.Lines, store.Derived(pack(f.labels)), store.Derived(f.encoded), store.Derived(pack(f.links))))
		if f.Outline() == nil && u.was(f).Outline() != nil {
			for _, table := range []string{"refs", "consulted", "texts", "terms", "vectors"} {
				err = cmp.Or(err, u.tx.Exec("DELETE FROM "+table+" WHERE file = ?", f.id))
			}
		}
	}
	return cmp.Or(err, u.tx.Exec("REPLACE INTO listing (rowid, version, listing) VALUES (1, ?, ?)",
		u.after.Version, store.Derived(encode(u.after.listing, listingLayout))))
}
