package claim

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mesh/engine/lazy"
	"mesh/engine/lexicon"
	"mesh/engine/rank"
)

// In code, one character is the meaning: -d is not -D, ./ is not ./... and Mb is not MB.
// This file tells such differences from those of style.

var (
	// prose matches a word or an amount, as opposed to a flag, path, operator or identifier.
	prose   = lazy.Regexp(`^(?:[\pL\pM][\pL\pM\pN]*(?:['’-][\pL\pM]+)*|[$€£]?\pN(?:[.,:]?\pN)*(?:%|-?\pL+)?|[—–])$`)
	bitUnit = lazy.Regexp(`^[0-9.,]*[kKMGT]i?b$`)
)

const (
	quoteMarks = "`\"'“”‘’«»"
	stops      = ".,;:!?。！"
)

// piece is a run of text between spaces, without the quotation marks and punctuation around it.
type piece struct {
	text       string
	quoted     bool
	first      bool // in its sentence
	afterDigit bool // so it may be a unit
}

func pieces(text string) []piece {
	var all []piece
	first := true
	afterDigit := false
	inQuotes := false
	for field := range strings.FieldsSeq(text) {
		bare := trimStop(field, stops)
		opens := strings.TrimLeft(bare, quoteMarks) != bare
		closes := strings.TrimRight(bare, quoteMarks) != bare
		p := piece{text: strings.Trim(bare, quoteMarks), quoted: inQuotes || opens, first: first, afterDigit: afterDigit}
		if p.text == "" {
			p.text = bare
		}
		all = append(all, p)
		inQuotes = p.quoted && !closes
		first = strings.ContainsAny(field[len(bare):], ".!?:")
		last, _ := utf8.DecodeLastRuneInString(field)
		afterDigit = unicode.IsDigit(last)
	}
	return all
}

// trimStop takes one punctuation mark off the end of a word, unless it may be part of it, as in ./... or user.save!
func trimStop(word, marks string) string {
	mark, size := utf8.DecodeLastRuneInString(word)
	if !strings.ContainsRune(marks, mark) {
		return word
	}
	rest := word[:len(word)-size]
	before, _ := utf8.DecodeLastRuneInString(rest)
	switch {
	case strings.ContainsRune(quoteMarks, before), prose().MatchString(rest):
		return rest
	case strings.ContainsRune(".,。", mark) && (unicode.IsLetter(before) || unicode.IsDigit(before) || before == ')'):
		return rest
	}
	return word
}

func (p piece) isCode() bool { return !prose().MatchString(p.text) || bitUnit().MatchString(p.text) }

// caseIsStyle reports whether two pieces that differ only in case still mean the same.
// restyled says that one of the texts is in a single case throughout.
func caseIsStyle(a, b piece, restyled bool) bool {
	lower := strings.ToLower(a.text)
	isUnit := strings.ContainsFunc(lower, unicode.IsDigit) || a.afterDigit && len(lower) <= 4 && !rank.IsStopWord(lower)
	if a.quoted || b.quoted || a.isCode() || b.isCode() || isUnit {
		return false
	}
	if _, isTool := lexicon.Lookup(lower); isTool {
		return true
	}
	if isCamelCase(a.text) || isCamelCase(b.text) {
		return false
	}
	_, size := utf8.DecodeRuneInString(a.text)
	onlyInitial := strings.HasSuffix(b.text, a.text[size:])
	return restyled || onlyInitial && (a.first || b.first) || len(lower) > 2 && rank.IsStopWord(lower)
}

// isRestyled reports whether a is b's sentence typed without capitals, or with nothing else.
func isRestyled(a, b string) bool {
	initial, _ := utf8.DecodeRuneInString(b)
	return a == strings.ToLower(a) && unicode.IsUpper(initial) || a == strings.ToUpper(a) && strings.Count(a, " ") > 1
}

// Tidy takes away the spacing and the end punctuation that cannot carry meaning.
func Tidy(text string) string {
	text = strings.TrimSpace(text)
	spacingCounts := strings.ContainsAny(text, "`\"") || strings.Contains(text, " '") || strings.Contains(text, "\n ") || strings.Contains(text, "\n\t")
	if !spacingCounts {
		text = strings.Join(strings.Fields(text), " ")
	}
	lastWord := strings.LastIndexAny(text, " \t\n") + 1
	return text[:lastWord] + trimStop(text[lastWord:], ".!;,。！")
}

// SameText reports whether two texts differ in nothing but the spacing, end punctuation and capitals of ordinary words.
func SameText(a, b string) bool {
	a, b = Tidy(a), Tidy(b)
	if a == b {
		return true
	}
	if !strings.EqualFold(a, b) {
		return false
	}
	restyled := isRestyled(a, b) || isRestyled(b, a)
	return slices.EqualFunc(pieces(a), pieces(b), func(x, y piece) bool {
		return x.text == y.text || caseIsStyle(x, y, restyled)
	})
}

// KeepsSpelling reports whether other has all of a text's code and quoted words, and capitalises no shared word to another meaning.
func KeepsSpelling(text, other string) bool {
	exact := map[string]bool{}
	folded := map[string]piece{}
	for _, p := range pieces(other) {
		exact[p.text] = true
		folded[strings.ToLower(p.text)] = p
	}
	restyled := isRestyled(text, other) || isRestyled(other, text)
	for _, p := range pieces(text) {
		if exact[p.text] {
			continue
		}
		twin, shared := folded[strings.ToLower(p.text)]
		if p.isCode() || p.quoted || shared && !caseIsStyle(p, twin, restyled) {
			return false
		}
	}
	return true
}

func isCamelCase(text string) bool {
	lower := strings.IndexFunc(text, unicode.IsLower)
	return lower >= 0 && strings.ContainsFunc(text[lower:], unicode.IsUpper)
}
