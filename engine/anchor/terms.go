package anchor

import (
	"strings"
	"sync"
	"unicode/utf8"

	"mesh/engine/rank"
)

// longestTermed is how much of a name, string or line gives terms, in bytes.
const longestTermed = 400

// termsOf gives the stems of the words in a name or a string.
func termsOf(text string) (terms []string) {
	for _, t := range rank.Tokens(text[:min(len(text), longestTermed)]) {
		if t.Kind != rank.Identifier && len(t.Text) > 1 && !rank.IsStopWord(t.Text) && !isDigit(t.Text[0]) {
			terms = append(terms, t.Term())
		}
	}
	return terms
}

func stemOf(w string) string { return rank.Token{Text: w}.Term() }

// endsRun reports a character at which no word or name can go on. The terms of the runs between those are a text's own.
func endsRun(r rune) bool {
	switch r {
	case '/', '\\', '.', ':', '_', '-', '+', '#':
		return false
	}
	return r < utf8.RuneSelf && !isDigit(byte(r)) && !isLower(byte(r)|lowerCaseBit)
}

// dictionary remembers the terms of runs, since stemming is slow and code says the same things again and again.
// Its zero value is ready to use.
type dictionary struct {
	mu    sync.Mutex
	terms map[string][]string
}

func (d *dictionary) termsOfRun(run string) []string {
	const mostRuns = 50_000
	d.mu.Lock()
	defer d.mu.Unlock()
	terms, known := d.terms[run]
	if known {
		return terms
	}
	if d.terms == nil || len(d.terms) == mostRuns {
		d.terms = map[string][]string{}
	}
	terms = termsOf(run)
	d.terms[strings.Clone(run)] = terms
	return terms
}

// termsOf is the function of that name.
func (d *dictionary) termsOf(text string) (terms []string) {
	for run := range strings.FieldsFuncSeq(text[:min(len(text), longestTermed)], endsRun) {
		terms = append(terms, d.termsOfRun(run)...)
	}
	return terms
}

// termsOf gives the stems of the words inside a token.
func (f *file) termsOf(t token) []string {
	switch t.kind {
	case word:
		return f.dictionary.termsOfRun(t.text)
	case quoted:
		return f.dictionary.termsOf(t.text)
	}
	return nil
}

// termSearch finds a fact's terms in code, without stemming each word that is there.
type termSearch struct {
	terms    map[string]bool
	prefixes ['z' - 'a' + 1][]string // of the terms, by their first letter
}

func newTermSearch(terms map[string]bool) *termSearch {
	s := &termSearch{terms: terms}
	for term := range terms {
		if term != "" && isLower(term[0]) {
			s.prefixes[term[0]-'a'] = append(s.prefixes[term[0]-'a'], prefixOf(term))
		}
	}
	return s
}

// prefixOf is how every word with a stem begins. The stemmer rewrites at most the last two letters, as in possibility and possibl.
func prefixOf(stem string) string {
	if stem[1:] == "ie" { // dying, lying and tying
		return stem[:1]
	}
	return stem[:min(len(stem), max(2, len(stem)-2))]
}

// each visits those of termsOf(text) that are the fact's.
func (s *termSearch) each(d *dictionary, text string, visit func(term string)) {
	text = text[:min(len(text), longestTermed)]
	for at := 0; at < len(text); at++ {
		if !s.mayStartAt(text, at) {
			continue
		}
		start := at
		for start > 0 && !endsRun(rune(text[start-1])) {
			start--
		}
		for at < len(text) && !endsRun(rune(text[at])) {
			at++
		}
		for _, term := range d.termsOfRun(text[start:at]) {
			if s.terms[term] {
				visit(term)
			}
		}
	}
}

// mayStartAt holds for anything beyond ASCII too, which may be folded into any letter.
func (s *termSearch) mayStartAt(text string, at int) bool {
	c := text[at]
	if !isLower(c|lowerCaseBit) || at > 0 && isLower(c) && isLower(text[at-1]) {
		return c >= utf8.RuneSelf
	}
	for _, prefix := range s.prefixes[(c|lowerCaseBit)-'a'] {
		if len(text)-at >= len(prefix) && strings.EqualFold(text[at:at+len(prefix)], prefix) {
			return true
		}
	}
	return false
}

const lowerCaseBit = 0x20

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
