package store

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// copyTo writes a copy of the database as it is at one instant. It keeps no writer waiting.
func (db *DB) copyTo(ctx context.Context, path string) error {
	// SQLite fills an empty file as it finds it, so the copy is private from the start.
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	if _, err := db.pool.ExecContext(ctx, "VACUUM INTO ?", path); err != nil {
		return errors.Join(db.explain(err), os.Remove(path))
	}
	return nil
}

// withScratch gives work the name of a temporary file. It is beside the database, so that Scrub finds what a crash leaves.
func withScratch(path string, work func(scratch string) error) error {
	dir := path + ".before-copy-" + NewID()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	err := work(filepath.Join(dir, "backup"))
	return errors.Join(err, os.RemoveAll(dir))
}

// Backup writes a consistent copy of the database.
func (db *DB) Backup(to io.Writer) error {
	return withScratch(db.path, func(scratch string) error {
		if err := db.copyTo(context.Background(), scratch); err != nil {
			return err
		}
		file, err := os.Open(scratch)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(to, file)
		return err
	})
}

// Clone starts a database at path as a copy of this one, unless there is one already.
func (db *DB) Clone(path string, schema Schema) error {
	return createFrom(path, schema, func(draft string) error { return db.copyTo(context.Background(), draft) })
}
