package facts

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// sentences splits a paragraph where a stop is followed by a space, outside code spans.
func sentences(paragraph string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		inCode := false
		for i := range len(paragraph) {
			switch paragraph[i] {
			case '`':
				inCode = !inCode
			case '.', '!', '?':
				text := paragraph[start : i+1]
				if inCode || !strings.HasPrefix(paragraph[i+1:], " ") || endsInFalseStop(text) {
					continue
				}
				if !yield(strings.TrimSpace(text)) {
					return
				}
				start = i + 1
			}
		}
		yield(strings.TrimSpace(paragraph[start:]))
	}
}

// endsInFalseStop finds an abbreviation, or a dot that stands for a folder.
func endsInFalseStop(text string) bool {
	return slices.ContainsFunc([]string{"e.g.", "i.e.", " vs.", " ."}, func(end string) bool { return strings.HasSuffix(text, end) })
}

// sentence is one that has been read for cues.
type sentence struct {
	text string // without the words that only lead into it
	cues
	words int
}

// A statement that stands on its own is neither shorter nor longer than this.
const (
	minWords = 4
	maxBytes = 320
)

// parseSentence finds a text's cues, with buffer as room for its words. What cannot be a statement gives the zero sentence.
func parseSentence(text string, buffer []string) sentence {
	if len(text) > maxBytes || text == "" || strings.ContainsAny(text[len(text)-1:], "?:,;{") {
		return sentence{}
	}
	text, leadInCues := withoutLeadIn(text)
	words := appendWords(buffer, text)
	return sentence{text: text, cues: leadInCues | cuesIn(words), words: len(words)}
}

// appendWords gives a text's words in lower case, without the punctuation around them.
// It works on bytes for speed, since all prose comes through here.
func appendWords(words []string, text string) []string {
	lower := []byte(strings.ReplaceAll(text, "’", "'"))
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	text = string(lower)

	start := 0
	for end := 0; end <= len(text); end++ {
		if end < len(text) && text[end] != ' ' {
			continue
		}
		word := strings.TrimPrefix(text[start:end], "(")
		if word != "" && word[len(word)-1] < 'a' { // the punctuation sorts before the letters
			word = strings.TrimRight(word, ".,:;!)")
		}
		words = append(words, word)
		start = end + 1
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
		text = strings.TrimLeft(text[len(candidates[i].words):], " ,:-—")
		found |= candidates[i].cue
	}
	return text, found
}

func hasPrefixFold(text, prefix string) bool {
	return strings.EqualFold(text[:min(len(text), len(prefix))], prefix)
}

// isConcrete reports whether a text names a particular thing: a number, a path, an identifier or code.
func isConcrete(text string) bool {
	if strings.ContainsAny(text, "0123456789`/_") {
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
	if !utf8.ValidString(text) || !unicode.IsLetter(first) && first != '`' {
		return false
	}
	hasOpenQuote := strings.Count(text, "`")%2 != 0 || strings.Count(text, `"`)%2 != 0
	if hasOpenQuote || startsLikeLog(text) {
		return false
	}
	plain := withoutCodeSpans(text)
	return !strings.ContainsAny(plain, "{}[]|\t") && !strings.Contains(plain, "  ") && strings.Count(plain, ": ") < 2
}

func startsLikeLog(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	levels := []string{"error", "error:", "warning", "warning:", "warn", "fatal:", "panic:", "info", "npm", "hint:"}
	return slices.Contains(levels, strings.ToLower(word))
}

// withoutCodeSpans leaves a backtick in the place of each span, so that the spaces around it stay apart.
func withoutCodeSpans(text string) string {
	var plain strings.Builder
	for i, piece := range strings.Split(text, "`") {
		if i%2 == 0 {
			plain.WriteString(piece + "`")
		}
	}
	return plain.String()
}

// capitalised leaves alone a first word that is not a plain one.
func capitalised(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz'") != "" {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
