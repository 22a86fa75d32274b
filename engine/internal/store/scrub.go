package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mattn/go-sqlite3"

	"mesh/engine/internal/blank"
)

// largestChecked is the size up to which Scrub reads the whole file, which then takes about a tenth of a second.
const largestChecked = 512 << 20

// Scrub removes what deleted text leaves behind in a project's store: its old pages in the WAL, and every snapshot.
// Package blank keeps old copies of rows out of the file. If another program may have put some there, the file is written anew.
func (db *DB) Scrub() error {
	leftoversErr := db.removeLeftovers() // if some remain, the file must still be clean
	clean, err := db.isClean()
	if err != nil || clean {
		return errors.Join(leftoversErr, err)
	}
	if err := db.Rewrite(); err != nil {
		return err
	}
	return db.Write(func(tx *Tx) error { return tx.Exec("UPDATE tallies SET n = FALSE WHERE name = 'rewrite_due'") })
}

// isClean reports whether the file is free of old copies of rows. A large one is taken to be, unless an earlier format wrote it.
func (db *DB) isClean() (clean bool, err error) {
	file, err := os.Stat(db.path)
	if err != nil {
		return false, err
	}
	due, err := Tally(db, "rewrite_due")
	if err != nil || due != 0 {
		return false, err
	}
	if file.Size() > largestChecked {
		return true, nil
	}
	err = withDriver(db.pool, func(connection *sqlite3.SQLiteConn) (err error) {
		clean, err = blank.IsClean(connection)
		return err
	})
	return clean, db.explain(err)
}

// Rewrite is Scrub for any database, whatever wrote it. It takes as long as copying the file.
func (db *DB) Rewrite() error {
	_, err := db.pool.Exec("VACUUM")
	// If that failed, as on a full disk, the copies must still go.
	return errors.Join(db.explain(err), db.removeLeftovers())
}

func (db *DB) removeLeftovers() error {
	return errors.Join(removeCopies(db.path), db.emptyWAL())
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
	ctx := context.Background()
	connection, err := db.pool.Conn(ctx)
	if err != nil {
		return db.explain(err)
	}
	defer connection.Close()
	var busy, frames, copied int
	if err := connection.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &copied); err != nil {
		return db.explain(err)
	}
	// A cached page may have an old copy of a row, and would take it into the next WAL. The checkpoint has every other connection drop its cache.
	if _, err := connection.ExecContext(ctx, "PRAGMA shrink_memory"); err != nil {
		return db.explain(err)
	}
	if busy != 0 {
		return fmt.Errorf("another process is reading %s-wal, which keeps a copy until it is done", db.path)
	}
	return nil
}
