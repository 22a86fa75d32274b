package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
)

func versionOf(r Reader) (int, error) { return Value[int](r, "PRAGMA user_version") }

// ErrNewer means that a database has a format that this Mesh does not know.
var ErrNewer = errors.New("written by a newer Mesh")

func (db *DB) newerError(version, latest int) error {
	return fmt.Errorf("%s was %w (format %d, and this one reads up to %d): upgrade mesh, and restart what is still running the old one",
		db.path, ErrNewer, version, latest)
}

// checkFormat notices that another process has migrated the database since it was opened.
func (db *DB) checkFormat(q rowQuerier) error {
	if db.format == 0 {
		return nil
	}
	var version int
	if err := q.QueryRowContext(context.Background(), "PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > db.format {
		return db.newerError(version, db.format)
	}
	return nil
}

// upgradeInfix is in the name of the copy that an upgrade keeps, before the old version's number.
const upgradeInfix = ".before-upgrade-"

// upgrade brings an existing database to the latest version, keeping a copy of the old one.
func (db *DB) upgrade(schema Schema) error {
	latest := schema.latest()
	version, err := versionOf(db)
	if err != nil {
		return err
	}
	switch {
	case version == latest:
		return nil
	case version > latest:
		return db.newerError(version, latest)
	case version == 0:
		return fmt.Errorf("%s is empty or is not Mesh's; %s", db.path, db.Remedy())
	}

	return withFileLock(db.path, func() error {
		version, err := versionOf(db)
		if err != nil {
			return err
		}
		if version >= latest { // another process got there first
			return nil
		}
		if err := db.copyTo(context.Background(), db.path+upgradeInfix+strconv.Itoa(version)); err != nil {
			return err
		}
		return db.migrate(schema)
	})
}

// migrate runs, in one transaction, the schema's files for every version that the database lacks.
func (db *DB) migrate(schema Schema) error {
	return db.Write(func(tx *Tx) error {
		current, err := versionOf(tx)
		if err != nil {
			return err
		}
		latest := schema.latest()
		for version := current + 1; version <= latest; version++ {
			for _, name := range schema.steps(version) {
				if err := tx.execFile(schema.Files, name); err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
			}
		}
		return tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", latest))
	})
}

func (tx *Tx) execFile(files fs.FS, name string) error {
	script, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	return tx.Exec(string(script))
}
