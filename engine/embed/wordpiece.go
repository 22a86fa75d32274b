package embed

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	maxWordRunes = 100  // a longer word is unknown
	continuation = "##" // begins a piece that is not the first of its word
)

// The ids of BERT's special tokens.
const (
	bertUnknownID = 100
	bertStartID   = 101
	bertEndID     = 102
)

// wordPieces splits text as BERT's uncased WordPiece does. It has the id of each piece.
type wordPieces map[string]int32

// readWordPieces reads a vocab.txt, in which a piece's id is the number of its line.
func readWordPieces(file []byte) (splitter, error) {
	vocabulary := string(file)
	pieces := make(wordPieces, strings.Count(vocabulary, "\n")+1)
	var id int32
	for line := range strings.Lines(vocabulary) {
		pieces[strings.TrimRight(line, "\r\n")] = id
		id++
	}
	if pieces["[UNK]"] != bertUnknownID || pieces["[CLS]"] != bertStartID || pieces["[SEP]"] != bertEndID {
		return nil, errors.New("not a BERT vocab.txt")
	}
	return pieces, nil
}

func (t wordPieces) tokenize(text string) []int64 {
	ids := make([]int64, 0, len(text)/3)
	word := make([]byte, 0, 64)
	endWord := func() {
		ids = t.appendPieces(ids, word)
		word = word[:0]
	}
	for _, r := range norm.NFD.String(text) {
		switch {
		case isIgnored(r):
		case unicode.IsSpace(r):
			endWord()
		case standsAlone(r):
			endWord()
			word = utf8.AppendRune(word, r)
			endWord()
		default:
			word = utf8.AppendRune(word, unicode.ToLower(r))
		}
	}
	endWord()
	return ids
}

// appendPieces splits a word greedily into the longest known pieces.
func (t wordPieces) appendPieces(ids []int64, word []byte) []int64 {
	if utf8.RuneCount(word) > maxWordRunes {
		return append(ids, bertUnknownID)
	}
	before := len(ids)
	piece := make([]byte, 0, 64)
	for prefix := ""; len(word) > 0; prefix = continuation {
		piece = append(append(piece[:0], prefix...), word...)
		id, known := t[string(piece)]
		for !known {
			piece = piece[:len(piece)-1]
			if len(piece) == len(prefix) {
				return append(ids[:before], bertUnknownID)
			}
			id, known = t[string(piece)]
		}
		ids = append(ids, int64(id))
		word = word[len(piece)-len(prefix):]
	}
	return ids
}

// isIgnored reports control characters, accents and invalid bytes.
func isIgnored(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Mn)
}

// standsAlone reports punctuation, ASCII symbols and what BERT counts as Chinese.
func standsAlone(r rune) bool {
	if r < utf8.RuneSelf {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	return unicode.IsPunct(r) ||
		0x3400 <= r && r <= 0x4DBF || 0x4E00 <= r && r <= 0x9FFF || 0xF900 <= r && r <= 0xFAFF ||
		0x20000 <= r && r <= 0x2A6DF || 0x2A700 <= r && r <= 0x2B81F ||
		0x2B920 <= r && r <= 0x2CEAF || 0x2F800 <= r && r <= 0x2FA1F
}
