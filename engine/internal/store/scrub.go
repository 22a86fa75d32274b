package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Scrub removes what deleted text leaves behind: its old pages in the WAL, and every snapshot.
// SQLite zeroes a row where it is deleted, but not where it lay before its page was split or merged, so the file is written anew.
func (db *DB) Scrub() error {
	// If this fails, as on a full disk, the copies must still go.
	_, err := db.pool.Exec("VACUUM")
	vacuumErr := db.explain(err)
	if err := removeCopies(db.path); err != nil {
		return errors.Join(vacuumErr, err)
	}
	return errors.Join(vacuumErr, db.emptyWAL())
}

// removeCopies deletes as many as it can of the snapshots of a database, and of the copies from upgrades, restores and backups.
func removeCopies(path string) error {
	// The draft goes first, so that it cannot become the snapshot in between.
	copies := []string{path + draftSuffix, SnapshotOf(path)}
	dir := filepath.Dir(path)
	entries, failures := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(path)+".before-") {
			copies = append(copies, filepath.Join(dir, entry.Name()))
		}
	}
	for _, name := range copies {
		failures = errors.Join(failures, os.RemoveAll(name))
	}
	return failures
}

func (db *DB) emptyWAL() error {
	var busy, frames, copied int
	if err := db.pool.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &copied); err != nil {
		return db.explain(err)
	}
	if busy != 0 {
		return fmt.Errorf("another process is reading %s-wal, which keeps a copy until it is done", db.path)
	}
	return nil
}
