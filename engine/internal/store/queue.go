package store

import (
	"context"
	"database/sql"
	"time"
)

const (
	// attempt is how long SQLite waits at a time. Left to itself it naps ever longer, and the writer that came first goes last.
	attempt = time.Millisecond
	// outOfTurn is how often a writer tries while it is not first in the queue, since the first may be suspended.
	outOfTurn = 100 * time.Millisecond
)

// begin waits for other processes' writes. Those that wait queue at the lock file, so that only one keeps asking SQLite.
func (db *DB) begin(connection *sql.Conn, deadline time.Time) (*sql.Tx, error) {
	ctx := context.Background()
	tx, err := connection.BeginTx(ctx, nil)
	if !isBusy(err) {
		return tx, err
	}
	first, served := make(chan struct{}), make(chan struct{})
	defer close(served)
	go func() {
		_ = locked(db.path, func() error { // without the queue, every try is out of turn
			close(first)
			<-served
			return nil
		})
	}()
	for isBusy(err) && time.Now().Before(deadline) {
		select {
		case <-first:
		case <-time.After(min(outOfTurn, time.Until(deadline))):
		}
		tx, err = connection.BeginTx(ctx, nil)
	}
	return tx, err
}
