package archive

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"mesh/engine/internal/store"
)

const sqliteMagic = "SQLite format 3\x00"

var errIsBackup = errors.New("this is a whole store or its backup: use `mesh restore`, or import an export of it")

// database is another tool's SQLite file, as it is at one instant.
type database struct{ tx *sql.Tx }

func (b *Batch) readDatabase(path string) error {
	pool, err := openReadOnly(path)
	if err != nil {
		return err
	}
	defer pool.Close()
	err = b.readTables(pool)
	if store.Damaged(err) {
		return fmt.Errorf("the database is cut short or damaged (%w)", err)
	}
	return err
}

func openReadOnly(path string) (*sql.DB, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	path, err = filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	dsn := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=ro"}
	if !store.Exists(path + "-wal") {
		dsn.RawQuery += "&immutable=1" // or SQLite would leave a WAL beside it
	}
	return sql.Open("sqlite3", dsn.String())
}

// readTables recognises a database by its tables, and reads it in one transaction.
func (b *Batch) readTables(pool *sql.DB) error {
	tx, err := pool.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it only read

	var isMesh, isPythonMesh, isMeMesh bool
	tables := tx.QueryRow(`WITH tables AS (SELECT name FROM sqlite_schema)
		SELECT 'replica' IN tables, 'memories' IN tables, 'entities' IN tables AND 'observations' IN tables`)
	if err := tables.Scan(&isMesh, &isPythonMesh, &isMeMesh); err != nil {
		return err
	}
	switch {
	case isMesh:
		return errIsBackup
	case isPythonMesh:
		return b.readPythonDatabase(database{tx})
	case isMeMesh:
		return b.readMeMesh(database{tx})
	}
	return errors.New("the database is neither the Python Mesh's nor MeMesh's")
}

// table gives each row as a JSON object, so that a database is read like its export, whichever columns its version has.
func (db database) table(name string) records {
	return func(visit visitor) error {
		var fields sql.NullString
		err := db.tx.QueryRow(`SELECT group_concat(format('%Q, iif(typeof("%w") = ''blob'', NULL, "%w")', name, name, name))
			FROM pragma_table_info(?)`, name).Scan(&fields)
		if err != nil {
			return err
		}
		if !fields.Valid { // this version has no such table
			return nil
		}

		rows, err := db.tx.Query("SELECT rowid, json_object(" + fields.String + ") FROM " + name + " ORDER BY rowid")
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var rowid int64
			var record []byte
			if err := rows.Scan(&rowid, &record); err != nil {
				return err
			}
			place := func(err error) error { return within(fmt.Sprintf("row %d of %s", rowid, name), err) }
			if len(record) > maxRecord {
				return place(errRecordTooLarge)
			}
			if err := visit(record, place); err != nil {
				return err
			}
		}
		return rows.Err()
	}
}
