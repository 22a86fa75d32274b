package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/mattn/go-sqlite3"
)

// snapshot copies the database as it is at one instant, and keeps no writer waiting.
func (db *DB) snapshot(ctx context.Context, path string) error {
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	if _, err := db.pool.ExecContext(ctx, "VACUUM INTO ?", path); err != nil {
		return errors.Join(db.explain(err), os.Remove(path))
	}
	return nil
}

// withScratch lends work a file name beside a database, where Scrub finds whatever a crash leaves.
func withScratch(path string, work func(scratch string) error) error {
	dir := path + ".before-copy-" + NewID()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return errors.Join(work(filepath.Join(dir, "backup")), os.RemoveAll(dir))
}

// Backup writes a consistent copy of the database.
func (db *DB) Backup(to io.Writer) error {
	return withScratch(db.path, func(scratch string) error {
		if err := db.snapshot(context.Background(), scratch); err != nil {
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
	return createFrom(path, schema, func(draft string) error { return db.snapshot(context.Background(), draft) })
}

// ErrNotBackup means that a file is not a whole copy of a project's store.
var ErrNotBackup = errors.New("it is cut short, damaged, or not from `mesh backup`")

// Restore makes the database at path what a backup holds, and returns where it kept what was there, if anything was.
// It goes through SQLite, in one transaction, so processes that have the store open take no harm.
// prepare, if not nil, may change the copy of a project's backup first.
func Restore(path string, schema Schema, backup io.Reader, prepare func(*DB) error) (kept string, err error) {
	err = withScratch(path, func(scratch string) error {
		staged, err := stage(scratch, schema, backup, prepare)
		if err != nil {
			return err
		}
		defer staged.Close()
		if Exists(path) {
			kept = path + ".before-restore-" + time.Now().UTC().Format("20060102-150405.000")
			if file, err := os.Stat(path); err != nil || file.Size() > 0 { // an emptied file is not in WAL mode, so it cannot be read while locked
				if err := overwrite(path, staged, kept); !Damaged(err) {
					return err
				}
			}
			if err := setAside(path, kept); err != nil {
				return err
			}
		}
		if err := create(path, schema); err != nil {
			return err
		}
		return overwrite(path, staged, "")
	})
	return kept, err
}

// stage checks a backup, and makes it a new replica in a new epoch, so that every process drops its caches.
func stage(scratch string, schema Schema, backup io.Reader, prepare func(*DB) error) (*DB, error) {
	file, err := os.OpenFile(scratch, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	size, err := io.Copy(file, backup)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	db, err := connect(scratch, "rw", schema)
	if err != nil {
		return nil, err
	}
	verdict, _ := Value[string](db, "PRAGMA integrity_check(1)")
	replica, _ := Value[string](db, "SELECT id FROM replica")
	whole, _ := Value[int64](db, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size") // SQLite pads a last page that is short
	if err := db.Close(); err != nil || verdict != "ok" || schema.isProject() && replica == "" || size < whole {
		return nil, ErrNotBackup
	}
	if db, err = Open(scratch, schema); err != nil || !schema.isProject() {
		return db, err
	}
	if prepare != nil {
		if err := prepare(db); err != nil {
			return nil, errors.Join(err, db.Close())
		}
	}
	_, err = db.pool.Exec(fmt.Sprintf("UPDATE replica SET id = '%s'; %s = %d", NewID(), epochPragma, 1+rand.Int32N(math.MaxInt32)))
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// overwrite takes the snapshot while it holds the write lock, so that no write is in neither file.
func overwrite(path string, staged *DB, kept string) error {
	live, err := connect(path, "rw", Schema{})
	if err != nil {
		return err
	}
	defer live.Close()
	return live.explain(withDriver(live.pool, func(to *sqlite3.SQLiteConn) error {
		return withDriver(staged.pool, func(from *sqlite3.SQLiteConn) error {
			copying, err := to.Backup("main", from, "main")
			if err != nil {
				return err
			}
			defer copying.Close() // unless it is done, this rolls back
			if err := lockFor(copying); err != nil {
				return err
			}
			if kept != "" {
				if err := errors.Join(live.snapshot(context.Background(), kept), staged.countOnFrom(live)); err != nil {
					return err
				}
			}
			done, err := copying.Step(-1)
			if err == nil && !done {
				err = ErrBusy
			}
			return err
		})
	}))
}

// lockFor copies no pages, which takes the lock. The driver hides a failure to get it, except that the pages go uncounted.
func lockFor(copying *sqlite3.SQLiteBackup) error {
	_, err := copying.Step(0)
	if err == nil && copying.PageCount() == 0 {
		return ErrBusy
	}
	return err
}

// countOnFrom keeps short names such as task-3, which commits may cite, from being given out again.
func (db *DB) countOnFrom(old *DB) error {
	for _, kind := range []string{"task", "goal"} {
		given, _ := Tally(old, kind) // an emptied file has none, nor has the registry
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

// setAside moves a database that SQLite cannot read.
func setAside(path, kept string) error {
	for _, suffix := range []string{"-wal", ""} {
		if err := os.Rename(path+suffix, kept+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
