package store

import (
	"context"
	"database/sql"
	"time"
)

const (
	// attemptWait is how long SQLite waits at a time. Left to itself it sleeps ever longer, so the writer that came first goes last.
	attemptWait = time.Millisecond
	// outOfTurnInterval is how often a writer tries while it is not first in the queue, since the first may be suspended.
	outOfTurnInterval = 100 * time.Millisecond
)

// begin waits for other processes' writes. Those that wait queue at the lock file, so that only one keeps asking SQLite.
// That one keeps the lock until its transaction has ended, so the next is woken just when SQLite will let it in.
func (db *DB) begin(connection *sql.Conn, deadline time.Time, ended <-chan struct{}) (*sql.Tx, error) {
	ctx := context.Background()
	tx, err := connection.BeginTx(ctx, nil)
	if !isBusy(err) {
		return tx, err
	}

	first := make(chan struct{}) // closed once this writer is first in the queue
	go func() {
		_ = withFileLock(db.path, func() error { // without the queue, every try is out of turn
			close(first)
			<-ended
			return nil
		})
	}()
	for isBusy(err) && time.Now().Before(deadline) {
		select {
		case <-first:
		case <-time.After(min(outOfTurnInterval, time.Until(deadline))):
		}
		tx, err = connection.BeginTx(ctx, nil)
	}
	return tx, err
}

// takeTurn waits for the other writers of this process. It reports false if that takes longer than wait.
func (db *DB) takeTurn(wait time.Duration) bool {
	// This is tried alone first, because select could choose a timer that has run out over a free turn.
	select {
	case db.writing <- struct{}{}:
		return true
	default:
	}
	select {
	case db.writing <- struct{}{}:
		return true
	case <-time.After(wait):
		return false
	}
}

func (db *DB) endTurn() { <-db.writing }
