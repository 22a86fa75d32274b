package memory

import (
	"slices"

	"mesh/engine/embed"
)

// cosines gives each wanted memory's similarity to the query, by its number: that of their closest windows.
func (v *vectorCache) cosines(query []embed.Vector, wanted []bool) ([]float32, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	indexes := make([]int, len(v.chunks))
	for i := range indexes {
		indexes[i] = i
	}
	cosines := make([]float32, len(wanted))
	err := v.eachChunk(indexes, embed.ModelOf(query), func(index int, entries []byte) {
		vectorAt := func(i int) embed.Vector { return entries[i*entrySize+1:][:embed.VectorSize] }
		for i, cosine := range embed.ClosenessOfEach(query, len(entries)/entrySize, vectorAt) {
			if num := numOf(index, entries[i*entrySize:]); num < len(wanted) && wanted[num] {
				cosines[num] = max(cosines[num], cosine)
			}
		}
	})
	return cosines, err
}

// cosinesOf is cosines for a few memories, whose numbers are in order. So are the results.
func (v *vectorCache) cosinesOf(query []embed.Vector, nums []int) ([]float32, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	indexes := make([]int, len(nums))
	for i, num := range nums {
		indexes[i] = num / chunkSpan
	}
	cosines := make([]float32, len(nums))
	err := v.eachChunk(slices.Compact(indexes), embed.ModelOf(query), func(index int, entries []byte) {
		at, _ := slices.BinarySearch(nums, index*chunkSpan)
		for ; at < len(nums) && nums[at]/chunkSpan == index; at++ {
			for entry := range slices.Chunk(entries, entrySize) {
				if numOf(index, entry) == nums[at] {
					cosines[at] = max(cosines[at], embed.Closeness(query, entry[1:]))
				}
			}
		}
	})
	return cosines, err
}

// numOf is the number of the memory that an entry of a chunk, or of its signs, belongs to.
func numOf(index int, entry []byte) int { return index*chunkSpan + int(entry[0]) }
