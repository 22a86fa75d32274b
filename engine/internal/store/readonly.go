package store

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/mattn/go-sqlite3"
)

// Even a reader of a WAL database has to make its -shm file. Where that cannot be done, in a read-only
// folder or on a full disk, a database that nobody has open is read as an immutable file.

// openReadOnly is the fallback for a database that failed to open with cause. It returns cause unless this way is safe and works.
func openReadOnly(path string, schema Schema, cause error) (*DB, error) {
	failure, ok := errors.AsType[sqlite3.Error](cause)
	if !ok || Damaged(failure) || schema.Expendable || isWritable(path) {
		return nil, cause
	}
	db, err := openAs(path, "ro&immutable=1", schema)
	if err != nil {
		return nil, cause
	}
	db.readOnly = cause
	return db, nil
}

// noLongerReadOnly reports whether a database that was opened only for reading has been written to, or now could be.
func (db *DB) noLongerReadOnly(now os.FileInfo) bool {
	if db.readOnly == nil { // where its -shm file was there already, SQLite opened it for reading without a word
		return db.wasProtected && mayWrite(db.path)
	}
	return !now.ModTime().Equal(db.file.ModTime()) || isWritable(db.path)
}

// isWritable reports whether some process is writing to the database, or could start to.
func isWritable(path string) bool { return inUse(path) || HasRoom(filepath.Dir(path)) }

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
