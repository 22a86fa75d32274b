package store

import (
	"bytes"
	"database/sql"
	"io/fs"
	"os"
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

// Whatever closes a store last moves its WAL into the file, even a program that only reads.
func TestAScrubClearsWhatAnotherProgramWrote(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mesh.db")
	db := open(t, path, Project())
	const fill = `CREATE TABLE notes (name TEXT PRIMARY KEY) WITHOUT ROWID;
		WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 9000)
		INSERT INTO notes SELECT (n * 7919 % 9001) || iif(n % 3, '-doomed', '-kept') || hex(zeroblob(n % 17)) FROM counter`
	if err := db.Write(func(tx *Tx) error { return tx.Exec(fill) }); err != nil {
		t.Fatal(err)
	}
	other, err := sql.Open("sqlite3", path+"?_secure_delete=on")
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	if _, err := other.Exec("DELETE FROM notes WHERE name LIKE '%doomed%'; PRAGMA wal_checkpoint(TRUNCATE)"); err != nil {
		t.Fatal(err)
	}
	hasTraces := func() bool {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return bytes.Contains(file, []byte("doomed"))
	}
	if !hasTraces() {
		t.Fatal("the other program left nothing to clear")
	}

	if err := db.Scrub(); err != nil || hasTraces() {
		t.Errorf("traces remain (%v)", err)
	}
	if scrubRewrites(t, db) {
		t.Error("it was rewritten twice")
	}
}
