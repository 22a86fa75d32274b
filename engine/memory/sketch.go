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

// lowerDistances counts the signs that differ. That is written out for 384 of them, since the compiler does not unroll loops.
func lowerDistances(byPlace []uint8, signs []byte, wanted *[384 / 8]byte) {
	for ; len(signs) >= signsEntrySize; signs = signs[signsEntrySize:] {
		place := signs[0]
		own := (*sketch)(signs[1:])
		differing := func(at int) int {
			return bits.OnesCount64(binary.LittleEndian.Uint64(own[at:]) ^ binary.LittleEndian.Uint64(wanted[at:]))
		}
		distance := differing(0) + differing(8) + differing(16) + differing(24) + differing(32) + differing(40)
		byPlace[place] = uint8(min(int(byPlace[place]), distance))
	}
}

// nearest lists, in order, up to n admitted memories whose distances promise the highest cosine, and of equals the newer.
// lift is what each has besides its cosine. Distances are small numbers, so it counts them and sorts nothing.
func nearest(distances []uint8, admitted []bool, n int, lift rank.Boost) []int {
	const mostLift = 1024 // signs, which is more than any query's words are worth
	lifted := func(num int) int {
		return mostLift + int(distances[num]) - min(mostLift, int(signsPerCosine*lift.Of(num)))
	}

	var prospects []int
	var counts [mostLift + math.MaxUint8 + 2]int // of the prospects, by distance
	limit := len(counts) - 1                     // there are n prospects at this distance or closer
	closer := 0                                  // how many are below the limit, which is fewer than n
	for num := range slices.Backward(distances) {
		distance := lifted(num)
		if distance >= limit || !admitted[num] {
			continue
		}
		prospects = append(prospects, num)
		counts[distance]++
		closer++
		for closer >= n {
			limit--
			closer -= counts[limit]
		}
	}

	var nums []int
	roomAtLimit := n - closer
	for _, num := range prospects {
		switch distance := lifted(num); {
		case distance < limit:
			nums = append(nums, num)
		case distance == limit && roomAtLimit > 0:
			nums = append(nums, num)
			roomAtLimit--
		}
	}
	slices.Reverse(nums)
	return nums
}
