// Package rank turns text into search terms, and scores documents against a query
// by keyword and by meaning. It knows nothing of where documents are kept.
//
// A search has three steps:
//
//  1. Match scores each document by BM25. A word of the query may be met by a variant, such as a correction or a longer form.
//  2. Best adds that to the document's cosine. The closer the model's best match is, the less the words count.
//  3. Judge says which of the best are answers: those that stand out from the corpus and are not about something else.
package rank

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// Kind is what sort of thing a Token is.
type Kind int

const (
	Word       Kind = iota // a word or number on its own
	Part                   // a word inside an identifier or path
	Identifier             // a whole identifier or path, without its separators
	Gram                   // one or two characters of a script written without spaces
)

// Token is one searchable piece of text.
type Token struct {
	Text string // lower case, without accents
	Kind Kind
	// Parts is how many of the tokens just before an Identifier are pieces of it.
	Parts int
	// Name marks a token that is written like the name of one particular thing: with
	// a capital in mid-sentence, or as code. Only the whole of an identifier has it.
	Name bool
}

// maxToken keeps a pasted blob from bloating the index. A longer token is known by its start.
const maxToken = 64

// Term is the form under which the token is indexed.
func (t Token) Term() string {
	if len(t.Text) > maxToken {
		return strings.ToValidUTF8(t.Text[:maxToken], "")
	}
	if len(t.Text) < 3 || !isLowerASCII(t.Text) {
		return t.Text
	}
	stemmer := snowballstem.NewEnv(t.Text)
	english.Stem(stemmer)
	return stemmer.Current()
}

// Stems remembers the terms of tokens, for a caller that reads much text.
type Stems map[string]string

// Term is the token's term.
func (s Stems) Term(t Token) string {
	term, known := s[t.Text]
	if !known {
		term = t.Term()
		s[t.Text] = term
	}
	return term
}

func isLowerASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < 'a' || r > 'z' })
}

func termOf(word string) string { return Token{Text: word}.Term() }

