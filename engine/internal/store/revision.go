package store

import (
	"context"
	"database/sql"
	"math/rand/v2"
	"sync"
)

// commitCounter holds a connection that never writes, since SQLite counts for each connection what all the others have committed.
type commitCounter struct {
	mu         sync.Mutex
	connection *sql.Conn
	origin     int64 // random, so that no count repeats one from before the database was reopened
}

// Revision changes with each commit by any process. It is zero if the database cannot be read.
func (db *DB) Revision() int64 {
	if db.file == nil {
		return 0
	}
	count, err := db.commits.count(db.pool)
	if err != nil {
		return 0
	}
	return count
}

func (c *commitCounter) count(pool *sql.DB) (int64, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ctx := context.Background()
	if c.connection == nil {
		connection, err := pool.Conn(ctx)
		if err != nil {
			return 0, err
		}
		c.connection = connection
		c.origin = rand.Int64N(1 << 40)
	}
	var commits int64
	if err := c.connection.QueryRowContext(ctx, "PRAGMA data_version").Scan(&commits); err != nil {
		return 0, err
	}
	return c.origin + commits, nil
}

func (c *commitCounter) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.connection != nil {
		_ = c.connection.Close() // it goes back to the pool, which closes next
	}
}
