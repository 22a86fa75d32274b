package memory

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"mesh/engine/identifier"
)

// maxWarnings is low because an agent reads far more files than it edits, and an edit brings the rest.
const maxWarnings = 3

// Warnings picks, of the memories about some files, those that are worth telling to someone who only reads them.
// One that just describes the code is left out, since the reader has that before them. One that is filed
// under one of these very files, and names nothing in it, says something else.
func Warnings(about []Memory, paths []string) []Memory {
	var both, warning, filed []Memory
	for _, m := range about {
		isFiled := slices.ContainsFunc(m.Files, func(file string) bool { return slices.Contains(paths, file) })
		switch warns := m.warns(); {
		case !m.Holds():
		case warns && isFiled:
			both = append(both, m)
		case warns:
			warning = append(warning, m)
		case isFiled && !m.namesCode():
			filed = append(filed, m)
		}
	}
	return FirstWithOtherSides(slices.Concat(both, warning, filed), maxWarnings)
}

// warns reports whether a memory says what to do or to avoid, by its type or its words.
func (m Memory) warns() bool {
	const cues = "must|mustn't|never|always|don't|do not|avoid|should|shouldn't|cannot|can't|has to|have to|needs to|" +
		"because|careful|beware|warning|gotcha|caveat|otherwise|or else|breaks|break|fails|crashes|silently|" +
		"on purpose|deliberate|deliberately|intentional|intentionally|generated|deprecated|unsafe|not thread safe|in sync|keep"
	return m.Pinned || slices.Contains([]Type{Error, Instruction, Decision, Preference}, m.Type) || hasCue(m.Content, cues)
}

// namesCode reports whether a memory has a name such as MaxTries, other than those of its files.
func (m Memory) namesCode() bool {
	for word := range strings.FieldsSeq(m.Content) {
		word = strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
		isFile := slices.ContainsFunc(m.Files, func(file string) bool { return path.Base(file) == path.Base(word) })
		if !isFile && identifier.LooksLikeCode(word) && !identifier.IsAcronym(word) {
			return true
		}
	}
	return false
}
