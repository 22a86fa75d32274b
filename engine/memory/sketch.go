package memory

import (
	"cmp"
	"math/bits"
	"slices"

	"mesh/engine/embed"
	"mesh/engine/rank"
)

// A sketch is the sign of each of a vector's components. The closer two vectors are, the fewer signs differ,
// and counting those costs a small part of a cosine.
type sketch [embed.Dim / 64]uint64

func sketchOf(v embed.Vector) (s sketch) {
	for i, component := range v[embed.VectorSize-embed.Dim:] {
		s[i/64] |= uint64(component>>7) << (i % 64)
	}
	return s
}

func (s *sketch) distance(to *sketch) int {
	return bits.OnesCount64(s[0]^to[0]) + bits.OnesCount64(s[1]^to[1]) + bits.OnesCount64(s[2]^to[2]) +
		bits.OnesCount64(s[3]^to[3]) + bits.OnesCount64(s[4]^to[4]) + bits.OnesCount64(s[5]^to[5])
}

// sketches mirror a vectorCache, chunk by chunk, for work that searches it many thousands of times.
type sketches []struct {
	packed  []byte
	entries []sketch
}

// follow sketches the chunks that changed. The cache replaces a chunk and never writes into one.
func (s *sketches) follow(cache *vectorCache) {
	cache.mu.RLock()
	defer cache.mu.RUnlock()
	*s = append(*s, make(sketches, len(cache.chunks)-len(*s))...)
	for i, packed := range cache.chunks {
		chunk := &(*s)[i]
		if len(packed) == len(chunk.packed) && (len(packed) == 0 || &packed[0] == &chunk.packed[0]) {
			continue
		}
		chunk.packed, chunk.entries = packed, make([]sketch, 0, len(packed)/entrySize)
		for entry := range slices.Chunk(packed, entrySize) {
			chunk.entries = append(chunk.entries, sketchOf(entry[1:]))
		}
	}
}

// shortlist is how many of the closest sketches have their cosine taken.
const shortlist = 64

// closest is Store.closest among the vectors whose sketches are closest to the query's.
func (s sketches) closest(query embed.Vector, admitted []bool) []rank.Candidate {
	type near struct{ distance, chunk, at int }
	list := make([]near, 0, shortlist+1)
	wanted, limit := sketchOf(query), embed.Dim
	for chunk := range slices.Backward(s) {
		entries := s[chunk].entries
		for i := range entries {
			distance := entries[i].distance(&wanted)
			if distance >= limit {
				continue
			}
			if num := chunk*chunkSpan + int(s[chunk].packed[i*entrySize]); num >= len(admitted) || !admitted[num] {
				continue
			}
			place, _ := slices.BinarySearchFunc(list, distance+1, func(n near, d int) int { return n.distance - d })
			if list = slices.Insert(list, place, near{distance, chunk, i * entrySize}); len(list) > shortlist {
				list, limit = list[:shortlist], list[shortlist-1].distance
			}
		}
	}
	var found []rank.Candidate
	for _, n := range list {
		entry := s[n.chunk].packed[n.at:][:entrySize]
		if cosine := embed.Similarity(query, entry[1:]); cosine > leastCosine {
			found = append(found, rank.Candidate{Doc: int32(n.chunk*chunkSpan + int(entry[0])), Cosine: cosine})
		}
	}
	slices.SortFunc(found, func(a, b rank.Candidate) int {
		return cmp.Or(cmp.Compare(b.Cosine, a.Cosine), cmp.Compare(b.Doc, a.Doc))
	})
	seen := map[int32]bool{} // a long text has several vectors
	found = slices.DeleteFunc(found, func(c rank.Candidate) (again bool) {
		again, seen[c.Doc] = seen[c.Doc], true
		return again
	})
	return found[:min(len(found), neighbours)]
}
