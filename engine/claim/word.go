package claim

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mesh/engine/lexicon"
	"mesh/engine/rank"
)

// word is a word, a piece of code or an amount with its unit.
type word struct {
	text    string // in lower case
	key     string // the same for all of its forms; empty if that is the stem of its text
	stop    rune   // the punctuation that follows it, if any
	capital bool
	code    bool // quoted, or shaped like a path or an identifier
	tool    lexicon.Tool
	amount  amount
}

func (w word) is(list string) bool { return isListed(list, w.text) }

func (w word) isTool() bool { return w.tool.Name != "" }

func (w word) isAmount() bool { return w.amount.unit != "" }

// isName reports whether a word that does not begin a sentence names one particular thing.
func (w word) isName() bool { return w.capital || w.code || w.isTool() }

// wordAt returns words[i], or an empty word beyond either end.
func wordAt(words []word, i int) word {
	if i < 0 || i >= len(words) {
		return word{}
	}
	return words[i]
}

func hasAny(words []word, list string) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.is(list) })
}

// isSame stems only the words that begin alike, since stemming is slow and keeps the first letter.
func (w word) isSame(other word) bool {
	own := cmp.Or(w.key, w.text)
	theirs := cmp.Or(other.key, other.text)
	if own == "" || theirs == "" || own[0] != theirs[0] {
		return own == theirs
	}
	return w.stem() == other.stem()
}

func (w word) stem() string {
	if w.key != "" {
		return w.key
	}
	return rank.Token{Text: w.text}.Term()
}

func readWords(text string) []word {
	text = strings.ReplaceAll(text, "’", "'")
	text = strings.ReplaceAll(text, "\n", " ; ")
	words := make([]word, 0, strings.Count(text, " ")+1)
	for field := range strings.FieldsSeq(text) {
		if name, value, found := strings.Cut(field, "="); found && name != "" && value != "" {
			words = appendField(words, name)
			words = appendField(words, "=")
			field = value
		}
		words = appendField(words, field)
	}
	return words
}

// appendField adds the words in a run of text between spaces.
func appendField(words []word, field string) []word {
	bare := strings.TrimRight(field, stops)
	unquoted := strings.Trim(bare, quoteMarks+"()")
	if unquoted != "" {
		for _, text := range standardForms(strings.ToLower(unquoted)) {
			w := word{text: text, capital: startsUpper(unquoted)}
			w.code = strings.ContainsAny(bare, "`\"") || !isProse(unquoted)
			words = appendWord(words, w)
		}
	}
	if bare != field && len(words) > 0 {
		words[len(words)-1].stop, _ = utf8.DecodeLastRuneInString(field)
	}
	return words
}

// appendWord adds w, or joins it to the last word if the two are a phrase or an amount.
func appendWord(words []word, w word) []word {
	previous := wordAt(words, len(words)-1)
	if previous.stop == 0 {
		phrase := previous.text + "_" + w.text
		isPassive := phrase == "used_to" && wordAt(words, len(words)-2).is(presentBe+negations) // "is used to sign"
		if isListed(changeAdverbs, phrase) && !isPassive {
			words[len(words)-1] = word{text: phrase, key: phrase}
			return words
		}
		if measure, ok := previous.amount.in(w.text); ok {
			words[len(words)-1] = word{text: previous.text + w.text, key: measure.String(), amount: measure}
			return words
		}
	}

	if w.text == "has" {
		w.key = "have"
	}
	if number, ok := readAmount(w.text); ok {
		w.amount = number
		if !strings.HasSuffix(w.text, "0") || !strings.Contains(w.text, ".") { // version 1.20 is not 1.2
			w.key = number.String()
		}
	}
	// An everyday word such as "go" names a tool only if it is written as a name.
	tool, known := lexicon.Lookup(w.text)
	if known && (!tool.Everyday || w.code || w.capital && len(words) > 0) {
		w.tool = tool
		w.key = tool.Name
	}
	return append(words, w)
}

// isProse spares most words the pattern, which is slow.
func isProse(text string) bool {
	isOnlyLetters := !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	return isOnlyLetters || prose().MatchString(text)
}

func startsUpper(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}
