// Package store is Mesh's use of SQLite: opening, migrating, transactions, the
// event log, and the codec that all text and index terms pass.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-sqlite3"
)

// DB is one database, shared with other processes.
type DB struct {
	conn
	pool    *sql.DB
	path    string
	file    fs.FileInfo
	usual   settings
	writing chan struct{} // this process's writers queue here, not in SQLite's sleeping busy handler

	witness witness
	format  int    // the latest that this Mesh knows, once the database has it
	afresh  string // the schema's
	frozen  error  // why it can only be read

	snapshotFailed time.Time

	convertible bool // it may be encrypted or decrypted while it is open
	epoch       int32
	key         Key
}

// Open opens the database at path, creating or migrating it as the schema asks.
func Open(path string, schema Schema) (*DB, error) {
	if _, err := Library(); err != nil {
		return nil, err
	}
	if err := mustBeLocal(path); err != nil {
		return nil, err
	}
	if !Exists(path) {
		if Exists(SnapshotOf(path)) { // a new database would pass for the old one, and its snapshot would replace the last copy
			return nil, fmt.Errorf("%s is missing; %s, or delete that file to start afresh", path, backToSnapshot(path))
		}
		if err := create(path, schema); err != nil {
			return nil, fmt.Errorf("cannot create %s: %w", path, err)
		}
	}
	db, err := openAs(path, "rw", schema)
	if err != nil {
		return openFrozen(path, schema, err)
	}
	return db, nil
}

// mustBeLocal refuses a network file system, where processes share neither WAL's memory nor, reliably, its locks.
func mustBeLocal(path string) error {
	dir := filepath.Dir(path)
	for !Exists(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	if kind := remoteFileSystem(dir); kind != "" {
		return fmt.Errorf("%s is on a network file system (%s), where it would be corrupted: move Mesh's data folder to a local disk, and name it in MESH_HOME", path, kind)
	}
	return nil
}

func openAs(path, mode string, schema Schema) (*DB, error) {
	db, err := connect(path, mode, schema)
	if err != nil {
		return nil, err
	}
	if db.file, err = os.Stat(path); err == nil {
		err = db.upgrade(schema)
	}
	if err == nil && schema.Unwrap != nil {
		err = db.unlock(schema.Unwrap)
	}
	if err != nil {
		return nil, errors.Join(db.explain(err), db.Close())
	}
	db.format = schema.latest()
	return db, nil
}

// OpenEmpty stands in for a database that does not exist, so that reading creates nothing.
func OpenEmpty(schema Schema) (*DB, error) {
	if _, err := Library(); err != nil {
		return nil, err
	}
	db, err := connect("empty", "memory", schema)
	if err != nil {
		return nil, err
	}
	db.pool.SetMaxOpenConns(1) // each connection would get a database of its own
	return db, db.migrate(schema)
}

// Exists reports whether there is anything at path. A file that cannot be examined
// counts, so that a store in trouble is never taken for an empty one.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func connect(path, mode string, schema Schema) (*DB, error) {
	usual := settings{patience, syncAtCommits}
	if schema.Expendable {
		usual.synchronous = syncNever
	}
	dsn := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: fmt.Sprintf(
		"mode=%s&_busy_timeout=%d&_txlock=immediate&_synchronous=%d&_secure_delete=on&_mutex=no&_stmt_cache_size=64",
		mode, usual.wait.Milliseconds(), usual.synchronous)}
	pool, err := sql.Open("sqlite3", dsn.String())
	if err != nil {
		return nil, err
	}
	pool.SetMaxIdleConns(4)
	return &DB{conn: conn{codec: plain{}}, pool: pool, path: path, usual: usual, afresh: schema.Afresh, writing: make(chan struct{}, 1)}, nil
}

// Close closes the database.
func (db *DB) Close() error {
	db.witness.close()
	return db.pool.Close()
}

// Replaced reports whether the file was removed, swapped, converted or upgraded since it was opened.
func (db *DB) Replaced() bool {
	now, err := os.Stat(db.path)
	return err != nil || !os.SameFile(db.file, now) || db.thawed(now) ||
		errors.Is(db.checkEpoch(db.pool), ErrConverted) || errors.Is(db.checkFormat(db.pool), ErrNewer)
}

// Damaged reports whether an error means that a database's file is corrupt.
func Damaged(err error) bool {
	failure, ok := errors.AsType[sqlite3.Error](err)
	return ok && (failure.Code == sqlite3.ErrCorrupt || failure.Code == sqlite3.ErrNotADB)
}

func isBusy(err error) bool {
	failure, ok := errors.AsType[sqlite3.Error](err)
	return ok && failure.Code == sqlite3.ErrBusy
}

// Failed reports whether an error comes from a database, and not from what was asked of it.
func Failed(err error) bool { return errors.As(err, new(sqlite3.Error)) || errors.Is(err, errAltered) }

// SameFile reports whether two databases are one, as under names that differ only in case.
func (db *DB) SameFile(other *DB) bool { return os.SameFile(db.file, other.file) }

type explained struct {
	text  string
	cause error
}

func (e explained) Error() string { return e.text }
func (e explained) Unwrap() error { return e.cause }

// explain adds the file and the way out to SQLite's own errors.
func (db *DB) explain(err error) error {
	failure, ok := errors.AsType[sqlite3.Error](err)
	if !ok || errors.As(err, new(explained)) {
		return err
	}
	if isBusy(err) {
		return fmt.Errorf("%s: %w", db.path, ErrBusy)
	}
	advice := map[sqlite3.ErrNo]string{
		sqlite3.ErrIoErr:    "check that the disk has room and is sound",
		sqlite3.ErrFull:     "free some disk space",
		sqlite3.ErrReadonly: "make it and its folder writable",
		sqlite3.ErrCantOpen: "make it and its folder readable and writable",
	}[failure.Code]
	if Damaged(failure) {
		advice = db.Remedy()
	}
	parts := slices.Compact(strings.Split(err.Error(), "\n")) // the statements of a transaction tend to fail alike
	if advice != "" {
		parts = append(parts, advice)
	}
	return explained{db.path + ": " + strings.Join(parts, "; "), err}
}

// Library is the version of SQLite in this binary, and an error if it lacks FTS5.
func Library() (version string, err error) {
	version, _, _ = sqlite3.Version()
	if !hasFTS5 {
		err = errors.New("this mesh was built without SQLite's FTS5; build it with: go build -tags sqlite_fts5 ./cmd/mesh")
	}
	return version, err
}
