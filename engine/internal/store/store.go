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
	"strings"
	"time"

	"github.com/mattn/go-sqlite3"

	"mesh/engine/internal/blank"
)

// DB is one database, shared with other processes.
type DB struct {
	sealer
	pool    *sql.DB
	path    string
	file    fs.FileInfo   // as it was when it was opened
	usual   settings      // what a connection goes back to after a write
	writing chan struct{} // this process's writers queue here, not in SQLite's sleeping busy handler

	commits        commitCounter
	format         int    // the version that the database was brought to, which is the latest that this Mesh knows
	afresh         string // from Schema.Afresh
	readOnly       error  // why it can only be read, if so
	wasProtected   bool   // the file could not be written when it was opened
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
	if err := checkLocal(path); err != nil {
		return nil, err
	}
	if !Exists(path) {
		// A new database would pass for the old one, and its snapshot would replace the last copy.
		if Exists(SnapshotOf(path)) {
			return nil, fmt.Errorf("%s is missing; %s, or delete that file to start afresh", path, snapshotAdvice(path))
		}
		if err := create(path, schema); err != nil {
			return nil, fmt.Errorf("cannot create %s: %w", path, err)
		}
	}
	db, err := openAs(path, "rw", schema)
	if err != nil {
		return openReadOnly(path, schema, err)
	}
	return db, nil
}

// checkLocal refuses a network file system, where processes share neither WAL's memory nor, reliably, its locks.
func checkLocal(path string) error {
	dir := filepath.Dir(path)
	for !Exists(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	if kind := remoteFileSystem(dir); kind != "" {
		return fmt.Errorf("%s is on a network file system (%s), where it would be corrupted: "+
			"move Mesh's data folder to a local disk, and name it in MESH_HOME", path, kind)
	}
	return nil
}

func openAs(path, mode string, schema Schema) (*DB, error) {
	db := connect(path, mode, schema)
	if err := db.prepare(schema); err != nil {
		return nil, errors.Join(db.explain(err), db.Close())
	}
	return db, nil
}

// prepare upgrades a database that was just connected to, and finds its key.
func (db *DB) prepare(schema Schema) error {
	file, err := os.Stat(db.path)
	if err != nil {
		return err
	}
	db.file = file
	db.wasProtected = !mayWrite(db.path)
	if err := db.upgrade(schema); err != nil {
		return err
	}
	db.format = schema.latest()
	if schema.Unwrap == nil {
		return nil
	}
	return db.unlock(schema.Unwrap)
}

// OpenEmpty stands in for a database that does not exist, so that reading creates nothing.
func OpenEmpty(schema Schema) (*DB, error) {
	if _, err := Library(); err != nil {
		return nil, err
	}
	db := connect("empty", "memory", schema)
	db.pool.SetMaxOpenConns(1) // each connection would get a database of its own
	return db, db.migrate(schema)
}

// Exists reports whether there is anything at path. A file that cannot be examined
// counts, so that a store in trouble is never taken for an empty one.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// connect makes a pool of connections, without looking at the file. mode is SQLite's, such as "rw".
func connect(path, mode string, schema Schema) *DB {
	usual := settings{wait: writeTimeout, synchronous: syncAtCommits}
	if schema.Expendable {
		usual.synchronous = syncNever
	}
	options := fmt.Sprintf("mode=%s&vfs=%s&_busy_timeout=%d&_txlock=immediate&_synchronous=%d&_secure_delete=on&_mutex=no&_stmt_cache_size=64",
		mode, blank.VFS(), usual.wait.Milliseconds(), usual.synchronous)
	dsn := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	pool := sql.OpenDB(connector{dsn.String()})
	pool.SetMaxIdleConns(4)
	return &DB{
		sealer:  sealer{codec: plain{}},
		pool:    pool,
		path:    path,
		usual:   usual,
		afresh:  schema.Afresh,
		writing: make(chan struct{}, 1),
	}
}

// Close closes the database.
func (db *DB) Close() error {
	db.commits.close()
	return db.pool.Close()
}

// Replaced reports whether the file was removed, swapped, converted or upgraded since it was opened.
func (db *DB) Replaced() bool {
	now, err := os.Stat(db.path)
	if err != nil || !os.SameFile(db.file, now) || db.noLongerReadOnly(now) {
		return true
	}
	if errors.Is(db.checkEpoch(db.pool), ErrConverted) {
		return true
	}
	return errors.Is(db.checkFormat(db.pool), ErrNewer)
}

// SameFile reports whether two databases are one, as under names that differ only in case.
func (db *DB) SameFile(other *DB) bool { return os.SameFile(db.file, other.file) }

// Library is the version of SQLite in this binary, and an error if it lacks FTS5.
func Library() (version string, err error) {
	version, _, _ = sqlite3.Version()
	if !hasFTS5 {
		err = errors.New("this mesh was built without SQLite's FTS5; build it with: go build -tags sqlite_fts5 ./cmd/mesh")
	}
	return version, err
}
