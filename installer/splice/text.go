package splice

import (
	"bytes"
	"slices"
	"strings"
)

// noComma stands for the offset of a comma that is not there.
const noComma = -1

// removeItem takes text[start:end] out of a list or table, with one of the commas around it and its spacing.
func removeItem(text []byte, start, end, commaBefore, commaAfter int) []byte {
	if commaAfter != noComma {
		text = replace(text, commaAfter, commaAfter+1, "")
	}

	_, startsLine := indentAt(text, start)
	endsLine := isBlank(text[end:lineEnd(text, end)])
	switch {
	case startsLine && endsLine:
		start = skipBack(text, start, whitespace)
	case startsLine || commaAfter != noComma && !endsLine:
		end = skip(text, end, spaces)
	default:
		start = skipBack(text, start, spaces)
	}
	text = replace(text, start, end, "")
	if commaAfter == noComma && commaBefore != noComma {
		return replace(text, commaBefore, commaBefore+1, "")
	}

	before := text[:skipBack(text, start, spaces)]
	after := text[skip(text, start, whitespace):]
	wasOnlyItem := bytes.ContainsAny(before[len(before)-1:], "{[") && bytes.IndexAny(after, "}]") == 0
	if wasOnlyItem {
		return slices.Concat(before, after)
	}
	return text
}

// The bytes to skip within a line, and across lines.
const (
	spaces     = " \t"
	whitespace = " \t\r\n"
)

// skip is the offset after the run of some bytes that starts at offset.
func skip(text []byte, offset int, set string) int {
	return len(text) - len(bytes.TrimLeft(text[offset:], set))
}

// skipBack is the offset before the run of some bytes that ends at offset.
func skipBack(text []byte, offset int, set string) int {
	return len(bytes.TrimRight(text[:offset], set))
}

// commaAt is offset if a comma is there.
func commaAt(text []byte, offset int) int {
	if offset < len(text) && text[offset] == ',' {
		return offset
	}
	return noComma
}

// chomp takes one line ending off the end.
func chomp(text []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("\n")), []byte("\r"))
}

// replace puts addition, in the file's own line endings, in the place of text[start:end].
func replace(text []byte, start, end int, addition string) []byte {
	if bytes.Contains(text, []byte("\r\n")) {
		addition = strings.ReplaceAll(addition, "\n", "\r\n")
	}
	return slices.Concat(text[:start], []byte(addition), text[end:])
}

func insert(text []byte, at int, addition string) []byte { return replace(text, at, at, addition) }

// indentAt is the indentation of the line that holds offset, and whether only that comes before it.
func indentAt(text []byte, offset int) (indent string, startsLine bool) {
	line := text[bytes.LastIndexByte(text[:offset], '\n')+1 : offset]
	rest := bytes.TrimLeft(line, " \t")
	return string(line[:len(line)-len(rest)]), len(rest) == 0
}

func lineEnd(text []byte, offset int) int {
	if i := bytes.IndexAny(text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(text)
}

// gapAfter leaves a blank line between text and a new table.
func gapAfter(text []byte) string {
	if len(text) == 0 {
		return ""
	}
	breaks := bytes.Count(text[len(bytes.TrimRight(text, "\r\n")):], []byte("\n"))
	return strings.Repeat("\n", max(0, 2-breaks))
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }
