package survey

import (
	"bytes"
	"cmp"
	"strings"

	"mesh/engine/code/index"
)

// affix is the start or end of a name that a program completes as it runs, as in "visit_" + kind.
type affix struct {
	language, text string
	isSuffix       bool
}

// affixInString reports whether a word at the start or end of a string is joined to something else.
// before and after are the rest of its line.
func affixInString(language string, before, word, after []byte) (affix, bool) {
	if len(before) == 0 || len(after) == 0 {
		return affix{}, false
	}
	previous, next := before[len(before)-1], after[0]
	opensString, closesString := isQuote(previous), isQuote(next)

	isSuffix := false
	switch {
	case opensString && strings.IndexByte("%{#$", next) >= 0: // "visit_{kind}"
	case opensString && closesString && (word[len(word)-1] == '_' || startsWithConcat(after[1:], language)): // "visit" + kind
	case closesString && previous == '%': // "%s_handler"
		word = word[1:]
		isSuffix = true
	case closesString && previous == '}': // "{kind}_handler"
		isSuffix = true
	case opensString && closesString && endsWithConcat(before[:len(before)-1], language): // kind + "_handler"
		isSuffix = true
	default:
		return affix{}, false
	}
	return affix{language: language, text: string(word), isSuffix: isSuffix}, true
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// isConcat reports whether a character is the operator that joins strings.
func isConcat(c byte, language string) bool { return c == '+' || c == '.' && language == "PHP" }

func startsWithConcat(code []byte, language string) bool {
	code = bytes.TrimLeft(code, " ")
	return len(code) > 0 && isConcat(code[0], language)
}

func endsWithConcat(code []byte, language string) bool {
	code = bytes.TrimRight(code, " ")
	return len(code) > 0 && isConcat(code[len(code)-1], language)
}

// affixInMacro reports whether a C macro pastes a word to another.
func affixInMacro(before, word, after []byte) (affix, bool) {
	switch {
	case bytes.HasPrefix(bytes.TrimLeft(after, " "), []byte("##")):
		return affix{language: "C", text: string(word)}, true
	case bytes.HasSuffix(bytes.TrimRight(before, " "), []byte("##")):
		return affix{language: "C", text: string(word), isSuffix: true}, true
	}
	return affix{}, false
}

// placeOfAffix gives the place of an affix of its language with which a symbol's name starts or ends, if there is one.
func placeOfAffix(s index.Symbol, affixes map[affix]string) string {
	const shortest = 3
	name := s.Def().Name
	language := s.File.Language
	if isC(s.File) {
		language = "C"
	}
	for n := shortest; n < len(name); n++ {
		prefix := affix{language: language, text: name[:n]}
		suffix := affix{language: language, text: name[len(name)-n:], isSuffix: true}
		if place := cmp.Or(affixes[prefix], affixes[suffix]); place != "" {
			return place
		}
	}
	return ""
}
