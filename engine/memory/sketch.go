package memory

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"

	"mesh/engine/embed"
	"mesh/engine/rank"
)

// A sketch is the sign of each of a vector's components. The closer two vectors are, the fewer signs differ,
// and counting those costs a small part of a cosine.
type sketch [embed.Dim / 64]uint64

// signsPerCosine is how many signs fewer differ for each unit that the cosine rises, where that is about a half.
// It is 140 for vectors of 384 components, and grows with their size.
const signsPerCosine = 140 * embed.Dim / 384

// sketchOf takes eight signs at a time. Their order does not matter, since it is the same in every sketch.
func sketchOf(v embed.Vector) (s sketch) {
	const signBits = 0x8080808080808080 // of eight one-byte components
	components := v[embed.VectorSize-embed.Dim:]
	for i := range embed.Dim / 8 {
		signs := binary.LittleEndian.Uint64(components[8*i:]) & signBits
		s[i/8] |= signs >> (i % 8)
	}
	return s
}

// distance counts the signs that differ. The first 384 are written out, since the compiler does not unroll loops.
func (s *sketch) distance(to *sketch) int {
	differing := bits.OnesCount64(s[0]^to[0]) + bits.OnesCount64(s[1]^to[1]) + bits.OnesCount64(s[2]^to[2]) +
		bits.OnesCount64(s[3]^to[3]) + bits.OnesCount64(s[4]^to[4]) + bits.OnesCount64(s[5]^to[5])
	if len(s) > 6 { // a constant, so with a small model the loop does not keep this from being inlined
		for i := 6; i < len(s); i++ {
			differing += bits.OnesCount64(s[i] ^ to[i])
		}
	}
	return differing
}

// nearest lists, in order, the n or so admitted memories of each core's run whose signs promise the highest cosine
// to the query. lift is what each has besides its cosine.
func (v *vectorCache) nearest(query []embed.Vector, admitted []bool, n int, lift rank.Boost) (nums []int) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	var gathering sync.Mutex
	for _, window := range query {
		wanted := sketchOf(window)
		v.onAllCores(func(from, to int) {
			best := shortlist{room: n/len(query) + 1, limit: embed.Dim}
			for chunk := to - 1; chunk >= from; chunk-- { // of equals, the newer
				sketches := v.chunks[chunk].sketches()
				for i, place := range v.chunks[chunk].placesFor(query) {
					num := chunk*chunkSpan + int(place)
					if num >= len(admitted) || !admitted[num] {
						continue
					}
					if distance := sketches[i].distance(&wanted) - int(signsPerCosine*lift.Of(num)); distance < best.limit {
						best.add(num, max(0, distance))
					}
				}
			}
			gathering.Lock()
			defer gathering.Unlock()
			nums = append(nums, slices.Concat(best.byDistance[:]...)...)
		})
	}
	slices.Sort(nums)
	return slices.Compact(nums)
}

// shortlist keeps the closest that it is given: at least room of them, and the rest of the furthest distance among those.
type shortlist struct {
	byDistance [embed.Dim + 1][]int
	room       int
	limit      int // the furthest that it holds
}

// add takes a memory in, then drops the furthest for as long as enough remain.
func (s *shortlist) add(num, distance int) {
	s.byDistance[distance] = append(s.byDistance[distance], num)
	s.room--
	for len(s.byDistance[s.limit]) <= -s.room {
		s.room += len(s.byDistance[s.limit])
		s.byDistance[s.limit] = nil
		s.limit--
	}
}

// cosinesOf gives the similarity of some memories to the query: that of their closest windows.
func (v *vectorCache) cosinesOf(query []embed.Vector, nums []int, each func(num int, cosine float32)) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	for _, num := range nums {
		if num/chunkSpan >= len(v.chunks) {
			continue
		}
		var best float32
		chunk := &v.chunks[num/chunkSpan]
		for i, place := range chunk.placesFor(query) {
			if int(place) == num%chunkSpan {
				best = closeness(query, chunk.packed[i*entrySize:], best)
			}
		}
		each(num, best)
	}
}
