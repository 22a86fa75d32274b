//go:build models

package main

import (
	"strings"
	"testing"
)

// TestFurtherModels runs testdata/models, whose scripts need every model in $MODELS.
func TestFurtherModels(t *testing.T) { runScripts(t, "models") }

// A command makes no vectors in the background, so it must say what does.
func TestGraniteSearchWithoutVectorsSaysHowToMakeThem(t *testing.T) {
	w := newLargeWorld(t)
	run(t, w, "mesh", "setup", "--yes", "--model", "granite-multilingual")

	const search = "mesh code search 删除图片 2>&1"
	const advice = "`mesh code index --vectors` makes them now"
	if out := run(t, w, "sh", "-c", search); !strings.Contains(out, advice) {
		t.Errorf("the search gives no advice:\n%s", out)
	}
	readOnly := run(t, w, "sh", "-c", "MESH_READ_ONLY=1 "+search)
	if !strings.Contains(readOnly, "have no vectors yet") || strings.Contains(readOnly, advice) {
		t.Errorf("a read-only search must warn, without advice that cannot help it:\n%s", readOnly)
	}
	run(t, w, "mesh", "code", "index", "--vectors")
	if out := run(t, w, "sh", "-c", search); !strings.HasPrefix(out, "1. function delete_image") || strings.Contains(out, advice) {
		t.Errorf("the advice did not help:\n%s", out)
	}
}
