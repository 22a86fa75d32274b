package store

import (
	"io/fs"
	"path/filepath"
	"testing"
	"testing/fstest"
)

// firstFormat is the project's schema as the first release had it.
func firstFormat(t *testing.T) Schema {
	t.Helper()
	files := fstest.MapFS{}
	for _, name := range Project().steps(1) {
		script, err := fs.ReadFile(projectFiles, name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = &fstest.MapFile{Data: script}
	}
	return Schema{Files: files}
}

// scrubRewrites reports whether a scrub writes the file anew, which shows in that no page is left free.
func scrubRewrites(t *testing.T, db *DB) bool {
	t.Helper()
	err := db.Write(func(tx *Tx) error {
		return tx.Exec("INSERT INTO gaps VALUES (1, zeroblob(50000), 1, 1); DELETE FROM gaps")
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := db.Scrub(); err != nil {
		t.Fatal(err)
	}
	free, err := Value[int](db, "PRAGMA freelist_count")
	if err != nil {
		t.Fatal(err)
	}
	return free == 0
}

func TestOnlyTheFirstScrubAfterAnUpgradeRewrites(t *testing.T) {
	if scrubRewrites(t, open(t, filepath.Join(t.TempDir(), "mesh.db"), Project())) {
		t.Error("a new store was rewritten")
	}

	path := filepath.Join(t.TempDir(), "mesh.db")
	open(t, path, firstFormat(t))
	upgraded := open(t, path, Project())
	if !scrubRewrites(t, upgraded) {
		t.Error("a store that the first release wrote was not rewritten")
	}
	if scrubRewrites(t, upgraded) {
		t.Error("it was rewritten twice")
	}
}
