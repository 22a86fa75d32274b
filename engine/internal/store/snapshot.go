package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

const (
	snapshotSuffix = ".before-fault"
	draftSuffix    = snapshotSuffix + ".new"
	snapshotEvery  = time.Hour
)

// SnapshotOf is where KeepSnapshot puts its copy of the database at path.
func SnapshotOf(path string) string { return path + snapshotSuffix }

// WasMade reports whether there is a database at path, or the snapshot of one that has gone missing.
func WasMade(path string) bool { return Exists(path) || Exists(SnapshotOf(path)) }

// KeepSnapshot renews the copy that is offered if the database is ever damaged, once that
// is an hour old and something has changed. A copy that is not sound never replaces it.
// It is for one goroutine at a time.
func (db *DB) KeepSnapshot(ctx context.Context) error {
	if time.Since(db.snapshotFailed) < snapshotEvery || !db.snapshotDue() {
		return nil
	}
	return withFileLock(db.path, func() error {
		if !db.snapshotDue() { // another process got there first
			return nil
		}
		err := db.writeSnapshot(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if errors.Is(err, fs.ErrNotExist) { // Scrub removed the draft, which held text that has since been erased
			return nil
		}
		if err != nil { // the next try is put off, since each would fill a disk that is short of room
			db.snapshotFailed = time.Now()
		}
		return err
	})
}

func (db *DB) writeSnapshot(ctx context.Context) error {
	began := time.Now()
	draft := db.path + draftSuffix
	defer os.Remove(draft)
	if err := db.copyTo(ctx, draft); err != nil {
		return err
	}
	if err := db.checkCopy(ctx, draft); err != nil {
		return err
	}
	if err := os.Chmod(draft, 0o600); err != nil {
		return err
	}
	// The snapshot is dated from its start, so that a write made while it was taken counts as newer.
	if err := os.Chtimes(draft, began, began); err != nil {
		return err
	}
	return os.Rename(draft, SnapshotOf(db.path))
}

func (db *DB) snapshotDue() bool {
	last, err := os.Stat(SnapshotOf(db.path))
	if err != nil {
		return true
	}
	if age := time.Since(last.ModTime()); age < snapshotEvery {
		return age < 0 // the clock was set back
	}
	file, err := os.Stat(db.path)
	if err == nil && file.ModTime().After(last.ModTime()) {
		return true
	}
	wal, err := os.Stat(db.path + "-wal")
	return err == nil && wal.Size() > 0 && wal.ModTime().After(last.ModTime())
}

// checkCopy looks for damage in a copy. Making one does not find all damage, because SQLite copies indexes without checking them.
func (db *DB) checkCopy(ctx context.Context, draft string) error {
	copied := connect(draft, "ro", Schema{})
	defer copied.Close()
	version, err := versionOf(copied)
	if err == nil && version > 0 && copied.isSound(ctx) {
		return nil
	}
	if _, err := os.Stat(draft); err != nil {
		return err
	}
	return fmt.Errorf("%s is damaged; %s", db.path, db.Remedy())
}

// isSound reports whether the database passes SQLite's integrity check.
func (db *DB) isSound(ctx context.Context) bool {
	var verdict string
	err := db.pool.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict)
	return err == nil && verdict == "ok"
}

// Remedy says what to do about this database once it is damaged.
func (db *DB) Remedy() string {
	const kept = "Mesh has left it as it is; "
	return kept + cmp.Or(snapshotAdvice(db.path), db.afresh, "restore it from a backup, or move it away to start afresh")
}

// snapshotAdvice says how to go back to a database's snapshot. It is empty if there is none.
func snapshotAdvice(path string) string {
	snapshot, err := os.Stat(SnapshotOf(path))
	if err != nil {
		return ""
	}
	return fmt.Sprintf("go back to its snapshot of %s with `mesh restore %s`", snapshot.ModTime().Format("2006-01-02 15:04"), SnapshotOf(path))
}
