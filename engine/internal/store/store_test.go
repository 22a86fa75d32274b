package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"mesh/engine/guard"
)

const (
	notesTable = "CREATE TABLE notes (body BLOB NOT NULL) STRICT; INSERT INTO notes VALUES (x'01')"
	pinColumn  = "ALTER TABLE notes ADD pinned INTEGER NOT NULL DEFAULT 7"
)

func schemaOf(versions ...string) Schema {
	files := fstest.MapFS{}
	for i, script := range versions {
		files[fmt.Sprintf("schema/%d_notes.sql", i+1)] = &fstest.MapFile{Data: []byte(script)}
	}
	return Schema{Files: files}
}

func open(t *testing.T, path string, schema Schema) *DB {
	t.Helper()
	db, err := Open(path, schema)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func wantValue(t *testing.T, r Reader, query string, want int) {
	t.Helper()
	if got, err := Value[int](r, query); err != nil || got != want {
		t.Errorf("%s gave %d and %v, want %d", query, got, err, want)
	}
}

func TestMigrationKeepsASnapshotUntilScrubbed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd name?#%", "mesh.db")
	open(t, path, schemaOf(notesTable))
	db := open(t, path, schemaOf(notesTable, pinColumn))
	wantValue(t, db, "SELECT pinned FROM notes", 7)

	snapshot := path + upgradeInfix + "1"
	wantValue(t, open(t, snapshot, schemaOf(notesTable)), "SELECT count(*) FROM notes, pragma_table_info('notes')", 1)
	if err := db.Rewrite(); err != nil || Exists(snapshot) {
		t.Errorf("the snapshot outlived a scrub (%v)", err)
	}
	if _, err := Open(path, schemaOf(notesTable)); err == nil || !strings.Contains(err.Error(), "upgrade mesh") {
		t.Errorf("an older Mesh got %v", err)
	}
}

func TestFailedMigrationChangesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mesh.db")
	db := open(t, path, schemaOf(notesTable))
	if _, err := Open(path, schemaOf(notesTable, "DELETE FROM notes", "NOT SQL")); err == nil {
		t.Fatal("a broken migration succeeded")
	}
	wantValue(t, db, "SELECT count(*) FROM notes", 1)
	wantValue(t, open(t, path, schemaOf(notesTable, pinColumn)), "PRAGMA user_version", 2)
}

func TestForeignFileIsLeftAlone(t *testing.T) {
	for _, content := range []string{"", strings.Repeat("not a database", 99)} {
		path := filepath.Join(t.TempDir(), "mesh.db")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(path, Project()); err == nil || !strings.Contains(err.Error(), "restore it from a backup") {
			t.Errorf("%.20q gave %v", content, err)
		}
		if after, err := os.ReadFile(path); err != nil || string(after) != content {
			t.Errorf("%.20q was changed (%v)", content, err)
		}
	}
}

func TestTextColumnsTakeOnlyGuardedText(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "mesh.db"), Project())
	insert := func(title any) error {
		return db.Write(func(tx *Tx) error {
			return tx.Exec("INSERT INTO items (id, kind, short, title, author, created_at) VALUES ('a', 'task', 1, ?, 'user', 0)", title)
		})
	}
	if err := insert("plain"); err == nil || !strings.Contains(err.Error(), "BLOB") {
		t.Errorf("a plain string gave %v", err)
	}
	if err := insert(guard.Bounded("guarded", 10)); err != nil {
		t.Error(err)
	}
	// SQLite checks types only in a STRICT table.
	wantValue(t, db, "SELECT count(*) FROM pragma_table_list WHERE type = 'table' AND NOT strict AND name NOT LIKE 'sqlite%'", 0)
}

func TestReadsGoOnBesideAWriter(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mesh.db")
	writer, other := open(t, path, schemaOf(notesTable)), open(t, path, schemaOf(notesTable))
	undo := errors.New("undo")
	err := writer.Write(func(tx *Tx) error {
		if err := tx.Exec("DELETE FROM notes"); err != nil {
			return err
		}
		wantValue(t, other, "SELECT count(*) FROM notes", 1)
		for _, db := range []*DB{writer, other} {
			if err := db.WriteWithin(10*time.Millisecond, func(*Tx) error { return nil }); !errors.Is(err, ErrBusy) {
				t.Errorf("a second writer got %v", err)
			}
		}
		return undo
	})
	if !errors.Is(err, undo) {
		t.Fatal(err)
	}
	wantValue(t, writer, "SELECT count(*) FROM notes", 1)
}

func TestAConnectionThatNeverWroteSyncsFully(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "mesh.db"), schemaOf(notesTable))
	db.pool.SetMaxIdleConns(0)
	wantValue(t, db, "PRAGMA fullfsync", 1)
}

func TestOnlyAnUnsyncedWriteSkipsTheDisk(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "mesh.db"), schemaOf(notesTable))
	db.pool.SetMaxOpenConns(1)
	at := func(level int) func(*Tx) error {
		return func(tx *Tx) error {
			wantValue(t, tx, "PRAGMA synchronous", level)
			return nil
		}
	}
	if err := errors.Join(db.WriteUnsynced(time.Second, at(syncAtCheckpoints)), db.Write(at(syncAtCommits)), db.WriteUnsynced(0, at(syncAtCheckpoints))); err != nil {
		t.Fatal(err)
	}
	wantValue(t, db, "PRAGMA synchronous", syncAtCommits)
	wantValue(t, db, "PRAGMA busy_timeout", int(writeTimeout.Milliseconds()))
}

func TestAWriterOutwaitsManyAttempts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mesh.db")
	first, second := open(t, path, schemaOf(notesTable)), open(t, path, schemaOf(notesTable))
	waited := make(chan error)
	err := first.Write(func(*Tx) error {
		go func() { waited <- second.Write(func(tx *Tx) error { return tx.Exec("DELETE FROM notes") }) }()
		time.Sleep(50 * attemptWait)
		return nil
	})
	if err := errors.Join(err, <-waited); err != nil {
		t.Fatal(err)
	}
	wantValue(t, first, "SELECT count(*) FROM notes", 0)
}

func TestStatementsThatFailAlikeAreReportedOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mesh.db")
	err := open(t, path, schemaOf(notesTable)).Write(func(tx *Tx) error {
		return errors.Join(tx.Exec("DELETE FROM lost"), tx.Exec("SELECT * FROM lost"), errors.New("nothing was moved"))
	})
	if !Failed(err) || err.Error() != path+": no such table: lost; nothing was moved" {
		t.Errorf("got %v", err)
	}
}

func TestASnapshotThatIsCalledOffLeavesNothingAndIsStillDue(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "mesh.db"), schemaOf(notesTable))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := db.KeepSnapshot(ctx); !errors.Is(err, context.Canceled) || Exists(SnapshotOf(db.path)) || Exists(db.path+draftSuffix) {
		t.Fatalf("got %v, or a file was left", err)
	}
	if err := db.KeepSnapshot(t.Context()); err != nil || !Exists(SnapshotOf(db.path)) {
		t.Errorf("the next one gave %v, or no file", err)
	}
}
