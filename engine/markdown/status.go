package markdown

import (
	"slices"
	"strings"
	"unicode"

	"mesh/engine/lazy"
)

var statusLine = lazy.Regexp(`(?im)^(?:[-*+>|:] *)?[*_]*(?:decision )?status[*_]* *[:|=][*_ ]*(.+)$`)

// Status finds the status of a decision record, in a line such as "Status: rejected", or in a table of one row.
func Status(text string) (status string, found bool) {
	if !strings.Contains(text, "tatus") && !strings.Contains(text, "TATUS") { // far quicker than the pattern
		return "", false
	}
	if status, found := statusInColumn(text); found {
		return status, true
	}
	match := statusLine().FindStringSubmatch(text)
	if match == nil {
		return "", false
	}
	return match[1], true
}

func statusInColumn(table string) (status string, found bool) {
	rows := strings.SplitN(table, "\n", 4)
	if len(rows) != 3 || strings.Trim(rows[1], "|-: ") != "" {
		return "", false
	}
	isStatus := func(cell string) bool { return strings.EqualFold(strings.Trim(cell, "*_ "), "status") }
	column := slices.IndexFunc(strings.Split(rows[0], "|"), isStatus)
	cells := strings.Split(rows[2], "|")
	if column < 0 || column >= len(cells) {
		return "", false
	}
	return cells[column], true
}

// IsOutOfForce reports whether a status says that what the record describes does not hold.
func IsOutOfForce(status string) bool {
	const words = "rejected superseded superceded deprecated obsolete outdated withdrawn declined abandoned replaced " +
		"reverted retired archived cancelled canceled deferred postponed proposed draft pending not"
	given := strings.FieldsFunc(strings.ToLower(status), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return slices.Contains(given, word) })
}
