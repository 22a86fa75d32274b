package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

// newLargeWorld has the model, and more functions than a search embeds on the spot.
func newLargeWorld(t *testing.T) scratch.World {
	w := newWorld(t).With("MESH_MODELS=" + os.Getenv("MESH_MODELS"))
	var source strings.Builder
	for i := range 500 {
		fmt.Fprintf(&source, "def charge_%d():\n    pass\n", i)
	}
	source.WriteString("def delete_image():\n    pass\n")
	check(t, w.Commit("pay.py", source.String(), "Charge"))
	return w
}

func TestTheFirstSearchIsComplete(t *testing.T) {
	w := newLargeWorld(t)
	const search = "mesh code search 'throw away a photograph' 2>&1"
	first := run(t, w, "sh", "-c", search)
	if !strings.HasPrefix(first, "1. function delete_image") {
		t.Errorf("the first search gives:\n%s", first)
	}
	run(t, w, "mesh", "code", "index", "--vectors")
	if later := run(t, w, "sh", "-c", search); later != first {
		t.Errorf("with all vectors it gives:\n%s\nand at first:\n%s", later, first)
	}
}
