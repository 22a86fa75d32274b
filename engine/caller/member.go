package caller

import (
	"strings"
	"unicode"
)

// At joins an author to the member of a team on whose machine it wrote, as in codex@ada.
// Name never yields one, so nobody who calls here can pass for a teammate, or a teammate for them.
const At = "@"

// IsTeammatesAgent reports whether an author is an agent on another member's machine.
func IsTeammatesAgent(author string) bool {
	name, _, isTeammate := strings.Cut(author, At)
	return isTeammate && name != Person
}

// Byline names the teammates' agents among the author of a text and its editor, who may be empty. It is "" if there is none.
func Byline(author, editor string) string {
	var parts []string
	if IsTeammatesAgent(author) {
		parts = append(parts, "by "+author)
	}
	if IsTeammatesAgent(editor) && editor != author {
		parts = append(parts, "edited by "+editor)
	}
	return strings.Join(parts, ", ")
}

// Signed is a text with its byline, if it has one.
func Signed(text, byline string) string {
	if byline == "" {
		return text
	}
	return text + " (" + byline + ")"
}

const maxMember = 32

// Member reduces a person's name, in any script, to one short word. It is empty if the name has no letter or digit.
func Member(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != '.' && r != '_'
	})
	word := []rune(strings.TrimLeft(strings.Join(words, "-"), "-._"))
	return strings.TrimRight(string(word[:min(len(word), maxMember)]), "-._")
}
