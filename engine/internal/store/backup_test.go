package store

import (
	"bytes"
	"errors"
	"path/filepath"
	"testing"
)

func TestBackupAndRestoreBesideAWriter(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mesh.db")
	inspect := func(path string) (rows int, replica string) {
		var counted int
		db, err := Open(path, Project())
		if err == nil {
			err = errors.Join(Each(db, func(row Row) error { return row.Scan(&counted, &rows, &replica) },
				"SELECT (SELECT n FROM tallies WHERE name = 'unindexed'), (SELECT count(*) FROM unembedded), id FROM replica"), db.Close())
		}
		if err != nil || counted != rows {
			t.Fatalf("%s has %d rows, counts %d: %v", path, rows, counted, err)
		}
		return rows, replica
	}
	db, err := Open(path, Project())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	started, acknowledged := make(chan struct{}), make(chan int)
	go func() { // until the restore makes it open the store again
		writes := 0
		for writes < 2000 && db.Write(func(tx *Tx) error {
			return tx.Exec("INSERT INTO unembedded VALUES (NULL); UPDATE tallies SET n = n + 1 WHERE name = 'unindexed'")
		}) == nil {
			if writes++; writes == 1 {
				close(started)
			}
		}
		acknowledged <- writes
	}()
	<-started
	var backup bytes.Buffer
	if err := db.Backup(&backup); err != nil {
		t.Fatal(err)
	}
	if _, err := Restore(path, Project(), bytes.NewReader(backup.Bytes()[:backup.Len()-100]), nil); !errors.Is(err, ErrNotBackup) {
		t.Fatalf("a backup that is cut short gave %v", err)
	}
	kept, err := Restore(path, Project(), &backup, nil)
	if err != nil {
		t.Fatal(err)
	}
	writes := <-acknowledged
	keptRows, before := inspect(kept)
	if rows, after := inspect(path); keptRows != writes || rows == 0 || after == before {
		t.Errorf("of %d writes the snapshot has %d and the store %d; the replica went from %s to %s", writes, keptRows, rows, before, after)
	}
}
