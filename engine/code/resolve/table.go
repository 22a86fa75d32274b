package resolve

import "math/bits"

// table is a chained hash table in which a key may have many places. It fills several times faster than a map of slices.
type table struct {
	buckets []int32 // the first entry of each chain, counted from 1
	entries []entry
}

type entry struct {
	key  key
	at   Place
	next int32 // the next entry of its chain, counted from 1; 0 at the end
}

// unlisted, as an entry's next, keeps the entry out of every chain.
const unlisted = -1

func newTable(entries []entry) table {
	size := 1 << bits.Len(uint(len(entries)))
	t := table{buckets: make([]int32, size), entries: entries}
	for i := range entries {
		if entries[i].next == unlisted {
			continue
		}
		first := t.bucket(entries[i].key)
		entries[i].next = *first
		*first = int32(i + 1)
	}
	return t
}

func (t table) bucket(k key) *int32 { return &t.buckets[k&key(len(t.buckets)-1)] }

// each yields a key's places, in no particular order, until yield returns false.
func (t table) each(k key, yield func(Place) bool) {
	for i := *t.bucket(k); i != 0; i = t.entries[i-1].next {
		e := &t.entries[i-1]
		if e.key == k && !yield(e.at) {
			return
		}
	}
}
