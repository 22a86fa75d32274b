package store

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/mattn/go-sqlite3"
)

// Even a reader of a WAL database has to make its -shm file. Where that cannot be done, in a read-only
// folder or on a full disk, a database that nobody has open is read as a plain file, and is called frozen.

// openFrozen returns cause, the failure of the usual way, unless this way is safe and works.
func openFrozen(path string, schema Schema, cause error) (*DB, error) {
	failure, ok := errors.AsType[sqlite3.Error](cause)
	if !ok || Damaged(failure) || schema.Expendable || inUse(path) || HasRoom(filepath.Dir(path)) {
		return nil, cause
	}
	db, err := openAs(path, "ro&immutable=1", schema)
	if err != nil {
		return nil, cause
	}
	db.frozen = cause
	return db, nil
}

// thawed reports whether a frozen database has been written to, or now could be.
func (db *DB) thawed(now os.FileInfo) bool {
	return db.frozen != nil && (!now.ModTime().Equal(db.file.ModTime()) || inUse(db.path) || HasRoom(filepath.Dir(db.path)))
}

func inUse(path string) bool {
	wal, err := os.Stat(path + "-wal")
	return err == nil && wal.Size() > 0
}

// HasRoom reports whether a folder can take the files that opening a database makes.
func HasRoom(dir string) bool {
	const shmSize = 32 << 10
	probe := filepath.Join(dir, ".probe")
	defer os.Remove(probe)
	return os.WriteFile(probe, make([]byte, shmSize), 0o600) == nil
}
