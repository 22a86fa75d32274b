package survey

import (
	"bytes"
	"strings"

	"mesh/engine/code/index"
)

// stem is a part of a name that a program completes as it runs, as in "visit_" + kind.
type stem struct {
	language, text string
	isSuffix       bool
}

// appendStem notes a word that starts or ends a string, and is joined to something or has something put in next to it.
func appendStem(stems []stem, language string, before, word, after []byte) []stem {
	isQuote := func(c byte) bool { return c == '"' || c == '\'' || c == '`' }
	if len(before) == 0 || len(after) == 0 {
		return stems
	}
	opens, closes := isQuote(before[len(before)-1]), isQuote(after[0])
	joins := func(next []byte) bool {
		return len(next) > 0 && (next[0] == '+' || next[0] == '.' && language == "PHP")
	}
	switch last := before[len(before)-1]; {
	case opens && (strings.IndexByte("%{#$", after[0]) >= 0 || closes && (word[len(word)-1] == '_' || joins(bytes.TrimLeft(after[1:], " ")))):
		return append(stems, stem{language, string(word), false})
	case closes && last == '%':
		return append(stems, stem{language, string(word[1:]), true})
	case closes && last == '}':
		return append(stems, stem{language, string(word), true})
	case closes && opens:
		if lead := bytes.TrimRight(before[:len(before)-1], " "); joins(lead[max(0, len(lead)-1):]) {
			return append(stems, stem{language, string(word), true})
		}
	}
	return stems
}

// appendPasted notes a word that a C macro joins to another.
func appendPasted(stems []stem, before, word, after []byte) []stem {
	if bytes.HasPrefix(bytes.TrimLeft(after, " "), []byte("##")) {
		return append(stems, stem{"C", string(word), false})
	}
	if bytes.HasSuffix(bytes.TrimRight(before, " "), []byte("##")) {
		return append(stems, stem{"C", string(word), true})
	}
	return stems
}

func hasStem(s index.Symbol, stems map[stem]bool) bool {
	const shortest = 3
	name, language := s.Def().Name, s.File.Language
	if isC(s.File) {
		language = "C"
	}
	for n := shortest; n < len(name); n++ {
		if stems[stem{language, name[:n], false}] || stems[stem{language, name[len(name)-n:], true}] {
			return true
		}
	}
	return false
}
