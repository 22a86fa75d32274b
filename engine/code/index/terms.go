package index

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"mesh/engine/code/outline"
	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// posting is one definition's use of one term. A file keeps its own, ordered by term.
type posting struct {
	term          uint32
	def           uint16
	count, length uint8
}

// nameWeight is how many mentions in a doc comment a word of the name is worth.
const nameWeight = 4

// tokeniser turns outlines into postings. Code says the same few things again and again, so it remembers them.
type tokeniser struct {
	caches sync.Pool // of *termCache
	words  sync.Map  // its keys are the words by which a query's spelling is corrected
}

// termCache has the terms of each run of text, and of each word in those.
type termCache struct {
	runs  map[string][]uint32
	stems rank.Stems
}

func (t *tokeniser) takeCache() *termCache {
	const maxCached = 50_000
	cache, _ := t.caches.Get().(*termCache)
	if cache == nil || len(cache.runs) > maxCached {
		return &termCache{runs: map[string][]uint32{}, stems: rank.Stems{}}
	}
	return cache
}

func (t *tokeniser) appendTerms(terms []uint32, text string, cache *termCache) []uint32 {
	for run := range strings.FieldsFuncSeq(text, endsRun) {
		known, cached := cache.runs[run]
		if !cached {
			known = t.split(run, cache.stems)
			cache.runs[strings.Clone(run)] = known
		}
		terms = append(terms, known...)
	}
	return terms
}

// postingsOf lists the terms of a file's definitions, ordered by term and then by definition.
func (t *tokeniser) postingsOf(file *outline.File) []posting {
	cache := t.takeCache()
	defer t.caches.Put(cache)

	var terms []uint32
	add := func(text string) { terms = t.appendTerms(terms, text, cache) }

	var postings []posting
	stem := stemOf(file.Path)
	for i, def := range file.Defs {
		terms = terms[:0]
		for range nameWeight {
			add(def.Name)
		}
		switch {
		case i == 0:
			add(file.Path)
		case def.Owner == "" && def.Parent > 0:
			add(file.Defs[def.Parent].Name)
		}
		add(def.Owner)
		add(stem)
		add(def.Signature)
		add(def.Doc)
		postings = appendPostings(postings, uint16(i), terms)
	}
	slices.SortFunc(postings, func(a, b posting) int { return cmp.Compare(a.order(), b.order()) })
	return postings
}

// stemOf is a file's name without its folder and extension.
func stemOf(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// order is a posting's term and definition as one number, which is quick to sort by.
func (p posting) order() uint64 { return uint64(p.term)<<16 | uint64(p.def) }

// appendPostings counts a definition's terms, which it sorts.
func appendPostings(postings []posting, def uint16, terms []uint32) []posting {
	slices.Sort(terms)
	length := uint8(min(len(terms), math.MaxUint8))
	for i, term := range terms {
		if i == 0 || term != terms[i-1] {
			postings = append(postings, posting{term: term, def: def, length: length})
		}
		if last := &postings[len(postings)-1]; last.count < math.MaxUint8 {
			last.count++
		}
	}
	return postings
}

func endsRun(r rune) bool {
	return r <= ' ' || r < utf8.RuneSelf && strings.IndexByte("()[]{}<>,;*&=\"'`|", byte(r)) >= 0
}

func (t *tokeniser) split(run string, stems rank.Stems) (terms []uint32) {
	for _, word := range wordsOf(run, stems) {
		terms = append(terms, uint32(word.Hash))
		if word.Spellable() && word.Kind != rank.Identifier {
			t.words.LoadOrStore(word.Text, nil)
		}
	}
	return terms
}

// saveWords adds to the vocabulary. A word that falls out of use stays, but has no postings, so it never shows.
func (t *tokeniser) saveWords(tx *store.Tx) error {
	var words []string
	for word := range t.words.Range {
		words = append(words, word.(string))
	}
	slices.Sort(words)
	return tx.Exec("INSERT OR IGNORE INTO words SELECT value FROM json_each(?)", store.List(words))
}

// vocabulary keeps the words by their first letter, for one version of the index.
type vocabulary struct {
	mu        sync.Mutex
	version   int64
	byInitial map[rune][]string
}

// Words implements rank.Index.
func (g *Graph) Words(initial rune) ([]string, error) {
	v := &g.words
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.version < g.Version {
		v.version = g.Version
		v.byInitial = map[rune][]string{}
	}
	if words, cached := v.byInitial[initial]; cached {
		return words, nil
	}

	const query = "SELECT group_concat(word, ' ') FROM words WHERE word >= ? AND word < ?"
	joined, err := store.Value[string](g.db, query, string(initial), string(initial+1))
	if err != nil {
		return nil, err
	}
	v.byInitial[initial] = strings.Fields(joined)
	return v.byInitial[initial], nil
}

// Postings implements rank.Index, with each symbol as the document of its number.
func (g *Graph) Postings(terms []string) ([][]rank.Posting, error) {
	rows, err := g.terms.rowsOf(g)
	if err != nil {
		return nil, err
	}

	lists := make([][]rank.Posting, len(terms))
	hashes := hashAll(terms)
	for i, f := range g.Files {
		if rows[i].sum != f.sum {
			return nil, errOvertaken
		}
		postings := unpack[posting](rows[i].data)
		for t, term := range hashes {
			for at := seek(postings, term); at < len(postings) && postings[at].term == term; at++ {
				p := postings[at]
				lists[t] = append(lists[t], rank.Posting{Doc: g.first[f.id] + int32(p.def), Count: p.count, Length: p.length})
			}
		}
	}
	return lists, nil
}

// seek finds the first posting at or after a term. Hashes are spread evenly, so it starts from
// where the term should be, and touches far less memory than a binary search would.
func seek(postings []posting, term uint32) int {
	at := int(uint64(term) * uint64(len(postings)) >> 32)
	for at > 0 && postings[at-1].term >= term {
		at--
	}
	for at < len(postings) && postings[at].term < term {
		at++
	}
	return at
}
