package memory

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"mesh/engine/caller"
	"mesh/engine/concurrent"
	"mesh/engine/internal/store"
)

const (
	// heldChunks is the most chunks whose vectors a process keeps, which is 40 MB.
	// It reads the others when it needs them, so all processes share them in the system's cache of the file.
	heldChunks = 2500
	// signsBatch is how many chunks' signs are saved at a time, and the fewest that are worth it.
	signsBatch = 200
)

// vectorCache has the signs of all vectors, and the vectors that were used last. It sees other processes' writes at the next refresh.
type vectorCache struct {
	db   *store.DB
	held *lru.Cache[int64, []byte] // chunks' entries, by the seq of the write that made them
	room int                       // how many chunks it may hold

	mu      sync.RWMutex
	chunks  []chunk
	through int64
}

// chunk is what a process knows of a chunk without its vectors.
type chunk struct {
	seq   int64
	model string
	signs []byte // as signsOf makes them
}

func newVectorCache(db *store.DB, room int) *vectorCache {
	held, _ := lru.New[int64, []byte](room) // it fails only without room
	return &vectorCache{db: db, held: held, room: room}
}

// refresh reads the chunks that changed, unless it has those up to seq already.
// In a large store it saves the signs that it had to work out, unless c may change nothing.
func (v *vectorCache) refresh(c caller.Caller, seq int64) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.through >= seq {
		return nil
	}

	const query = `SELECT chunk, seq, ifnull(saved.model, vector_chunks.model), signs, iif(signs IS NULL, vectors, NULL)
		FROM vector_chunks LEFT JOIN vector_signs saved USING (chunk) WHERE seq > ? ORDER BY seq`
	var unsaved []int
	err := store.Each(v.db, func(row store.Row) error {
		var index int
		var read chunk
		var entries []byte
		if err := row.Scan(&index, &read.seq, &read.model, store.Bytes(&read.signs), store.Bytes(&entries)); err != nil {
			return err
		}
		if len(entries) > 0 {
			read.signs = signsOf(entries)
			v.held.Add(read.seq, entries)
			unsaved = append(unsaved, index)
		}
		v.put(index, read)
		return nil
	}, query, v.through)
	if err != nil {
		return err
	}

	if len(v.chunks) <= v.room {
		return nil
	}
	v.held.Resize(v.room / 2) // few of a large store's chunks come up again, apart from those that every search reads
	if !c.ReadOnly && len(unsaved) >= min(signsBatch, v.room) {
		_ = v.saveSigns(unsaved) // without them, the next process only starts as slowly as this one
	}
	return nil
}

func (v *vectorCache) put(index int, c chunk) {
	for len(v.chunks) <= index {
		v.chunks = append(v.chunks, chunk{})
	}
	v.held.Remove(v.chunks[index].seq)
	v.chunks[index] = c
	v.through = c.seq
}

// saveSigns stores some chunks' signs, unless the chunk has changed meanwhile.
func (v *vectorCache) saveSigns(indexes []int) error {
	const insert = "INSERT OR IGNORE INTO vector_signs SELECT chunk, ?, ? FROM vector_chunks WHERE seq = ?"
	for batch := range slices.Chunk(indexes, signsBatch) {
		err := v.db.WriteUnsynced(bestEffort, func(tx *store.Tx) error {
			for _, index := range batch {
				c := v.chunks[index]
				if err := tx.Exec(insert, c.model, store.Derived(c.signs), c.seq); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// eachChunk visits the entries of those of some chunks that have a model's vectors. It may visit several at once.
func (v *vectorCache) eachChunk(indexes []int, model string, visit func(index int, entries []byte)) error {
	return onAllCores(len(indexes), func(from, to int) error {
		var missing []int64
		for _, index := range indexes[from:to] {
			if index >= len(v.chunks) || len(v.chunks[index].signs) == 0 || v.chunks[index].model != model {
				continue
			}
			if entries, found := v.held.Get(v.chunks[index].seq); found {
				visit(index, entries)
			} else {
				missing = append(missing, int64(index))
			}
		}
		if len(missing) == 0 {
			return nil
		}
		return store.Each(v.db, func(row store.Row) error {
			var index int
			var seq int64
			var entries []byte
			if err := row.Scan(&index, &seq, store.Bytes(&entries)); err != nil {
				return err
			}
			v.held.Add(seq, entries)
			visit(index, entries)
			return nil
		}, "SELECT chunk, seq, vectors FROM json_each(?) CROSS JOIN vector_chunks ON chunk = value WHERE model = ?", store.List(missing), model)
	})
}

// hasOtherThan reports whether any of the vectors are another model's.
func (v *vectorCache) hasOtherThan(model string) bool {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return slices.ContainsFunc(v.chunks, func(c chunk) bool { return len(c.signs) > 0 && c.model != model })
}

// onAllCores has the cores scan some number of chunks. Each takes one run after another, so none waits for one that was busy.
func onAllCores(chunks int, scan func(from, to int) error) error {
	const run = 100 // the least that is worth waking another core for
	var taken atomic.Int64
	scanRuns := func() error {
		for {
			from := int(taken.Add(run)) - run
			if from >= chunks {
				return nil
			}
			if err := scan(from, min(from+run, chunks)); err != nil {
				return err
			}
		}
	}
	var others concurrent.Group
	for range min(runtime.GOMAXPROCS(0), chunks/run) - 1 {
		others.Go(scanRuns)
	}
	err := scanRuns()
	return errors.Join(err, others.Wait())
}
