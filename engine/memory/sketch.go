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
type sketch = [embed.Dim / 8]byte

// signsEntrySize is the size of an entry among a chunk's signs: the memory's place, then the sketch.
const signsEntrySize = 1 + len(sketch{})

// signsPerCosine is how many signs fewer differ for each unit that the cosine rises, where that is about a half.
const signsPerCosine = 140

// sketchOf takes eight signs at a time. Their order does not matter, since it is the same in every sketch.
func sketchOf(v embed.Vector) (s sketch) {
	const signBits = 0x8080808080808080 // of eight one-byte components
	components := v[embed.VectorSize-embed.Dim:]
	for word := range len(s) / 8 {
		var signs uint64
		for shift := range 8 {
			signs |= binary.LittleEndian.Uint64(components[64*word+8*shift:]) & signBits >> shift
		}
		binary.LittleEndian.PutUint64(s[8*word:], signs)
	}
	return s
}

// distance counts the signs that differ. It is written out for 384 of them, since the compiler does not unroll loops.
func distance(a, b *[384 / 8]byte) int {
	differing := func(at int) int {
		return bits.OnesCount64(binary.LittleEndian.Uint64(a[at:]) ^ binary.LittleEndian.Uint64(b[at:]))
	}
	return differing(0) + differing(8) + differing(16) + differing(24) + differing(32) + differing(40)
}

// signsOf gives a chunk's entries with a sketch in place of each vector.
func signsOf(entries []byte) []byte {
	signs := make([]byte, 0, len(entries)/entrySize*signsEntrySize)
	for entry := range slices.Chunk(entries, entrySize) {
		s := sketchOf(entry[1:])
		signs = append(signs, entry[0])
		signs = append(signs, s[:]...)
	}
	return signs
}

// nearest lists, in order, up to n admitted memories whose signs promise the highest cosine to the query.
// lift is what each has besides its cosine.
func (v *vectorCache) nearest(query []embed.Vector, admitted []bool, n int, lift rank.Boost) (nums []int) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	room := max(1, n/len(query))
	for _, window := range query {
		var gathering sync.Mutex
		var found []prospect
		_ = onAllCores(len(v.chunks), func(from, to int) error { // it cannot fail
			best := v.shortlist(from, to, window, admitted, room, lift)
			gathering.Lock()
			defer gathering.Unlock()
			found = append(found, best...)
			return nil
		})
		for _, p := range bestOf(found, room) {
			nums = append(nums, p.num())
		}
	}
	slices.Sort(nums)
	return slices.Compact(nums)
}

// A prospect is a memory's number, and how many of its signs differ from the query's once its lift is allowed for.
// They are one integer, which sorts the closer first and, of equals, the newer.
type prospect int64

func prospectOf(num, distance int) prospect { return prospect(distance)<<32 | prospect(^uint32(num)) }

func (p prospect) num() int      { return int(^uint32(p)) }
func (p prospect) distance() int { return int(p >> 32) }

func bestOf(prospects []prospect, n int) []prospect {
	slices.Sort(prospects)
	return prospects[:min(n, len(prospects))]
}

// shortlist has the n best prospects in a run of chunks, among others.
func (v *vectorCache) shortlist(from, to int, window embed.Vector, admitted []bool, n int, lift rank.Boost) []prospect {
	wanted := sketchOf(window)
	model := window.Model()
	best := make([]prospect, 0, 2*n)
	furthest := embed.Dim
	for index := from; index < to; index++ {
		if v.chunks[index].model != model {
			continue
		}
		for signs := v.chunks[index].signs; len(signs) >= signsEntrySize; signs = signs[signsEntrySize:] {
			num := numOf(index, signs)
			d := distance((*sketch)(signs[1:]), &wanted) - int(signsPerCosine*lift.Of(num))
			if d > furthest || num >= len(admitted) || !admitted[num] {
				continue
			}
			best = append(best, prospectOf(num, d))
			if len(best) == cap(best) {
				best = bestOf(best, n)
				furthest = best[n-1].distance()
			}
		}
	}
	return best
}
