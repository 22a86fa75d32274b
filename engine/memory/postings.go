package memory

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// keywordCache is a rank.Index over FTS5 that keeps what it has read. Common words have the
// longest lists and come up most, so a long-lived process soon reads little but the news.
type keywordCache struct {
	mu   sync.Mutex
	db   *store.DB
	view view // of the search under way

	lists     *simplelru.LRU[string, *postingList] // by stored term
	size      int                                  // of the lists, in postings
	through   int64                                // the last memory that they take in
	unindexed int64

	words     map[rune]wordList
	longWords wordList
}

type postingList struct{ postings []rank.Posting }

// wordList only grows. A word that has since been forgotten has no postings, so it never shows.
type wordList struct {
	words   []string
	through int64
}

const (
	// cachedPostings is the most that are kept between searches, which is 48 MB. The lists that were used longest ago make room.
	cachedPostings = 6 << 20
	// listOverhead is what a list costs besides its postings, counted in postings.
	listOverhead = 8
	// maxNewMemories is the most new memories that are cheaper to add to the lists than to read them again.
	maxNewMemories = 500
)

// match finds the memories in view that have a query's words.
func (s *Store) match(v view, query string) (*rank.Keywords, error) {
	k := &s.keywords
	k.mu.Lock()
	defer k.mu.Unlock()
	k.db = s.db
	k.view = v
	if err := k.catchUp(); err != nil {
		k.lists = nil
		return nil, err
	}
	defer k.trim(cachedPostings)
	return rank.Match(k, v.Corpus, query, s.embedder.Calibration())
}

// trim drops lists until the rest have no more than some postings.
func (k *keywordCache) trim(most int) {
	for k.size > most {
		_, list, _ := k.lists.RemoveOldest()
		k.size -= len(list.postings) + listOverhead
	}
}

// catchUp adds the new memories to the cached lists, or drops the lists if that is cheaper or they are wrong.
func (k *keywordCache) catchUp() error {
	last := k.view.last()
	someLeft := k.view.unindexed > k.unindexed
	tooManyNew := last-k.through > maxNewMemories
	if k.lists == nil || someLeft || tooManyNew {
		k.lists, _ = simplelru.NewLRU[string, *postingList](math.MaxInt, nil) // it fails only without room
		k.size = 0
		k.through = last
		k.unindexed = k.view.unindexed
	}
	if last <= k.through {
		return nil
	}

	first := k.through + 1
	k.through = last
	const query = "SELECT rowid, terms FROM memory_index WHERE rowid >= ? AND rowid < ? ORDER BY rowid"
	return store.Each(k.db, k.addMemory, query, first<<lengthBits, (last+1)<<lengthBits)
}

// addMemory adds a row of the index to those of its terms' lists that are cached.
func (k *keywordCache) addMemory(row store.Row) error {
	var rowid int64
	var terms string
	if err := row.Scan(&rowid, &terms); err != nil {
		return err
	}
	for term := range strings.FieldsSeq(terms) {
		if list, cached := k.lists.Peek(term); cached {
			before := len(list.postings)
			list.postings = appendPosting(list.postings, rowid)
			k.size += len(list.postings) - before
		}
	}
	return nil
}

// appendPosting counts one more occurrence of a term. Rowids come in order.
func appendPosting(list []rank.Posting, rowid int64) []rank.Posting {
	doc := int32(rowid >> lengthBits)
	last := len(list) - 1
	if last < 0 || list[last].Doc != doc {
		return append(list, rank.Posting{Doc: doc, Count: 1, Length: uint8(rowid)})
	}
	if list[last].Count < math.MaxUint8 {
		list[last].Count++
	}
	return list
}

// Postings implements rank.Index.
func (k *keywordCache) Postings(terms []string) ([][]rank.Posting, error) {
	var missing []string
	for _, term := range terms {
		stored := k.db.Term(term)
		if !k.lists.Contains(stored) && !slices.Contains(missing, stored) {
			missing = append(missing, stored)
		}
	}
	if len(missing) > 0 {
		// One string crosses from C to Go far faster than a row for each occurrence.
		const query = "SELECT value, ifnull((SELECT group_concat(doc) FROM memory_postings WHERE term = value), '') FROM json_each(?)"
		if err := store.Each(k.db, k.addList, query, store.List(missing)); err != nil {
			return nil, err
		}
	}

	var lists [][]rank.Posting
	for _, term := range terms {
		list, _ := k.lists.Get(k.db.Term(term))
		lists = append(lists, list.postings)
	}
	return lists, nil
}

// addList caches the postings of one term.
func (k *keywordCache) addList(row store.Row) error {
	var term, rowids string
	if err := row.Scan(&term, &rowids); err != nil {
		return err
	}
	list := make([]rank.Posting, 0, strings.Count(rowids, ",")+1)
	for rowid := range numbers(rowids) {
		if rowid>>lengthBits <= k.through { // catchUp adds later ones
			list = appendPosting(list, rowid)
		}
	}
	k.lists.Add(term, &postingList{list})
	k.size += len(list) + listOverhead
	return nil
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
	list, err := k.withNewWords(k.words[initial], "initial = ?", k.db.Term(string(initial)))
	if err != nil {
		return nil, err
	}
	if k.words == nil {
		k.words = map[rune]wordList{}
	}
	k.words[initial] = list
	return list.words, nil
}

// LongWords implements rank.CompoundIndex. Bytes stand in for letters, so the list has some shorter words too.
func (k *keywordCache) LongWords() ([]string, error) {
	list, err := k.withNewWords(k.longWords, "length(word) >= ?", rank.ShortestCompound)
	if err != nil {
		return nil, err
	}
	k.longWords = list
	return list.words, nil
}

// withNewWords brings up to date the list of the words that meet a condition.
func (k *keywordCache) withNewWords(list wordList, condition string, arg any) (wordList, error) {
	if list.through >= k.view.lastWord {
		return list, nil
	}
	query := "SELECT group_concat(hex(word)) FROM words WHERE " + condition + " AND num > ? AND num <= ?"
	scan := func(row store.Row) error { return row.Scan(store.Concatenated(&list.words)) }
	if err := store.Each(k.db, scan, query, arg, list.through, k.view.lastWord); err != nil {
		return wordList{}, err
	}
	list.through = k.view.lastWord
	return list, nil
}
