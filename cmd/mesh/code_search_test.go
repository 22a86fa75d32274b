package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// A command makes no vectors in the background, so it must say what does.
func TestASearchWithoutVectorsSaysHowToMakeThem(t *testing.T) {
	w := newWorld(t).With("MESH_MODELS=" + os.Getenv("MESH_MODELS"))
	var source strings.Builder
	for i := range 500 { // more than a search embeds on the spot
		fmt.Fprintf(&source, "def charge_%d():\n    pass\n", i)
	}
	check(t, w.Commit("pay.py", source.String(), "Charge"))

	const advice = "`mesh code index --vectors` makes them now"
	if out := run(t, w, "sh", "-c", "mesh code search charge 2>&1"); !strings.Contains(out, advice) {
		t.Errorf("the search gives no advice:\n%s", out)
	}
	run(t, w, "mesh", "code", "index", "--vectors")
	if out := run(t, w, "sh", "-c", "mesh code search charge 2>&1"); strings.Contains(out, "no vectors") {
		t.Errorf("the advice did not help:\n%s", out)
	}
}
