package facts

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mesh/capture/transcript"
	"mesh/engine/markdown"
)

// sentence is one that has been read for cues.
type sentence struct {
	text   string // without the words that only lead into it
	source transcript.Source
	words  []string // one for each field of the text
	cues
}

// A statement that stands on its own is neither shorter nor longer than this.
const (
	minWords = 4
	maxBytes = 320
)

// parseSentence finds a text's cues. One that cannot be a statement may still complain of another, or withdraw it.
func parseSentence(text string, source transcript.Source) sentence {
	const longestRead = 4 * maxBytes
	s := sentence{source: source}
	s.text, s.cues = withoutLeadIn(text[:min(len(text), longestRead)])
	s.words = wordsOf(s.text)
	for m := range matches(s.words) {
		s.cues |= m.cue
	}
	if len(text) > maxBytes || text == "" || strings.ContainsAny(text[len(text)-1:], "?:,;{") {
		s.cues |= unsure
	}
	return s
}

// wordsOf gives a text's words in lower case, without the punctuation around them.
func wordsOf(text string) []string {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(text, "’", "'")))
	for i, word := range words {
		words[i] = strings.TrimRight(strings.TrimLeft(word, "("), ".,:;!?)")
		if strings.HasPrefix(word, "`") && strings.HasSuffix(words[i], "`") {
			words[i] = strings.Trim(words[i], "`")
		}
	}
	return words
}

// withoutLeadIn drops words such as "ok, " and "from now on, " from the start of a text, and returns their cues.
func withoutLeadIn(text string) (rest string, found cues) {
	const lowerCaseBit = 'a' - 'A'
	for text != "" {
		candidates := leadIns()[text[0]|lowerCaseBit]
		i := slices.IndexFunc(candidates, func(lead leadIn) bool { return hasPrefixFold(text, lead.words) })
		if i < 0 {
			break
		}
		text = strings.TrimSpace(text[len(candidates[i].words):])
		found |= candidates[i].cue
	}
	return text, found
}

func hasPrefixFold(text, prefix string) bool {
	return strings.EqualFold(text[:min(len(text), len(prefix))], prefix)
}

const digits = "0123456789"

// isConcrete reports whether a text names a particular thing: a number, a path, an identifier or code.
func isConcrete(text string) bool {
	if strings.ContainsAny(text, digits+"`/_*") {
		return true
	}
	dotsInWords := strings.Count(strings.TrimRight(text, "."), ".") - strings.Count(text, ". ")
	return dotsInWords > 0
}

// hasName reports whether a word after the first has a capital.
func hasName(text string) bool {
	_, rest, _ := strings.Cut(text, " ")
	return strings.ContainsFunc(strings.ReplaceAll(rest, "I ", ""), unicode.IsUpper)
}

// isProse tells a sentence from a line of a log or of code, and from words that are only quoted.
func isProse(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	if !utf8.ValidString(text) || !unicode.IsLetter(first) && !strings.ContainsRune("`*_.@~-", first) {
		return false
	}
	plain := markdown.MaskCode(text)
	hasOpenQuote := strings.Contains(plain, "`") || strings.Count(plain, `"`)%2 != 0
	if hasOpenQuote || startsLikeLog(text) || strings.Contains(plain, "  ") || strings.Count(plain, ": ") > 1 {
		return false
	}
	return !slices.ContainsFunc(strings.Split(plain, " "), isCode)
}

// isCode finds brackets and bars, except in a path such as src/**/*.{ts,tsx}.
func isCode(word string) bool {
	return strings.ContainsAny(word, "{}[]|\t") && !strings.ContainsAny(word, "/*")
}

func startsLikeLog(text string) bool {
	word, _, _ := strings.Cut(strings.ToLower(text), " ")
	return isOneOf(word, "error error: warning warning: warn fatal: panic: info hint:")
}

// capitalised changes only an everyday word, since "pnpm" or "main" is a name as it stands.
func capitalised(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if !isOneOf(word, "the a an all our we we've we'll we're i i'd i've let's you always never use don't do stop avoid prefer keep put run write only") {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
