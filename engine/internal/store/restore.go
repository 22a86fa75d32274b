package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/mattn/go-sqlite3"
)

// ErrNotBackup means that a file is not a whole copy of a project's store.
var ErrNotBackup = errors.New("it is cut short, damaged, or not from `mesh backup`")

// Restore replaces the database at path with a backup. If there was a database, it returns where that was kept.
// It goes through SQLite, in one transaction, so processes that have the store open take no harm.
// prepare, if not nil, may change the copy of a project's backup first.
func Restore(path string, schema Schema, backup io.Reader, prepare func(*DB) error) (kept string, err error) {
	err = withScratch(path, func(scratch string) error {
		restored, err := openBackup(scratch, schema, backup, prepare)
		if err != nil {
			return err
		}
		defer restored.Close()
		if Exists(path) {
			kept = path + ".before-restore-" + time.Now().UTC().Format("20060102-150405.000")
		}
		return replace(path, schema, restored, kept)
	})
	return kept, err
}

// openBackup saves a backup as the file scratch, checks it and opens it.
func openBackup(scratch string, schema Schema, backup io.Reader, prepare func(*DB) error) (*DB, error) {
	size, err := saveAs(scratch, backup)
	if err != nil {
		return nil, err
	}
	if err := checkBackup(scratch, size, schema); err != nil {
		return nil, err
	}
	db, err := Open(scratch, schema)
	if err != nil {
		return nil, err
	}
	if !schema.isProject() {
		return db, nil
	}

	if prepare != nil {
		if err := prepare(db); err != nil {
			return nil, errors.Join(err, db.Close())
		}
	}
	// It becomes a new replica in a new epoch, so that every process drops its caches.
	_, err = db.pool.Exec(fmt.Sprintf("UPDATE replica SET id = '%s'; %s", NewID(), newEpochSQL()))
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func saveAs(path string, content io.Reader) (size int64, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	size, err = io.Copy(file, content)
	return size, errors.Join(err, file.Close())
}

func checkBackup(path string, size int64, schema Schema) error {
	db := connect(path, "rw", schema)
	whole := db.isWholeBackup(size, schema)
	if err := db.Close(); err != nil || !whole {
		return ErrNotBackup
	}
	return nil
}

func (db *DB) isWholeBackup(size int64, schema Schema) bool {
	if !db.isSound(context.Background()) {
		return false
	}
	// The integrity check misses a last page that is cut short, because SQLite pads it.
	fullSize, err := Value[int64](db, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
	if err != nil || size < fullSize {
		return false
	}
	if !schema.isProject() {
		return true
	}
	replica, err := Value[string](db, "SELECT id FROM replica")
	return err == nil && replica != ""
}

// replace puts restored in place of the database at path, which it saves as kept. kept is empty if there is none.
func replace(path string, schema Schema, restored *DB, kept string) error {
	if kept != "" {
		// An emptied file is not in WAL mode, so it cannot be read while it is locked.
		if !isEmptyFile(path) {
			err := overwrite(path, restored, kept)
			if !Damaged(err) {
				return err
			}
		}
		if err := moveAside(path, kept); err != nil {
			return err
		}
	}
	if err := create(path, schema); err != nil {
		return err
	}
	return overwrite(path, restored, "")
}

func isEmptyFile(path string) bool {
	file, err := os.Stat(path)
	return err == nil && file.Size() == 0
}

// overwrite copies restored over the database at path. Unless kept is empty, it first saves the old one there.
func overwrite(path string, restored *DB, kept string) error {
	live := connect(path, "rw", Schema{})
	defer live.Close()

	// This runs under the write lock, so that no write can fall between the two files.
	keepOld := func() error {
		if kept == "" {
			return nil
		}
		if err := live.copyTo(context.Background(), kept); err != nil {
			return err
		}
		return restored.continueNumbering(live)
	}
	err := withDriver(live.pool, func(to *sqlite3.SQLiteConn) error {
		return withDriver(restored.pool, func(from *sqlite3.SQLiteConn) error {
			return copyPages(to, from, keepOld)
		})
	})
	return live.explain(err)
}

// copyPages takes the write lock of to, runs onceLocked, and then replaces all of to's pages.
func copyPages(to, from *sqlite3.SQLiteConn, onceLocked func() error) error {
	backup, err := to.Backup("main", from, "main")
	if err != nil {
		return err
	}
	defer backup.Close() // unless it is done, this rolls back

	// Copying no pages takes the lock. The driver hides a failure to get it, but the pages are then not counted.
	if _, err := backup.Step(0); err != nil {
		return err
	}
	if backup.PageCount() == 0 {
		return ErrBusy
	}
	if err := onceLocked(); err != nil {
		return err
	}

	const allPages = -1
	done, err := backup.Step(allPages)
	if err != nil {
		return err
	}
	if !done {
		return ErrBusy
	}
	return nil
}

// continueNumbering keeps short names such as task-3, which commits may cite, from being given out again.
func (db *DB) continueNumbering(old *DB) error {
	for _, kind := range []string{"task", "goal"} {
		given, _ := Tally(old, kind) // an emptied file has no tallies, nor has the registry
		if given == 0 {
			continue
		}
		if _, err := db.pool.Exec("UPDATE tallies SET n = max(n, ?) WHERE name = ?", given, kind); err != nil {
			return err
		}
	}
	return nil
}

func withDriver(pool *sql.DB, work func(*sqlite3.SQLiteConn) error) error {
	connection, err := pool.Conn(context.Background())
	if err != nil {
		return err
	}
	defer connection.Close()
	return connection.Raw(func(driver any) error { return work(driver.(*sqlite3.SQLiteConn)) })
}

// moveAside renames a database that SQLite cannot read.
func moveAside(path, kept string) error {
	for _, suffix := range []string{"-wal", ""} {
		err := os.Rename(path+suffix, kept+suffix)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
