package caller

import (
	"strings"
	"unicode"
)

// At joins an author to the member of a team on whose machine it wrote, as in codex@ada.
// Name never yields one, so nobody who calls here can pass for a teammate, or a teammate for them.
const At = "@"

const maxMember = 32

// Member reduces a person's name, in any script, to one short word. It is empty if the name has no letter or digit.
func Member(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != '.' && r != '_'
	})
	word := []rune(strings.TrimLeft(strings.Join(words, "-"), "-._"))
	return strings.TrimRight(string(word[:min(len(word), maxMember)]), "-._")
}
