package store

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// create builds a new database aside and renames it into place, so that no other
// process ever meets one that lacks its tables or is still switching to WAL.
func create(path string, schema Schema) error {
	return createFrom(path, schema, func(draft string) error { return os.WriteFile(draft, nil, 0o600) })
}

// createFrom is create for a database that starts as the file that writeDraft makes.
func createFrom(path string, schema Schema, writeDraft func(draft string) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return withFileLock(path, func() error {
		if Exists(path) {
			return nil
		}
		draft := path + ".new"
		leftovers := []string{draft, draft + "-journal", draft + "-wal", draft + "-shm", path + "-wal", path + "-shm"}
		for _, leftover := range leftovers {
			if err := os.RemoveAll(leftover); err != nil {
				return err
			}
		}
		if err := writeDraft(draft); err != nil {
			return err
		}
		if err := finishDraft(draft, schema); err != nil {
			return err
		}
		return os.Rename(draft, path)
	})
}

// finishDraft gives a new database its tables, and switches it to WAL.
func finishDraft(draft string, schema Schema) error {
	db := connect(draft, "rw", schema)
	if err := db.migrate(schema); err != nil {
		return errors.Join(err, db.Close())
	}
	_, err := db.pool.Exec("PRAGMA journal_mode = WAL")
	return errors.Join(err, db.Close())
}

// withFileLock runs work while it holds the lock file of the database at path.
func withFileLock(path string, work func() error) error {
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	err := work()
	return errors.Join(err, lock.Unlock())
}
