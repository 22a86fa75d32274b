package route

import (
	"slices"
	"strings"
)

// scanner reads the text around a call that a parser has found. It knows only brackets, strings and comments.
type scanner struct {
	text, language string
	lineStarts     []int // and then the end of the text

	// budget is how many more bytes it may read. Nested calls are read once for each level, which could take quadratic time.
	budget int
}

func newScanner(text, language string) *scanner {
	s := &scanner{text: text, language: language, lineStarts: []int{0}, budget: 1<<20 + 20*len(text)}
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		s.lineStarts = append(s.lineStarts, end)
	}
	return s
}

func (s *scanner) exhausted() bool { return s.budget <= 0 }

// lineAt is the line of an offset, counted from 1.
func (s *scanner) lineAt(at int) int32 {
	n, _ := slices.BinarySearch(s.lineStarts, at+1)
	return int32(min(n, len(s.lineStarts)-1))
}

// has reports whether some text comes at an offset.
func (s *scanner) has(at int, text string) bool { return strings.HasPrefix(s.text[at:], text) }

// nameAt is the name that starts at an offset, if any.
func (s *scanner) nameAt(at int) string { return s.text[at : at+nameLength(s.text[at:])] }

// find gives the offsets of a name on a line, outside strings and comments.
func (s *scanner) find(name string, line int32) []int {
	if line < 1 || int(line) >= len(s.lineStarts) {
		return nil
	}
	start, end := s.lineStarts[line-1], s.lineStarts[line]
	if !strings.Contains(s.text[start:end], name) {
		return nil
	}

	var found []int
	for at := start; at < end; {
		next := s.next(at)
		if s.text[at:next] == name {
			found = append(found, at)
		}
		at = next
	}
	return found
}

// next is the offset after one name, string, comment or byte.
func (s *scanner) next(at int) int {
	if s.exhausted() {
		return len(s.text)
	}
	n := s.tokenLength(at)
	s.budget -= n
	return at + n
}

func (s *scanner) tokenLength(at int) int {
	rest := s.text[at:]
	switch s.commentCloser(at) {
	case "\n": // the line break is no part of the comment
		comment, _, _ := strings.Cut(rest, "\n")
		return len(comment)
	case "*/":
		comment, _, _ := strings.Cut(rest, "*/")
		return min(len(rest), len(comment)+len("*/"))
	}

	if rest[0] == '\\' { // an escape in a regular expression
		return min(2, len(rest))
	}
	isLifetime := s.language == "Rust" && rest[0] == '\'' && len(rest) > 2 && isNameByte(rest[1]) && rest[2] != '\''
	if isQuote(rest[0]) && !isLifetime {
		return s.stringLength(rest)
	}
	return max(1, nameLength(rest))
}

// stringLength measures the string with which some text starts. A quote that is never closed counts as one byte.
func (s *scanner) stringLength(text string) int {
	quote := text[0]
	multiline := quote == '`'
	raw := multiline && s.language == "Go"
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == quote:
			return i + 1
		case text[i] == '\n' && !multiline:
			return 1
		case text[i] == '\\' && !raw:
			i++
		}
	}
	return 1
}

// commentCloser is what would end the comment at an offset, or "" if none starts there.
func (s *scanner) commentCloser(at int) string {
	switch {
	case s.language == "Python" || s.language == "Ruby":
		if s.has(at, "#") {
			return "\n"
		}
	case s.has(at, "//"):
		return "\n"
	case s.has(at, "/*"):
		return "*/"
	case s.language == "PHP" && s.has(at, "#") && !s.has(at, "#["):
		return "\n"
	}
	return ""
}

// isBlank reports whether white space or a comment starts at an offset.
func (s *scanner) isBlank(at int) bool { return s.text[at] <= ' ' || s.commentCloser(at) != "" }

// skipBlank is the offset after any white space and comments.
func (s *scanner) skipBlank(at int) int {
	for at < len(s.text) && s.isBlank(at) {
		at = s.next(at)
	}
	return at
}

// list splits what follows an opening bracket at its commas. The end is after the closing bracket.
func (s *scanner) list(at int) (items []string, end int) { return s.splitList(at, false) }

// bareList splits Ruby's arguments without brackets, which end with their line or at a block.
func (s *scanner) bareList(at int) (items []string, end int) { return s.splitList(at, true) }

func (s *scanner) splitList(at int, bare bool) (items []string, end int) {
	itemStart, itemEnd := -1, -1 // -1 between items
	endItem := func() {
		if itemStart >= 0 {
			items = append(items, s.text[itemStart:itemEnd])
			itemStart = -1
		}
	}

	depth := 0
	for at < len(s.text) {
		b := s.text[at]
		next := s.next(at)
		closes := b == ')' || b == ']' || b == '}'
		afterComma := itemStart < 0 && items != nil
		switch {
		case bare && depth == 0 && (b == '\n' && !afterComma || b == ';' || s.text[at:next] == "do"):
			endItem()
			return items, at
		case s.isBlank(at):
		case depth == 0 && b == ',':
			endItem()
		case depth == 0 && closes:
			endItem()
			return items, next
		default:
			if itemStart < 0 {
				itemStart = at
			}
			itemEnd = next
			if b == '(' || b == '[' || b == '{' {
				depth++
			} else if closes {
				depth--
			}
		}
		at = next
	}
	endItem()
	return items, at
}
