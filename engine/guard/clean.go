package guard

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mesh/engine/lazy"
)

const (
	byteOrderMark   = "\uFEFF"
	zeroWidthJoiner = '\u200D'
	emojiStyle      = '\uFE0F'
	keycap          = '\u20E3'
	blackFlag       = '\U0001F3F4'
)

var (
	// The control sequences, control strings and short escapes of ECMA-48, in 7 and 8 bits.
	escapeSequence = lazy.Regexp(`(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]` +
		`|(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x80-\x9f\n]*(?:\x07|\x1b\\|\x9c)` +
		`|\x1b[ -/]*[0-~]`)
	// The tag characters that turn a black flag into the flag of a region such as Wales.
	subdivision = lazy.Regexp(`^[\x{E0061}-\x{E007A}]{2}[\x{E0030}-\x{E0039}\x{E0061}-\x{E007A}]{1,4}\x{E007F}`)
)

// clean trims s, gives it LF line endings, and removes what can hide text or drive a terminal.
// Only the last counts as removed.
func clean(s string) (text string, removed bool) {
	s = strings.TrimPrefix(s, byteOrderMark)
	s = strings.ReplaceAll(s, "\r\n", "\n")
	if !strings.ContainsFunc(s, isInvisible) {
		return strings.TrimSpace(s), false
	}
	text = s
	if strings.ContainsAny(text, "\x1b\u0090\u0098\u009b\u009d\u009e\u009f") {
		text = escapeSequence().ReplaceAllString(text, "")
	}
	text = removeInvisible(text)
	return strings.TrimSpace(text), text != s
}

func removeInvisible(s string) string {
	var out strings.Builder
	previous := ' '
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		s = s[size:]
		if strings.ContainsRune("\r\v\f\u0085", r) {
			r = '\n' // dropping a line break would glue two words together
		}
		next, _ := utf8.DecodeRuneInString(s)
		if isInvisible(r) && !isNeeded(previous, r, next) {
			continue
		}
		out.WriteRune(r)
		previous = r
		if r == blackFlag {
			region := subdivision().FindString(s)
			out.WriteString(region)
			s = s[len(region):]
		}
	}
	return out.String()
}

func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// isNeeded reports whether real writing has a use for the invisible r between its neighbours.
// It allows no runs, because a run can spell a hidden message.
func isNeeded(previous, r, next rune) bool {
	switch {
	case r == zeroWidthJoiner && (isPictograph(previous) || previous == emojiStyle) && isPictograph(next):
		return true
	case isInvisible(previous):
		return false
	case unicode.Is(unicode.Variation_Selector, r):
		return next == keycap || previous >= utf8.RuneSelf && !unicode.IsSpace(previous)
	case r >= '\u200B' && r <= '\u200F', r == '\u061C', r == '\u180E': // word breaks, joiners, direction marks
		return usesJoiners(previous) || usesJoiners(next)
	}
	return false
}

func isPictograph(r rune) bool {
	return r >= 0x2190 && r <= 0x2BFF || r >= 0x1F000 && r <= 0x1FAFF
}

// usesJoiners reports whether r is of a script that is written with joiners or direction marks.
func usesJoiners(r rune) bool {
	switch {
	case r >= 0x0590 && r <= 0x109F, // Hebrew, Arabic, the Indic scripts, Thai and Burmese
		r >= 0x1780 && r <= 0x18AF, // Khmer and Mongolian
		r >= 0xFB1D && r <= 0xFDFF, // presentation forms of Hebrew and Arabic
		r >= 0xFE70 && r <= 0xFEFC:
		return !isInvisible(r)
	}
	return false
}
