package memory

import (
	"slices"

	"mesh/engine/embed"
	"mesh/engine/internal/store"
)

// A chunk holds the vectors of chunkSpan consecutive memories. Each entry is one byte
// for the memory's place in that run, then the vector; a long text has several.
const (
	chunkSpan = 41 // just fills four of SQLite's pages
	entrySize = 1 + embed.VectorSize
)

// putVectors replaces a memory's vectors. With none, it only removes them.
func (s *Store) putVectors(tx *store.Tx, num int64, vectors []embed.Vector) error {
	chunk := num / chunkSpan
	place := byte(num % chunkSpan)
	var model string
	var old []byte
	err := store.Each(tx, func(row store.Row) error { return row.Scan(&model, store.Bytes(&old)) },
		"SELECT model, vectors FROM vector_chunks WHERE chunk = ?", chunk)
	if err != nil {
		return err
	}
	if len(vectors) > 0 && model != embed.ModelOf(vectors) { // a chunk holds one model's vectors
		if len(old) > 0 {
			if err := requeue(tx, chunk); err != nil {
				return err
			}
		}
		model = embed.ModelOf(vectors)
		old = nil
	}
	packed := make([]byte, 0, len(old)+len(vectors)*entrySize)
	for entry := range slices.Chunk(old, entrySize) {
		if entry[0] != place {
			packed = append(packed, entry...)
		}
	}
	for _, vector := range vectors {
		if vector.Model() == model { // the model may have changed between two parts of a text
			packed = append(packed, place)
			packed = append(packed, vector.Stored()...)
		}
	}
	if model == "" {
		model = s.embedder.ID()
	}
	if err := putChunk(tx, chunk, model, packed); err != nil {
		return err
	}
	return tx.Exec("DELETE FROM unembedded WHERE num = ?", num)
}

func putChunk(tx *store.Tx, chunk int64, model string, packed []byte) error {
	return tx.Exec(`INSERT INTO vector_chunks VALUES (?, (SELECT ifnull(max(seq), 0) + 1 FROM vector_chunks), ?, ?)
		ON CONFLICT (chunk) DO UPDATE SET seq = excluded.seq, model = excluded.model, vectors = excluded.vectors`,
		chunk, model, store.Derived(packed))
}

func requeue(tx *store.Tx, chunk int64) error {
	return tx.Exec("INSERT OR IGNORE INTO unembedded SELECT num FROM memories WHERE num >= ? AND num < ?", chunk*chunkSpan, (chunk+1)*chunkSpan)
}

// putOrAwaitVectors stores a text's vectors or, if the model could not make them, queues it.
func (s *Store) putOrAwaitVectors(tx *store.Tx, num int64, vectors []embed.Vector) error {
	if err := s.putVectors(tx, num, vectors); err != nil {
		return err
	}
	if len(vectors) > 0 {
		return nil
	}
	return tx.Exec("INSERT INTO unembedded VALUES (?)", num)
}
