package embed

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The patterns that cut a text into words, from each model's tokenizer.json. Go's \s is only ASCII, so it is spelled out.
// Go cannot look ahead either, so a run of white space is a group, from which nextWord gives the last character back.
const (
	space       = `\t-\r\x{85}\p{Z}`
	upper       = `[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`
	lower       = `[\p{Ll}\p{Lm}\p{Lo}\p{M}]`
	symbols     = ` ?[^` + space + `\p{L}\p{N}]+`
	leader      = `[^\r\n\p{L}\p{N}]?`
	contraction = `'s|'t|'re|'ve|'m|'ll|'d`
	spaceRun    = `([` + space + `]+)`

	gpt2Words  = contraction + `| ?\p{L}+| ?\p{N}+|` + symbols + `|` + spaceRun
	o200kWords = leader + upper + `*` + lower + `+(?i:` + contraction + `)?|` + leader + upper + `+` + lower + `*(?i:` + contraction + `)?|` +
		`\p{N}{1,3}|` + symbols + `[\r\n/]*|[` + space + `]*[\r\n]+|` + spaceRun
)

// maxWordBytes is where a longer word is cut, since the time to merge one grows with the square of its length.
const maxWordBytes = 1024

// bytePairRules is what a model's tokenizer.json says beside its vocabulary.
type bytePairRules struct {
	words           string // the pattern
	composes        bool   // text is put in Unicode's form C first
	wholeWordsFirst bool   // a word that is a token is taken whole, even if no merges lead to it

	// Runs of spaces may have tokens of their own, whose ids fall by one for each further space.
	twoSpacesID     int64
	longestSpaceRun int
}

// bytePairs splits text by byte-level byte-pair encoding.
type bytePairs struct {
	bytePairRules
	pattern    *regexp.Regexp
	vocabulary packedVocabulary
}

func (r bytePairRules) read(vocabulary []byte) (splitter, error) {
	pattern, err := regexp.Compile(`^(?:` + r.words + `)`)
	if err != nil {
		return nil, err
	}
	return bytePairs{r, pattern, vocabulary}, nil
}

func (t bytePairs) tokenize(text string) []int64 {
	text = strings.ToValidUTF8(text, "")
	if t.composes {
		text = strings.ReplaceAll(norm.NFC.String(text), norm.GraphemeJoiner, "") // Go puts one in a long run of accents
	}
	ids := make([]int64, 0, len(text)/3)
	for t.longestSpaceRun > 0 {
		start := strings.Index(text, "  ")
		if start < 0 {
			break
		}
		run := text[start:min(start+t.longestSpaceRun, len(text))]
		spaces := len(run) - len(strings.TrimLeft(run, " "))
		ids = t.appendWords(ids, text[:start])
		ids = append(ids, t.twoSpacesID-int64(spaces-2))
		text = text[start+spaces:]
	}
	return t.appendWords(ids, text)
}

func (t bytePairs) appendWords(ids []int64, text string) []int64 {
	for text != "" {
		word := t.nextWord(text)
		text = text[len(word):]
		for piece := range slices.Chunk([]byte(word), maxWordBytes) {
			ids = t.appendMerged(ids, piece)
		}
	}
	return ids
}

// nextWord returns the start of a text. The patterns match any character.
func (t bytePairs) nextWord(text string) string {
	match := t.pattern.FindStringSubmatch(text)
	word, spaces := match[0], match[1]
	if len(word) < len(text) && utf8.RuneCountInString(spaces) > 1 { // the last space belongs to the word after it
		_, size := utf8.DecodeLastRuneInString(word)
		return word[:len(word)-size]
	}
	return word
}

// appendMerged starts from a word's bytes, and keeps joining the two neighbours that make the token with the lowest id.
// These vocabularies are numbered in the order of their merges, so the list of merges is not needed.
func (t bytePairs) appendMerged(ids []int64, word []byte) []int64 {
	if id := t.vocabulary.id(word); t.wholeWordsFirst && id != noToken {
		return append(ids, id)
	}
	bounds := make([]int, len(word)+1)
	for i := range bounds {
		bounds[i] = i
	}
	joined := func(i int) int64 { return t.vocabulary.id(word[bounds[i]:bounds[i+2]]) }
	pairs := make([]int64, len(word)-1)
	for i := range pairs {
		pairs[i] = joined(i)
	}

	for len(pairs) > 0 && slices.Min(pairs) != noToken {
		i := slices.Index(pairs, slices.Min(pairs))
		bounds = slices.Delete(bounds, i+1, i+2)
		pairs = slices.Delete(pairs, i, i+1)
		for j := max(i-1, 0); j <= i && j < len(pairs); j++ {
			pairs[j] = joined(j)
		}
	}
	for i := range len(bounds) - 1 {
		if id := t.vocabulary.id(word[bounds[i]:bounds[i+1]]); id != noToken { // a vocabulary may lack a rare byte
			ids = append(ids, id)
		}
	}
	return ids
}

// noToken is above every id.
const noToken = math.MaxInt64