// Spellable reports whether the token is a word that may be mistyped or abbreviated.
func (t Token) Spellable() bool {
	const shortest, longest = 4, 24
	n := utf8.RuneCountInString(t.Text)
	if t.Kind == Gram || n < shortest || n > longest {
		return false
	}
	return !strings.ContainsFunc(t.Text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// Tokens splits text. An identifier gives both its parts and itself, so that
// getUserById is found by get_user_by_id and by "user id".
func Tokens(text string) []Token {
	var tokens []Token
	runes := fold(text)
	midSentence := false
	for start := 0; start < len(runes); {
		end := start + 1
		switch {
		case isUnspaced(runes[start]):
			for end < len(runes) && isUnspaced(runes[end]) {
				end++
			}
			tokens = appendGrams(tokens, runes[start:end])
		case isWordy(runes[start]):
			end = endOfRun(runes, start)
			tokens = appendRun(tokens, string(runes[start:end]), midSentence)
			midSentence = true
		case strings.ContainsRune(".?!:\n", runes[start]):
			midSentence = false
		}
		start = end
	}
	return tokens
}

// fold gives one spelling to what Unicode writes in several ways, and drops accents.
func fold(text string) []rune {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return []rune(text)
	}
	const firstAccent, lastAccent = 0x300, 0x36f
	dropAccent := func(r rune) rune {
		if r >= firstAccent && r <= lastAccent {
			return -1
		}
		return r
	}
	decomposed := norm.NFKD.String(text)
	return []rune(norm.NFC.String(strings.Map(dropAccent, decomposed)))
}

// isUnspaced reports a character of a script in which spaces do not mark off words.
func isUnspaced(r rune) bool {
	const firstThai = 0xe00 // all of those scripts lie above it
	if r < firstThai {
		return false
	}
	return r == 'ー' || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func isWordy(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !isUnspaced(r)
}

// appendGrams adds each pair of neighbours, and each character that is a word alone.
func appendGrams(tokens []Token, run []rune) []Token {
	for i, r := range run {
		if len(run) == 1 || unicode.Is(unicode.Han, r) {
			tokens = append(tokens, Token{Text: string(r), Kind: Gram})
		}
		if i > 0 {
			tokens = append(tokens, Token{Text: string(run[i-1 : i+1]), Kind: Gram})
		}
	}
	return tokens
}

const digits = "0123456789"

// The separators inside identifiers, loosest first.
const (
	pathSeparators   = `/\`
	memberSeparators = ".:"
	wordSeparators   = "_-"
	separators       = pathSeparators + memberSeparators + wordSeparators
)

// endOfRun finds the end of the word or identifier that begins at start.
func endOfRun(runes []rune, start int) int {
	const maxSeparators = 3 // in a row, as in "://"
	end := start
	for i := start; i < len(runes); i++ {
		if isWordy(runes[i]) {
			end = i + 1
		} else if !strings.ContainsRune(separators, runes[i]) || i-end >= maxSeparators {
			break
		}
	}
	suffix := string(runes[end:min(end+2, len(runes))])
	switch { // C++ and C# are not C
	case end-start > 1:
		return end
	case suffix == "++":
		return end + 2
	case strings.HasPrefix(suffix, "#"):
		return end + 1
	}
	return end
}

// appendRun adds the tokens of one word or identifier.
func appendRun(tokens []Token, run string, midSentence bool) []Token {
	first := len(tokens)
	tokens, _ = appendPieces(tokens, run, pathLevel)
	if len(tokens) == first+1 {
		tokens[first].Kind = Word
	}
	tokens[len(tokens)-1].Name = isName(run, midSentence)
	return tokens
}

func isName(run string, midSentence bool) bool {
	initial, size := utf8.DecodeRuneInString(run)
	switch {
	case len(run) < 3 || !strings.ContainsFunc(run, unicode.IsLetter):
		return false
	case strings.ContainsAny(run, "_"+digits):
		return !unicode.IsDigit(initial) || strings.ContainsFunc(run, unicode.IsUpper) // 40P01, but not 30s
	case strings.Contains(run, "-"):
		return false
	}
	return midSentence && unicode.IsUpper(initial) || strings.ContainsFunc(run[size:], unicode.IsUpper)
}

// The levels at which an identifier is split, loosest first.
const (
	pathLevel = iota
	memberLevel
	wordLevel
	camelLevel
)

// appendPieces splits s at one level of separators, and returns it joined up again without them.
func appendPieces(tokens []Token, s string, level int) ([]Token, string) {
	if s != "" && isLowerASCII(s) { // as most words are, and no level splits them
		return append(tokens, Token{Text: s, Kind: Part}), s
	}

	var pieces []string
	switch level {
	case pathLevel, memberLevel, wordLevel:
		set := [...]string{pathSeparators, memberSeparators, wordSeparators}[level]
		pieces = strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(set, r) })
	case camelLevel:
		pieces = splitCamel(s)
	default:
		word := strings.ToLower(s)
		return append(tokens, Token{Text: word, Kind: Part}), word
	}
	first := len(tokens)
	for i, piece := range pieces {
		tokens, pieces[i] = appendPieces(tokens, piece, level+1)
	}
	whole := strings.Join(pieces, "")
	if len(pieces) > 1 {
		if strings.Trim(whole, digits) == "" {
			whole = strings.Join(pieces, "+") // 1.23 is neither 12.3 nor 123
		}
		tokens = append(tokens, Token{Text: whole, Kind: Identifier, Parts: len(tokens) - first})
	}
	return tokens, whole
}

// splitCamel breaks before a capital that starts a word, and between a word and a number.
// It leaves whole the likes of k8s, URLs and hashes, whose pieces would mean nothing.
func splitCamel(s string) []string {
	var pieces []string
	runes := []rune(s)
	start := 0
	for i := 1; i < len(runes); i++ {
		if startsPiece(runes, start, i) {
			pieces = append(pieces, string(runes[start:i]))
			start = i
		}
	}
	return append(pieces, string(runes[start:]))
}

// startsPiece reports whether the piece that began at start ends before runes[i].
func startsPiece(runes []rune, start, i int) bool {
	piece := runes[start:i]
	here := runes[i]
	rest := runes[i+1:]
	startsWord := len(rest) > 1 && unicode.IsLower(rest[0]) && unicode.IsLower(rest[1])
	switch {
	case unicode.IsUpper(here) && (unicode.IsLower(runes[i-1]) || startsWord): // getUser, HTTPServer
		return true
	case unicode.IsDigit(here): // sha256, but not s3
		return (len(piece) > 2 || len(rest) > 1) && all(piece, unicode.IsLetter) && all(rest, unicode.IsDigit)
	default: // 30ms
		return unicode.IsLetter(here) && start == 0 && all(piece, unicode.IsDigit) && all(rest, unicode.IsLetter)
	}
}

func all(runes []rune, is func(rune) bool) bool {
	for _, r := range runes {
		if !is(r) {
			return false
		}
	}
	return true
}
