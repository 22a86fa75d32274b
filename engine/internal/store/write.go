package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// writeTimeout is how long a write waits for other writers.
const writeTimeout = 15 * time.Second

// ErrBusy means that another writer held the database for too long. Nothing was changed.
var ErrBusy = errors.New("another process is writing to it; try again")

// Tx is a write transaction. Nothing slow, such as the model or git, may run inside one.
type Tx struct {
	sealer
	sql        *sql.Tx
	connection *sql.Conn
}

// Write runs change in a transaction that is on disk when Write returns nil.
func (db *DB) Write(change func(*Tx) error) error { return db.WriteWithin(writeTimeout, change) }

// WriteWithin is Write for work that can be left for later: it gives up with ErrBusy
// rather than keep a reader or a hook waiting.
func (db *DB) WriteWithin(wait time.Duration, change func(*Tx) error) error {
	return db.write(wait, db.usual.synchronous, change)
}

// WriteUnsynced is WriteWithin for notes of activity, which are not worth waiting for the disk.
// They outlive a crash of the process. A power cut may undo the latest, and damages nothing.
func (db *DB) WriteUnsynced(wait time.Duration, change func(*Tx) error) error {
	return db.write(wait, min(db.usual.synchronous, syncAtCheckpoints), change)
}

func (db *DB) write(wait time.Duration, synchronous int, change func(*Tx) error) error {
	deadline := time.Now().Add(wait)
	if db.readOnly != nil {
		return db.readOnly
	}
	if !db.takeTurn(wait) {
		return fmt.Errorf("%s: %w", db.path, ErrBusy)
	}
	defer db.endTurn()

	ctx := context.Background() // a write that has begun is finished even if its request is cancelled
	connection, err := db.pool.Conn(ctx)
	if err != nil {
		return db.explain(err)
	}
	defer connection.Close()
	settings{wait: attemptWait, synchronous: synchronous}.apply(connection)
	defer db.usual.apply(connection)

	ended := make(chan struct{})
	defer close(ended)
	tx, err := db.begin(connection, deadline, ended)
	if err != nil {
		return db.explain(err)
	}
	defer tx.Rollback() //nolint:errcheck // it fails only after Commit

	if err := db.checkEpoch(tx); err != nil {
		return db.explain(err)
	}
	if err := db.checkFormat(tx); err != nil {
		return db.explain(err)
	}
	if err := change(&Tx{sealer: db.sealer, sql: tx, connection: connection}); err != nil {
		return db.explain(err)
	}
	return db.explain(tx.Commit())
}

// The levels of PRAGMA synchronous.
const (
	syncNever = iota
	syncAtCheckpoints
	syncAtCommits
)

// settings are how long a connection's writes wait for other writers, and whether for the disk.
type settings struct {
	wait        time.Duration
	synchronous int
}

func (s settings) apply(connection *sql.Conn) {
	pragmas := fmt.Sprintf("PRAGMA busy_timeout = %d; PRAGMA synchronous = %d", s.wait.Milliseconds(), s.synchronous)
	// On a connection so broken that this fails, the statement after it reports the cause.
	_, _ = connection.ExecContext(context.Background(), pragmas)
}
