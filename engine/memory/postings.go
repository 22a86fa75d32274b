package memory

import (
	"iter"
	"math"
	"strconv"
	"strings"
	"sync"

	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// keywordCache is a rank.Index over FTS5 that keeps what it has read. Common words have the
// longest lists and come up most, so a long-lived process soon reads little but the news.
type keywordCache struct {
	mu   sync.Mutex
	db   *store.DB
	view view // of the search under way

	lists     map[string][]rank.Posting // by stored term
	size      int                       // of the lists, in postings
	through   int64                     // the last memory that they take in
	unindexed int64

	words map[rune]wordList
}

// wordList only grows. A word that has since been forgotten has no postings, so it never shows.
type wordList struct {
	words   []string
	through int64
}

const (
	cachedPostings, cachedPerMemory = 4 << 20, 12
	// maxNews is the most new memories that are cheaper to add to the lists than to read them again.
	maxNews = 500
)

func (s *Store) match(v view, query string) (*rank.Keywords, error) {
	k := &s.keywords
	k.mu.Lock()
	defer k.mu.Unlock()
	k.db, k.view = s.db, v
	if err := k.catchUp(); err != nil {
		k.lists = nil
		return nil, err
	}
	return rank.Match(k, v.Corpus, query)
}

func (k *keywordCache) catchUp() error {
	last := k.view.last()
	if k.lists == nil || k.view.unindexed > k.unindexed || last-k.through > maxNews || k.size > cachedPostings+cachedPerMemory*int(last) {
		k.lists, k.size, k.through, k.unindexed = map[string][]rank.Posting{}, 0, last, k.view.unindexed
	}
	if last <= k.through {
		return nil
	}
	first := k.through + 1
	k.through = last
	return store.Each(k.db, func(row store.Row) error {
		var rowid int64
		var terms string
		err := row.Scan(&rowid, &terms)
		for term := range strings.FieldsSeq(terms) {
			if list, cached := k.lists[term]; cached {
				k.lists[term] = appendPosting(list, rowid)
			}
		}
		return err
	}, "SELECT rowid, terms FROM memory_index WHERE rowid >= ? AND rowid < ? ORDER BY rowid", first<<lengthBits, (last+1)<<lengthBits)
}

func appendPosting(list []rank.Posting, rowid int64) []rank.Posting {
	doc, last := int32(rowid>>lengthBits), len(list)-1
	if last < 0 || list[last].Doc != doc {
		return append(list, rank.Posting{Doc: doc, Count: 1, Length: uint8(rowid)})
	}
	if list[last].Count < math.MaxUint8 {
		list[last].Count++
	}
	return list
}

// Postings implements rank.Index.
func (k *keywordCache) Postings(terms []string) (lists [][]rank.Posting, err error) {
	var missing []string
	for _, term := range terms {
		if _, cached := k.lists[k.db.Term(term)]; !cached {
			missing = append(missing, k.db.Term(term))
		}
	}
	if len(missing) > 0 {
		// One string crosses from C to Go far faster than a row for each occurrence.
		err = store.Each(k.db, func(row store.Row) error {
			var term, rowids string
			if err := row.Scan(&term, &rowids); err != nil {
				return err
			}
			list := make([]rank.Posting, 0, strings.Count(rowids, ",")+1)
			for rowid := range numbers(rowids) {
				if rowid>>lengthBits <= k.through { // later ones come as news
					list = appendPosting(list, rowid)
				}
			}
			k.lists[term], k.size = list, k.size+len(list)+8
			return nil
		}, "SELECT value, ifnull((SELECT group_concat(doc) FROM memory_postings WHERE term = value), '') FROM json_each(?)", store.List(missing))
	}
	for _, term := range terms {
		lists = append(lists, k.lists[k.db.Term(term)])
	}
	return lists, err
}

// numbers reads what group_concat makes of integers.
func numbers(list string) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for text := range strings.SplitSeq(list, ",") {
			if n, err := strconv.Atoi(text); err == nil && !yield(int64(n)) {
				return
			}
		}
	}
}

// Words implements rank.Index.
func (k *keywordCache) Words(initial rune) ([]string, error) {
	list := k.words[initial]
	if list.through >= k.view.lastWord {
		return list.words, nil
	}
	err := store.Each(k.db, func(row store.Row) error { return row.Scan(store.Concatenated(&list.words)) },
		"SELECT group_concat(hex(word)) FROM words WHERE initial = ? AND num > ? AND num <= ?", k.db.Term(string(initial)), list.through, k.view.lastWord)
	if err != nil {
		return nil, err
	}
	if list.through = k.view.lastWord; k.words == nil {
		k.words = map[rune]wordList{}
	}
	k.words[initial] = list
	return list.words, nil
}
