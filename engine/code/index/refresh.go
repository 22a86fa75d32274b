package index

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"mesh/engine/code/layout"
	"mesh/engine/code/outline"
	"mesh/engine/internal/store"
	"mesh/engine/stamp"
)

// update is one refresh. It is a single transaction, so that no reader meets edges that are older than the outlines.
type update struct {
	before, after *Graph
	tx            *store.Tx
	toLink        map[int32][]byte // by file id, the encoded refs of the files whose edges must be found anew
}

// refresh reads what has changed on disk. The caller holds the lock, and has loaded the latest graph.
func (g *Graph) refresh(ctx context.Context, d drift, options Options) error {
	listing, holds := g.recheck(d)
	after := &Graph{shared: g.shared, Version: g.Version + 1, byID: slices.Clone(g.byID), listing: listing}

	var toRead []*File
	if !holds {
		listing, sources, err := g.list(ctx, options)
		if err != nil {
			return err
		}
		after.listing = listing
		toRead = after.setSources(sources)
	}
	for _, f := range d.files {
		if after.byID[f.id].State != gone {
			toRead = append(toRead, f)
		}
	}
	if len(toRead) == 0 && holds && slices.Equal(after.listing.watched, g.listing.watched) {
		return nil
	}

	return g.db.Write(func(tx *store.Tx) error {
		u := update{before: g, after: after, tx: tx, toLink: map[int32][]byte{}}
		if err := u.read(ctx, toRead, options.Progress); err != nil {
			return err
		}
		if err := u.link(ctx); err != nil {
			return err
		}
		return u.save()
	})
}

// setSources marks the files that are not among some sorted paths as gone, and returns those that are new.
func (g *Graph) setSources(sources []string) (added []*File) {
	known := make(map[string]*File, len(g.byID))
	for _, f := range g.byID {
		if f == nil {
			continue
		}
		known[f.Path] = f
		_, listed := slices.BinarySearch(sources, f.Path)
		if !listed && f.State != gone {
			g.put(&File{id: f.id, Path: f.Path, State: gone})
		}
	}

	for _, name := range sources {
		f := known[name]
		if f == nil {
			f = &File{id: int32(len(g.byID)), Path: name, State: gone}
			g.put(f)
		}
		if f.State == gone {
			added = append(added, f)
		}
	}
	return added
}

// read parses those of some files whose content has changed.
func (u *update) read(ctx context.Context, files []*File, progress func(done, total int)) error {
	root, err := os.OpenRoot(u.before.Root())
	if err != nil {
		return err
	}
	defer root.Close()

	var terms tokeniser
	done := 0
	err = inParallel(ctx, files, func(old *File) func() error {
		f, parsed := u.readFile(root, old)
		var rows *fileRows
		if parsed != nil {
			rows = rowsOf(parsed, &terms)
		}
		return func() error {
			done++
			if progress != nil {
				progress(done, len(files))
			}
			u.after.put(f)
			if rows == nil {
				return nil
			}
			u.toLink[f.id] = rows.refs
			return rows.save(u.tx, f)
		}
	})
	if err != nil {
		return err
	}
	return terms.saveWords(u.tx)
}

// readFile returns a file's present version. The outline is nil if the file is skipped, or its content is as before.
func (u *update) readFile(root *os.Root, old *File) (*File, *outline.File) {
	f := &File{id: old.id, Path: old.Path, stamp: stamp.Of(u.before.absolute(old.Path), time.Now())}
	content, state := sourceOf(root, f.Path)
	if state != Whole {
		f.State = state
		return f, nil
	}

	f.sum = sumOf(content)
	if f.sum == old.sum {
		same := *old
		same.stamp = f.stamp
		return &same, nil
	}

	parsed, state := parse(f.Path, content)
	f.State = state
	if parsed != nil {
		f.setParsed(parsed)
	}
	return f, parsed
}

// fileRows is what a parsed file adds to the tables beside files.
type fileRows struct{ refs, texts, terms []byte }

func rowsOf(parsed *outline.File, t *tokeniser) *fileRows {
	return &fileRows{
		refs:  layout.Encode(parsed.Refs, refsLayout),
		texts: layout.Encode(textsOf(parsed), textsLayout),
		terms: pack(t.postingsOf(parsed)),
	}
}

func (r *fileRows) save(tx *store.Tx, f *File) error {
	if err := tx.Exec("REPLACE INTO refs VALUES (?, ?)", f.id, store.Derived(r.refs)); err != nil {
		return err
	}
	if err := tx.Exec("REPLACE INTO texts VALUES (?, ?, ?)", f.id, f.sum, store.Derived(r.texts)); err != nil {
		return err
	}
	return tx.Exec("REPLACE INTO terms VALUES (NULL, ?, ?, ?)", f.id, f.sum, store.Derived(r.terms))
}

// previous is a file's version before this update, or nil.
func (u *update) previous(f *File) *File {
	if int(f.id) >= len(u.before.byID) {
		return nil
	}
	return u.before.byID[f.id]
}

// save writes the files that have changed, and the listing.
func (u *update) save() error {
	for _, f := range u.after.byID[1:] {
		if f == u.previous(f) {
			continue
		}
		if err := u.saveFile(f); err != nil {
			return fmt.Errorf("indexing %s: %w", f.Path, err)
		}
	}
	listing := layout.Encode(u.after.listing, listingLayout)
	return u.tx.Exec("REPLACE INTO listing (rowid, version, listing) VALUES (1, ?, ?)", u.after.Version, store.Derived(listing))
}

func (u *update) saveFile(f *File) error {
	err := u.tx.Exec("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		f.id, u.after.Version, f.Path, f.stamp, f.sum, f.State, f.Language, f.Lines,
		store.Derived(pack(f.labels)), store.Derived(f.encoded), store.Derived(pack(f.links)),
		store.Derived(pack(f.repeats)), store.Derived(pack(f.unresolved)))
	if err != nil {
		return err
	}

	lostOutline := f.Outline() == nil && u.previous(f).Outline() != nil
	if !lostOutline {
		return nil
	}
	for _, table := range []string{"refs", "consulted", "texts", "terms", "sketches", "vectors"} {
		if err := u.tx.Exec("DELETE FROM "+table+" WHERE file = ?", f.id); err != nil {
			return err
		}
	}
	return nil
}
