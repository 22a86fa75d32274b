package index

import (
	"sync"

	"mesh/engine/internal/store"
)

// shelf mirrors a table that only search needs.
type shelf struct {
	table string

	mu      sync.Mutex
	rows    map[int32]shelved // by file id
	through int64
}

type shelved struct {
	sum  int64
	data []byte
}

// of returns the rows of a graph's files, in their order. A row's sum tells whether it is of that version of the file.
func (s *shelf) of(g *Graph) ([]shelved, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.rows == nil {
		s.rows = map[int32]shelved{}
	}
	err := store.Each(g.db, func(row store.Row) error {
		var id int32
		var r shelved
		err := row.Scan(&s.through, &id, &r.sum, store.Bytes(&r.data))
		s.rows[id] = r
		return err
	}, "SELECT seq, file, sum, data FROM "+s.table+" WHERE seq > ? ORDER BY seq", s.through)
	rows := make([]shelved, len(g.Files))
	for i, f := range g.Files {
		rows[i] = s.rows[f.id]
	}
	return rows, err
}
