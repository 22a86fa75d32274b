package claim

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"mesh/engine/lexicon"
	"mesh/engine/rank"
)

type kind uint8

const (
	plain   kind = iota
	number       // an amount, version, time or date
	option       // one value of a listed choice
	tool         // known to the lexicon
	literal      // a path, identifier or quotation
	name         // a capitalised word inside a sentence
	label        // a number that says which one: "worker 3"
	mark         // punctuation
)

// term is a word or phrase, and the place that it has in its clause.
type term struct {
	trait
	word
	kind     kind
	key      string // equal for two ways to write one thing
	family   string // equal for numbers or options that can stand in for each other
	tool     lexicon.Tool
	measured bool // a number with a unit

	link    string // the preposition that governs it
	aside   bool   // it is in a phrase that only says where or for what: "a race in parser.go"
	joined  bool   // it directly follows the term before it
	subject bool
	side    int // -1 on the first or source side of a relation, 1 on the other, else 0
}

func readTerms(words []word) []term {
	terms := make([]term, 0, len(words))
	previous := term{kind: mark}
	for len(words) > 0 {
		t, taken := readTerm(words, previous)
		terms, words, previous = append(terms, t), words[taken:], t
	}
	return terms
}

func readTerm(words []word, previous term) (term, int) {
	w := words[0]
	if strings.Contains(marks, w.text) {
		return term{word: w, kind: mark}, 1
	}
	e, taken := lookup(words)
	text := cmp.Or(e.usual, w.text)
	if (w.text == "a" || w.text == "an") && taken == 1 && previous.has(link|pivot) {
		if _, n := readUnit(words[1:]); n > 0 {
			text = "1"
		}
	}
	if t, n, ok := readNumber(text, words[taken:]); ok {
		t.word = w
		if t.family == count && (previous.kind == tool || previous.key == "version") {
			t.family = version
		}
		if t.family == "s" && previous.key == "every" {
			t.key, t.family = "every "+t.key, period
		}
		return t, taken + n
	}
	inSentence := previous.kind != mark || previous.text == ","
	if w.literal && !e.has(scope|choice) || w.text == "a" && w.capital && previous.kind != mark {
		e.trait = 0
	}
	t := term{trait: e.trait, word: w, key: text, family: e.family}
	if t.has(filler) {
		return t, taken
	}
	t.key = stem(text)
	found, isTool := lexicon.Lookup(text)
	switch {
	case t.has(scope):
	case isTool && (!found.Everyday || w.literal || w.capital && inSentence || e.trait == 0 && (w.capital || previous.has(link|light|not))):
		t.kind, t.key, t.tool, t.trait = tool, stem(found.Name), found, 0
	case t.has(choice):
		t.kind = option
	case w.literal:
		t.kind = literal
	case w.capital && inSentence && e.usual == "":
		t.kind = name
	}
	return t, taken
}

// stem is exact enough for English. Elsewhere it drops the letters that endings are commonly made of.
func stem(text string) string {
	if n := utf8.RuneCountInString(text); n > 5 && n < len(text) {
		return strings.TrimRight(text, "aeinosаеиоуыяюйь")
	}
	return rank.Token{Text: text}.Term()
}

func (t term) isNamed() bool { return t.kind == tool || t.kind == literal || t.kind == name }

func (t term) isPastForm() bool { return t.kind == plain && strings.HasSuffix(t.text, "ed") }

// inflected reports whether the term ends as a verb might.
func (t term) inflected() bool {
	return t.isPastForm() || t.kind == plain && strings.HasSuffix(t.text, "s") && !strings.HasSuffix(t.text, "ss")
}

// rivals reports whether two different terms are values of one sort.
func (t term) rivals(other term) bool {
	switch {
	case t.kind != other.kind:
		return t.literal && other.literal && t.isNamed() && other.isNamed() && t.link == other.link
	case t.kind == tool:
		return t.tool.Replaces(other.tool)
	case t.kind == number && (t.family == version || other.family == version):
		return t.family == other.family || t.family == count || other.family == count
	case t.kind == number || t.kind == option:
		return t.family == other.family
	}
	return t.isNamed() && (t.link == other.link || other.link == "to" || strings.Contains(t.key, "/") && strings.Contains(other.key, "/"))
}
