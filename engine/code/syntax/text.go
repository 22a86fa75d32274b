package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// oneLine turns each run of white space into a space, or just inside brackets into nothing.
func oneLine(text string) string {
	if !strings.ContainsAny(text, "\n\t") && !strings.Contains(text, "  ") {
		return strings.TrimSpace(text)
	}
	line := make([]byte, 0, len(text))
	for word := range strings.FieldsSeq(text) {
		last := len(line) - 1
		switch {
		case last < 0:
		case word[0] == ')' && line[last] == ',':
			line = line[:last]
		case word[0] != ')' && line[last] != '(':
			line = append(line, ' ')
		}
		line = append(line, word...)
	}
	return string(line)
}

// dotted writes a qualified name with dots, whatever the language's own separator.
func dotted(name string) string {
	if !strings.ContainsAny(name, `:\`) {
		return name
	}
	return strings.Join(strings.FieldsFunc(name, func(c rune) bool { return c == ':' || c == '\\' }), ".")
}

// blanked replaces every byte by a space, except line breaks.
func blanked(text string) string {
	spaces := []byte(text)
	for i, c := range spaces {
		if c != '\n' {
			spaces[i] = ' '
		}
	}
	return string(spaces)
}

func isWordByte(c byte) bool {
	return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c >= 0x80
}

// unquote takes the quotes, and a prefix such as r or @, off a string, and the sigil off a :name or @name. Other text stays as it is.
func unquote(text string) string {
	if len(text) < 2 {
		return text
	}
	if (text[0] == ':' || text[0] == '@') && isWordByte(text[1]) {
		return text[1:]
	}
	if text[0] == '<' && text[len(text)-1] == '>' && strings.ContainsFunc(text, unicode.IsLetter) {
		return text[1 : len(text)-1]
	}
	quoted := strings.TrimRight(text, "#")
	open := strings.IndexAny(quoted[:min(len(quoted), 4)], "\"'`")
	if open < 0 {
		return text
	}
	quoted = quoted[open:]
	width := 1
	if len(quoted) >= 6 && quoted[1] == quoted[0] && quoted[2] == quoted[0] {
		width = 3
	}
	if len(quoted) < 2 || !strings.HasSuffix(quoted, quoted[:width]) {
		return text
	}
	return quoted[width : len(quoted)-width]
}

// clip shortens text to at most size bytes, between characters.
func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}
