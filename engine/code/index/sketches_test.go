package index

import (
	"errors"
	"os"
	"slices"
	"testing"

	"mesh/engine/embed"
	"mesh/engine/internal/store"
)

func TestAnInterruptedSearchKeepsTheSketchesThatItMade(t *testing.T) {
	sketcher, err := embed.New(embed.Options{Home: t.TempDir(), Models: os.Getenv("MESH_MODELS")}).Sketcher()
	if err != nil {
		t.Fatalf("this test needs the model: run `make test`, or set MESH_MODELS to its folder: %v", err)
	}
	defer sketcher.Close()
	w := newTree(t)
	w.writeMany()
	w.write("zoo.py", "def feed():\n    pass\n")
	x := w.open()
	g, _ := w.look(x)
	w.write("zoo.py", "def water():\n    pass\n") // the last file, at which the older graph fails
	w.look(x)

	_, err = g.Sketches(t.Context(), sketcher, slices.Repeat([]bool{true}, g.Size()))
	if !errors.Is(err, errOvertaken) {
		t.Fatalf("got %v, and want to be overtaken", err)
	}
	kept, err := store.Value[int](g.db, "SELECT count(*) FROM sketches")
	w.check(err)
	if kept == 0 {
		t.Error("no file's sketches were kept")
	}
}
