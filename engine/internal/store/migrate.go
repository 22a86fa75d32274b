package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// Schema holds SQL files named schema/<version>_<topic>.sql. Versions count from 1,
// and the files of one version run in the order of their names.
type Schema struct {
	Files fs.FS
	// Expendable data is never worth waiting for the disk. A power cut may damage its file.
	Expendable bool
	// Afresh says how to go on from damage when there is no snapshot, if not from a backup.
	Afresh string
	// Unwrap gives the data key of an encrypted store. Without it, a store is never encrypted.
	Unwrap func(wrapped string) ([]byte, error)
}

//go:embed schema
var projectFiles embed.FS

// Project is the schema of a project's store. To open an encrypted one, replace its Unwrap.
func Project() Schema {
	return Schema{Files: projectFiles, Unwrap: func(string) ([]byte, error) { return nil, errors.New("the store is encrypted, and no key was given") }}
}

func (s Schema) isProject() bool { return s.Unwrap != nil }

func (s Schema) steps(version int) []string {
	names, _ := fs.Glob(s.Files, fmt.Sprintf("schema/%d_*.sql", version)) // the pattern is valid
	return names
}

func (s Schema) latest() int {
	version := 0
	for len(s.steps(version+1)) > 0 {
		version++
	}
	return version
}

// create builds a new database aside and renames it into place, so that no other
// process ever meets one that lacks its tables or is still switching to WAL.
func create(path string, schema Schema) error {
	return createFrom(path, schema, func(draft string) error { return os.WriteFile(draft, nil, 0o600) })
}

func createFrom(path string, schema Schema, begin func(draft string) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return locked(path, func() error {
		if Exists(path) {
			return nil
		}
		draft := path + ".new"
		for _, leftover := range []string{draft, draft + "-journal", draft + "-wal", draft + "-shm", path + "-wal", path + "-shm"} {
			if err := os.RemoveAll(leftover); err != nil {
				return err
			}
		}
		if err := begin(draft); err != nil {
			return err
		}
		db, err := connect(draft, "rw", schema)
		if err != nil {
			return err
		}
		if err = db.migrate(schema); err == nil {
			_, err = db.pool.Exec("PRAGMA journal_mode = WAL")
		}
		if err := errors.Join(err, db.Close()); err != nil {
			return err
		}
		return os.Rename(draft, path)
	})
}

func locked(path string, work func() error) error {
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	return errors.Join(work(), lock.Unlock())
}

func versionOf(r Reader) (int, error) { return Value[int](r, "PRAGMA user_version") }

// ErrNewer means that a database has a format that this Mesh does not know.
var ErrNewer = errors.New("written by a newer Mesh")

func (db *DB) newer(version, latest int) error {
	return fmt.Errorf("%s was %w (format %d, and this one reads up to %d): upgrade mesh, and restart what is still running the old one", db.path, ErrNewer, version, latest)
}

// checkFormat notices that another process has migrated the database since it was opened.
func (db *DB) checkFormat(q rowQuerier) error {
	if db.format == 0 {
		return nil
	}
	var version int
	err := q.QueryRowContext(context.Background(), "PRAGMA user_version").Scan(&version)
	if err == nil && version > db.format {
		return db.newer(version, db.format)
	}
	return err
}

// upgrade brings an existing database to the latest version, keeping a snapshot of the old one.
func (db *DB) upgrade(schema Schema) error {
	latest := schema.latest()
	version, err := versionOf(db)
	switch {
	case err != nil || version == latest:
		return err
	case version > latest:
		return db.newer(version, latest)
	case version == 0:
		return fmt.Errorf("%s is empty or is not Mesh's; %s", db.path, db.Remedy())
	}
	return locked(db.path, func() error {
		if version, err = versionOf(db); err != nil || version >= latest {
			return err
		}
		if err := db.snapshot(context.Background(), fmt.Sprintf("%s%s%d", db.path, snapshotInfix, version)); err != nil {
			return err
		}
		return db.migrate(schema)
	})
}

func (db *DB) migrate(schema Schema) error {
	return db.Write(func(tx *Tx) error {
		version, err := versionOf(tx)
		if err != nil {
			return err
		}
		latest := schema.latest()
		for version++; version <= latest; version++ {
			for _, name := range schema.steps(version) {
				script, err := fs.ReadFile(schema.Files, name)
				if err == nil {
					err = tx.Exec(string(script))
				}
				if err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
			}
		}
		return tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", latest))
	})
}

const snapshotInfix = ".before-upgrade-"

// Scrub removes what deleted text leaves behind: its old pages in the WAL, and every snapshot.
// SQLite zeroes a row where it is deleted, but not where it lay before its page was split or merged, so the file is written anew.
func (db *DB) Scrub() error {
	_, err := db.pool.Exec("VACUUM")
	return errors.Join(db.explain(err), db.dropCopies())
}

func (db *DB) dropCopies() error {
	entries, err := os.ReadDir(filepath.Dir(db.path))
	// By name and in this order, so that a draft cannot become the snapshot in between.
	err = errors.Join(err, os.RemoveAll(db.path+draftSuffix), os.RemoveAll(SnapshotOf(db.path)))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(db.path)+".before-") { // an upgrade, a restore or a copy
			err = errors.Join(err, os.RemoveAll(filepath.Join(filepath.Dir(db.path), entry.Name())))
		}
	}
	if err != nil {
		return err
	}
	var busy, frames, copied int
	if err := db.pool.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &copied); err != nil {
		return db.explain(err)
	}
	if busy != 0 {
		return fmt.Errorf("another process is reading %s-wal, which keeps a copy until it is done", db.path)
	}
	return nil
}
