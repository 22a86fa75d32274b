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
	return locked(db.path, func() error {
		if !db.snapshotDue() {
			return nil
		}
		draft, began := db.path+draftSuffix, time.Now()
		defer os.Remove(draft)
		err := db.snapshot(ctx, draft)
		if err == nil {
			err = db.vouchFor(ctx, draft)
		}
		if err == nil {
			err = errors.Join(os.Chmod(draft, 0o600), os.Chtimes(draft, began, began), os.Rename(draft, SnapshotOf(db.path)))
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if errors.Is(err, fs.ErrNotExist) { // Scrub took the draft, which held what has been erased since
			return nil
		}
		if err != nil { // each try would fill a disk that is short of room
			db.snapshotFailed = time.Now()
		}
		return err
	})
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
	wal, walErr := os.Stat(db.path + "-wal")
	return err == nil && file.ModTime().After(last.ModTime()) || walErr == nil && wal.Size() > 0 && wal.ModTime().After(last.ModTime())
}

// vouchFor examines a copy, which has its indexes from the original unread.
func (db *DB) vouchFor(ctx context.Context, draft string) error {
	copied, err := connect(draft, "ro", Schema{})
	if err != nil {
		return err
	}
	defer copied.Close()
	var verdict string
	_ = copied.pool.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict) // a failure is no "ok"
	if version, _ := versionOf(copied); verdict == "ok" && version > 0 {
		return nil
	}
	if _, err := os.Stat(draft); err != nil {
		return err
	}
	return fmt.Errorf("%s is damaged; %s", db.path, db.Remedy())
}

// Remedy says what to do about this database once it is damaged.
func (db *DB) Remedy() string {
	const kept = "Mesh has left it as it is; "
	return kept + cmp.Or(backToSnapshot(db.path), db.afresh, "restore it from a backup, or move it away to start afresh")
}

// backToSnapshot is the advice for a database that has a snapshot, and else empty.
func backToSnapshot(path string) string {
	snapshot, err := os.Stat(SnapshotOf(path))
	if err != nil {
		return ""
	}
	return fmt.Sprintf("go back to its snapshot of %s with `mesh restore %s`", snapshot.ModTime().Format("2006-01-02 15:04"), SnapshotOf(path))
}
