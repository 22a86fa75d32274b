package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mattn/go-sqlite3"
)

// WriteStaged is Write for more rows than can be made while other writers wait. First stage runs without the
// write lock, and what it writes to the log and to the named tables goes to empty, temporary stand-ins for them.
// Then change runs as in Write, and finds the rows of each table T in staged_T. They passed the codec like any
// others, and their file has no name, so not even a kill leaves it behind.
func (db *DB) WriteStaged(tables []string, stage, change func(*Tx) error) error {
	own := connect(db.path, "rw", Schema{})
	defer own.Close()
	own.pool.SetMaxOpenConns(1) // temporary tables belong to a connection
	own.sealer = db.sealer
	own.writing = db.writing
	own.convertible = db.convertible
	own.epoch = db.epoch

	if err := own.stage(append([]string{"events"}, tables...), stage); err != nil {
		return err
	}
	// Whether it worked or filled the disk, the WAL is as large as all that was written. If a reader is in the way, it shrinks later.
	defer own.pool.Exec("PRAGMA busy_timeout = 500; PRAGMA wal_checkpoint(TRUNCATE)") //nolint:errcheck // as above
	return own.Write(func(tx *Tx) error {
		// Random ids touch pages all over the indexes, which the usual 2 MB would write out again and again.
		if err := tx.Exec("PRAGMA cache_size = -49152"); err != nil {
			return err
		}
		return change(tx)
	})
}

func (db *DB) stage(tables []string, stage func(*Tx) error) error {
	ctx := context.Background()
	connection, err := db.pool.Conn(ctx)
	if err != nil {
		return db.explain(err)
	}
	defer connection.Close()
	tx, err := connection.BeginTx(ctx, nil)
	if err != nil {
		return db.explain(err)
	}
	defer tx.Rollback() //nolint:errcheck // it fails only after Commit

	staging := &Tx{sealer: db.sealer, sql: tx, connection: connection}
	if err := staging.fillStandIns(tables, stage); err != nil {
		return db.explainStaging(err)
	}
	return db.explainStaging(tx.Commit())
}

// fillStandIns runs stage on temporary stand-ins for the tables, and then renames each to staged_T.
func (tx *Tx) fillStandIns(tables []string, stage func(*Tx) error) error {
	for _, table := range tables {
		if err := tx.createStandIn(table); err != nil {
			return err
		}
	}
	// The driver begins with the write lock. A plain BEGIN takes none while only temporary tables are used.
	err := tx.Exec(`
		CREATE TEMP TABLE replica AS SELECT * FROM main.replica;
		CREATE INDEX temp.by_clock ON events (clock);
		COMMIT;
		PRAGMA temp.cache_size = -8192;
		BEGIN`)
	if err != nil {
		return err
	}
	if err := stage(tx); err != nil {
		return err
	}
	for _, table := range append(tables, "replica") {
		if err := tx.Exec("ALTER TABLE temp." + table + " RENAME TO staged_" + table); err != nil {
			return err
		}
	}
	return nil
}

// explainStaging is explain for work whose writes go to SQLite's temporary folder.
func (db *DB) explainStaging(err error) error {
	failure, ok := errors.AsType[sqlite3.Error](err)
	if ok && (failure.Code == sqlite3.ErrFull || failure.Code == sqlite3.ErrIoErr) {
		return fmt.Errorf("cannot write a temporary file: %w; free some disk space, or set TMPDIR to another folder", err)
	}
	return db.explain(err)
}

// createStandIn makes a temporary table that SQLite finds before the real one. That of a full-text index is a plain table.
func (tx *Tx) createStandIn(table string) error {
	original, err := Value[string](tx, "SELECT sql FROM main.sqlite_schema WHERE name = ?", table)
	if err != nil {
		return err
	}
	definition, isPlain := strings.CutPrefix(original, "CREATE TABLE ")
	if !isPlain {
		definition = table + " AS SELECT * FROM main." + table + " LIMIT 0"
	}
	return tx.Exec("CREATE TEMP TABLE " + definition)
}

// TakeStaged copies a table's staged rows into it, in their order, with an offset added to the column that numbers them.
func (tx *Tx) TakeStaged(table, number string, offset int64) error {
	others, err := Value[string](tx, "SELECT group_concat(name) FROM pragma_table_info(?) WHERE name != ?", table, number)
	if err != nil {
		return err
	}
	insert := fmt.Sprintf("INSERT INTO %[1]s (%[2]s, %[3]s) SELECT %[2]s + ?, %[3]s FROM staged_%[1]s ORDER BY rowid", table, number, others)
	return tx.Exec(insert, offset)
}

// LogStaged appends the staged events to the log.
func (tx *Tx) LogStaged() error {
	clock, err := Value[int64](tx, "SELECT max(clock) FROM events")
	if err != nil {
		return err
	}
	// A sync may have made this store a new replica meanwhile.
	err = tx.Exec(`UPDATE staged_events SET replica = (SELECT id FROM replica)
		WHERE (SELECT id FROM replica) != (SELECT id FROM staged_replica)`)
	if err != nil {
		return err
	}
	return tx.TakeStaged("events", "clock", clock)
}
