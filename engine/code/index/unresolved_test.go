package index

import (
	"testing"
	"testing/fstest"

	"mesh/engine/code/layout"
	"mesh/engine/internal/store"
)

func TestAnIndexOfFormat1IsBuiltAgain(t *testing.T) {
	w := newTree(t)
	w.write("a.py", "class Cart:\n    def close(self): pass\ndef pay(cart):\n    cart.close()\n")
	x := w.open()
	w.settle(x)
	g, _ := w.look(x)
	f := g.File("a.py")
	listing := layout.Encode(g.listing, listingLayout)
	w.check(x.Close())

	// The same file, as format 1 has it: up to date, and without its unresolved names.
	const name = "schema/1_index.sql"
	released, err := schemaFiles.ReadFile(name)
	w.check(err)
	w.home = t.TempDir()
	x = w.open()
	db, err := x.folder.Open(store.Schema{Files: fstest.MapFS{name: {Data: released}}, Expendable: true})
	w.check(err)
	w.check(db.Write(func(tx *store.Tx) error {
		w.check(tx.Exec("INSERT INTO listing VALUES (1, ?)", store.Derived(listing)))
		return tx.Exec("INSERT INTO files VALUES (1, 1, ?, ?, ?, ?, ?, ?, ?, ?, ?)", f.Path, f.stamp, f.sum, f.State, f.Language, f.Lines,
			store.Derived(pack(f.labels)), store.Derived(f.encoded), store.Derived(pack(f.links)))
	}))
	w.check(db.Close())

	g, _ = w.look(x)
	if leads := g.Leads(g.Named("close")); len(leads) != 1 || leads[0].Line != 4 {
		t.Errorf("got %+v", leads)
	}
}

func TestANewDefinitionGetsTheLeadsOfUnchangedFiles(t *testing.T) {
	w := newTree(t)
	w.write("a.py", "def pay(cart):\n    return cart.total\n")
	x := w.open()
	w.settle(x)
	w.write("b.py", "class Cart:\n    total = 0\n")
	g, _ := w.look(x)
	if leads := g.Leads(g.Named("total")); len(leads) != 1 || leads[0].From.Name() != "pay" {
		t.Errorf("got %+v", leads)
	}
}
