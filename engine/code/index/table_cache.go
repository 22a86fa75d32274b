package index

import (
	"fmt"
	"sync"

	"mesh/engine/internal/store"
)

// tableCache mirrors in memory a table that only search needs. It loads each row once.
type tableCache struct {
	table string
	model string // the SQL for a row's model

	mu      sync.Mutex
	rows    map[int32]cachedRow // by file id
	lastSeq int64
}

type cachedRow struct {
	sum   int64  // of the version of the file that the data was made from
	model string // that made it, if it is vectors or sketches
	data  []byte
}

// rowsOf returns the rows of a graph's files, in their order.
func (c *tableCache) rowsOf(g *Graph) ([]cachedRow, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.rows == nil {
		c.rows = map[int32]cachedRow{}
	}

	err := store.Each(g.db, func(row store.Row) error {
		var id int32
		var r cachedRow
		if err := row.Scan(&c.lastSeq, &id, &r.sum, &r.model, store.Bytes(&r.data)); err != nil {
			return err
		}
		c.rows[id] = r
		return nil
	}, "SELECT seq, file, sum, "+c.model+", data FROM "+c.table+" WHERE seq > ? ORDER BY seq", c.lastSeq)
	if err != nil {
		return nil, fmt.Errorf("loading the code's %s: %w", c.table, err)
	}

	rows := make([]cachedRow, len(g.Files))
	for i, f := range g.Files {
		rows[i] = c.rows[f.id]
	}
	return rows, nil
}
