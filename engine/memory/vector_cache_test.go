package memory

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"mesh/engine/caller"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// putChunks stores vectors that name no model, and belong to no memory.
func (f fixture) putChunks(chunks [][]byte) {
	f.t.Helper()
	check(f.t, f.db.Write(func(tx *store.Tx) error {
		for index, entries := range chunks {
			if err := putChunk(tx, int64(index), "", entries); err != nil {
				return err
			}
		}
		return nil
	}))
}

// randomChunks gives each of some chunks' memories a vector, and returns those by the memory's number too.
func randomChunks(n int) (chunks [][]byte, vectors []embed.Vector) {
	random := rand.New(rand.NewPCG(5, 6))
	chunks = make([][]byte, n)
	for num := range n * chunkSpan {
		vectors = append(vectors, vectorNear(random, nil))
		chunks[num/chunkSpan] = slices.Concat(chunks[num/chunkSpan], []byte{byte(num % chunkSpan)}, vectors[num])
	}
	return chunks, vectors
}

// room is so small that twenty chunks are a large store.
const room = 4

// newCache is the cache of a process that has just started.
func (f fixture) newCache() *vectorCache {
	f.t.Helper()
	cache := newVectorCache(f.db, room)
	check(f.t, cache.refresh(caller.Caller{}, math.MaxInt64))
	return cache
}

func TestALargeStoresNextProcessReadsOnlySigns(t *testing.T) {
	f := byKeyword(t)
	chunks, vectors := randomChunks(20)
	f.putChunks(chunks)
	first := f.newCache()
	next := f.newCache()
	if first.held.Len() > room || next.held.Len() != 0 {
		t.Errorf("the first holds %d chunks, and the next %d", first.held.Len(), next.held.Len())
	}

	everyone := slices.Repeat([]bool{true}, len(vectors))
	for num := 1; num < len(vectors); num += 97 {
		query := vectors[num : num+1]
		nums := nearest(next.distances(query, len(vectors)), everyone, 1, rank.Boost{})
		cosines, err := next.cosinesOf(query, nums)
		if err != nil || !slices.Equal(nums, []int{num}) || cosines[0] < 0.99 {
			t.Errorf("memory %d's own vector found %v at %v, %v", num, nums, cosines, err)
		}
	}
	if next.held.Len() > room {
		t.Errorf("it holds %d chunks", next.held.Len())
	}
}

func TestAReadOnlyCallerSavesNoSigns(t *testing.T) {
	f := byKeyword(t)
	chunks, vectors := randomChunks(20)
	f.putChunks(chunks)

	cache := newVectorCache(f.db, room)
	check(t, cache.refresh(caller.Caller{ReadOnly: true}, math.MaxInt64))
	saved, err := store.Value[int](f.db, "SELECT count(*) FROM vector_signs")
	if err != nil || saved != 0 {
		t.Errorf("it saved the signs of %d chunks, %v", saved, err)
	}
	everyone := slices.Repeat([]bool{true}, len(vectors))
	if nums := nearest(cache.distances(vectors[7:8], len(vectors)), everyone, 1, rank.Boost{}); !slices.Equal(nums, []int{7}) {
		t.Errorf("memory 7's own vector found %v", nums)
	}
}

func TestARemovedVectorLeavesNoSigns(t *testing.T) {
	const num = 100
	f := byKeyword(t)
	chunks, vectors := randomChunks(20)
	f.putChunks(chunks)
	running := f.newCache()
	signs := sketchOf(vectors[num])
	isOnDisk := func() bool { return bytes.Contains(f.diskBytes(), signs[:16]) }
	if !isOnDisk() {
		t.Fatal("the signs were never saved")
	}

	check(t, f.db.Write(func(tx *store.Tx) error { return f.putVectors(tx, num, nil) }))
	check(t, f.db.Scrub())
	if isOnDisk() {
		t.Error("its signs are still on the disk")
	}
	check(t, running.refresh(caller.Caller{}, math.MaxInt64))
	for _, cache := range []*vectorCache{running, f.newCache()} {
		cosines, err := cache.cosinesOf(vectors[num:num+1], []int{num})
		if err != nil || cosines[0] != 0 {
			t.Errorf("it is still found: %v, %v", cosines, err)
		}
	}
}
