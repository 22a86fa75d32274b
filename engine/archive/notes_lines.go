package archive

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// fenceOf returns the backticks or tildes with which a line opens a block of code, or "".
func fenceOf(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	rest := strings.TrimLeft(line, line[:1])
	if strings.Contains(rest, line[:3]) {
		return ""
	}
	return line[:len(line)-len(rest)]
}

// isLabelItem reports whether an item, such as "Rejected:", is about the next ones although they are not indented.
func isLabelItem(item string) bool {
	return endsWithColon(item) && len(item) <= maxHeading && !strings.Contains(item, "[")
}

// listItem returns what follows a bullet or a number.
func listItem(line string) (string, bool) {
	end := strings.IndexFunc(line+" ", unicode.IsSpace)
	marker := line[:end]
	text := strings.TrimLeftFunc(line[end:], unicode.IsSpace)
	digits := strings.TrimRight(marker, ".)")
	numbered := digits != "" && len(digits) == len(marker)-1 && strings.Trim(digits, "0123456789") == ""
	return text, numbered || marker == "-" || marker == "*" || marker == "+"
}

func indentOf(line string) int {
	const tabWidth = 4
	space := line[:len(line)-len(strings.TrimLeftFunc(line, unicode.IsSpace))]
	return utf8.RuneCountInString(space) + (tabWidth-1)*strings.Count(space, "\t")
}

func endsWithColon(line string) bool {
	line = strings.TrimRight(line, "*_ \t")
	return strings.HasSuffix(line, ":") || strings.HasSuffix(line, "：")
}

func endsSentence(line string) bool {
	line = strings.TrimRight(line, "*_ \t")
	return strings.HasSuffix(line, ".") || strings.HasSuffix(line, "。")
}
