package guard

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mesh/engine/lazy"
)

const (
	bom       = "\uFEFF"
	zwj       = '\u200D'
	keycap    = '\u20E3'
	blackFlag = '\U0001F3F4'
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
	s = strings.ReplaceAll(strings.TrimPrefix(s, bom), "\r\n", "\n")
	if !strings.ContainsFunc(s, invisible) {
		return strings.TrimSpace(s), false
	}
	original := s
	if strings.ContainsAny(s, "\x1b\u0090\u0098\u009b\u009d\u009e\u009f") {
		s = escapeSequence().ReplaceAllString(s, "")
	}
	var out strings.Builder
	prev := ' '
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		s = s[size:]
		if strings.ContainsRune("\r\v\f\u0085", r) {
			r = '\n' // dropping a line break would glue two words together
		}
		if invisible(r) && !needed(prev, r, s) {
			continue
		}
		out.WriteRune(r)
		if prev = r; r == blackFlag {
			region := subdivision().FindString(s)
			out.WriteString(region)
			s = s[len(region):]
		}
	}
	return strings.TrimSpace(out.String()), out.String() != original
}

func invisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// needed reports whether real writing has a use for the invisible r between prev and rest.
// It allows no runs, because a run can spell a hidden message.
func needed(prev, r rune, rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	switch {
	case r == zwj && (pictograph(prev) || prev == '\uFE0F') && pictograph(next):
		return true
	case invisible(prev):
		return false
	case unicode.Is(unicode.Variation_Selector, r):
		return next == keycap || prev >= utf8.RuneSelf && !unicode.IsSpace(prev)
	case r >= '\u200B' && r <= '\u200F', r == '\u061C', r == '\u180E': // word breaks, joiners, direction marks
		return shaped(prev) || shaped(next)
	}
	return false
}

func pictograph(r rune) bool {
	return r >= 0x2190 && r <= 0x2BFF || r >= 0x1F000 && r <= 0x1FAFF
}

// shaped covers the right-to-left, Indic and South-East Asian scripts, and Mongolian.
func shaped(r rune) bool {
	return (r >= 0x0590 && r <= 0x109F || r >= 0x1780 && r <= 0x18AF || r >= 0xFB1D && r <= 0xFDFF || r >= 0xFE70 && r <= 0xFEFC) &&
		!invisible(r)
}
