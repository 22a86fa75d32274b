package store

import (
	"context"
	"database/sql"
	"math/rand/v2"
	"sync"
)

// witness is a connection that never writes, since SQLite counts for each connection what all the others have committed.
type witness struct {
	mu         sync.Mutex
	connection *sql.Conn
	origin     int64 // so that no count repeats one from before the database was opened anew
}

// Revision changes with each commit by any process. It is zero if the database cannot be read.
func (db *DB) Revision() (revision int64) {
	w, ctx := &db.witness, context.Background()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.connection == nil && db.file != nil {
		w.connection, _ = db.pool.Conn(ctx)
		w.origin = rand.Int64N(1 << 40)
	}
	if w.connection == nil || w.connection.QueryRowContext(ctx, "PRAGMA data_version").Scan(&revision) != nil {
		return 0
	}
	return w.origin + revision
}

func (w *witness) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.connection != nil {
		_ = w.connection.Close() // it goes back to the pool, which closes next
	}
}
