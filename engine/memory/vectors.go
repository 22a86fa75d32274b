package memory

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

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
	if err := putChunk(tx, chunk, cmp.Or(model, s.embedder.ID()), packed); err != nil {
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

// vectorCache mirrors the chunks, and sees other processes' writes at the next scan.
type vectorCache struct {
	mu      sync.RWMutex
	chunks  []cachedChunk
	through int64
}

// cachedChunk has each entry's place and sketch apart, so that a search reads only the vectors that it needs.
type cachedChunk struct {
	model          string
	packed, places []byte
	sketches       func() []sketch // only a large store needs them
}

func cached(model string, packed []byte) cachedChunk {
	places := make([]byte, len(packed)/entrySize)
	for i := range places {
		places[i] = packed[i*entrySize]
	}
	return cachedChunk{model, packed, places, sync.OnceValue(func() []sketch {
		sketches := make([]sketch, len(places))
		for i := range sketches {
			sketches[i] = sketchOf(packed[i*entrySize+1:])
		}
		return sketches
	})}
}

// refresh reads the chunks that changed, unless it has those up to seq already.
func (v *vectorCache) refresh(r store.Reader, seq int64) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.through >= seq {
		return nil
	}
	return store.Each(r, func(row store.Row) error {
		var chunk int
		var seq int64
		var model string
		var packed []byte
		if err := row.Scan(&chunk, &seq, &model, store.Bytes(&packed)); err != nil {
			return err
		}
		for len(v.chunks) <= chunk {
			v.chunks = append(v.chunks, cached("", nil))
		}
		v.chunks[chunk] = cached(model, packed)
		v.through = seq
		return nil
	}, "SELECT chunk, seq, model, vectors FROM vector_chunks WHERE seq > ? ORDER BY seq", v.through)
}

// placesFor lists the places of a chunk's entries, or none if they are not of the query's model.
func (c *cachedChunk) placesFor(query []embed.Vector) []byte {
	if c.model != embed.ModelOf(query) {
		return nil
	}
	return c.places
}

// hasOtherThan reports whether any of the vectors are another model's.
func (v *vectorCache) hasOtherThan(model string) bool {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return slices.ContainsFunc(v.chunks, func(c cachedChunk) bool { return len(c.places) > 0 && c.model != model })
}

// chunksPerCore is the least that is worth waking another core for.
const chunksPerCore = 100

// onAllCores has each of several cores scan a run of the chunks.
func (v *vectorCache) onAllCores(scan func(from, to int)) {
	var scans sync.WaitGroup
	chunks := len(v.chunks)
	cores := max(1, min(runtime.GOMAXPROCS(0), chunks/chunksPerCore))
	for core := 1; core < cores; core++ {
		scans.Go(func() { scan(chunks*core/cores, chunks*(core+1)/cores) })
	}
	scan(0, chunks/cores)
	scans.Wait()
}

// cosines gives each admitted memory's similarity to the query: that of their closest windows.
func (v *vectorCache) cosines(query []embed.Vector, admitted []bool) []float32 {
	v.mu.RLock()
	defer v.mu.RUnlock()
	cosines := make([]float32, len(admitted))
	v.onAllCores(func(from, to int) {
		for chunk := from; chunk < to; chunk++ {
			c := &v.chunks[chunk]
			for i, place := range c.placesFor(query) {
				if num := chunk*chunkSpan + int(place); num < len(admitted) && admitted[num] {
					cosines[num] = closeness(query, c.packed[i*entrySize:], cosines[num])
				}
			}
		}
	})
	return cosines
}

// closeness is the highest cosine of an entry with a window of the query, if that is above best.
func closeness(query []embed.Vector, entry []byte, best float32) float32 {
	for _, window := range query {
		if cosine := embed.Similarity(window, entry[1:entrySize]); cosine > best {
			best = cosine
		}
	}
	return best
}
