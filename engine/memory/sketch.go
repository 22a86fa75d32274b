package memory

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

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

// distances gives, by number, how many of each memory's signs differ from the query's: the fewest among their windows.
// Unrelated vectors differ in about half, so a byte is enough. It is full for a memory without a vector.
func (v *vectorCache) distances(query []embed.Vector, memories int) []uint8 {
	v.mu.RLock()
	defer v.mu.RUnlock()
	distances := bytes.Repeat([]byte{math.MaxUint8}, max(memories, len(v.chunks)*chunkSpan))
	for _, window := range query {
		wanted := sketchOf(window)
		model := window.Model()
		_ = onAllCores(len(v.chunks), func(from, to int) error { // it cannot fail
			for index := from; index < to; index++ {
				if v.chunks[index].model == model {
					lowerDistances(distances[index*chunkSpan:], v.chunks[index].signs, &wanted)
				}
			}
			return nil
		})
	}
	return distances[:memories]
}

func lowerDistances(byPlace []uint8, signs []byte, wanted *sketch) {
	for ; len(signs) >= signsEntrySize; signs = signs[signsEntrySize:] {
		place := signs[0]
		byPlace[place] = uint8(min(int(byPlace[place]), distance((*sketch)(signs[1:]), wanted)))
	}
}

// nearest lists, in order, up to n admitted memories whose distances promise the highest cosine. lift is what each has besides its cosine.
func nearest(distances []uint8, admitted []bool, n int, lift rank.Boost) []int {
	best := make([]prospect, 0, 2*n)
	furthest := math.MaxUint8
	for num, own := range distances {
		d := int(own) - int(signsPerCosine*lift.Of(num))
		if d > furthest || !admitted[num] {
			continue
		}
		best = append(best, prospectOf(num, d))
		if len(best) == cap(best) {
			best = bestOf(best, n)
			furthest = best[n-1].distance()
		}
	}

	var nums []int
	for _, p := range bestOf(best, n) {
		nums = append(nums, p.num())
	}
	slices.Sort(nums)
	return nums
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
