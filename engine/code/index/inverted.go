package index

import (
	"iter"
	"math/bits"
)

// inverted finds which of many bags have a term, without a look at the others.
type inverted struct {
	shift   int     // leaves the top bits of a term, which are its bucket
	starts  []int32 // of each bucket's entries, and the end of the last
	entries []entry
}

// entry is one bag's use of one term.
type entry struct {
	term   uint32
	holder uint32 // the bag's place, and in the lowest byte the count
}

const countBits = 8

func invert(bags []Bag) inverted {
	const entriesInABucket = 16
	total := 0
	for _, bag := range bags {
		total += len(bag.postings)
	}
	bucketBits := bits.Len(uint(total / entriesInABucket))
	x := inverted{shift: 32 - bucketBits, starts: make([]int32, 1<<bucketBits+1), entries: make([]entry, total)}

	// Each bucket fills from its end, which leaves its start behind.
	for _, bag := range bags {
		for _, p := range bag.postings {
			x.starts[p.term>>x.shift]++
		}
	}
	for i := 1; i < len(x.starts); i++ {
		x.starts[i] += x.starts[i-1]
	}
	for place, bag := range bags {
		for _, p := range bag.postings {
			bucket := p.term >> x.shift
			x.starts[bucket]--
			x.entries[x.starts[bucket]] = entry{term: p.term, holder: uint32(place)<<countBits | uint32(p.count)}
		}
	}
	return x
}

// holders gives the place of each bag that has a term, with its count there.
func (x inverted) holders(term Term) iter.Seq2[int, int] {
	return func(yield func(place, count int) bool) {
		bucket := uint32(term) >> x.shift
		for _, e := range x.entries[x.starts[bucket]:x.starts[bucket+1]] {
			if e.term == uint32(term) && !yield(int(e.holder>>countBits), int(uint8(e.holder))) {
				return
			}
		}
	}
}
