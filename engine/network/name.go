package network

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

const maxName = 64

// CleanName gives a name of an agent, group or session its one spelling, or says why it cannot be one.
func CleanName(what, name string) (string, error) {
	name = norm.NFC.String(strings.ToLower(strings.TrimSpace(name)))
	switch {
	case name == "":
		return "", fmt.Errorf("%s is empty: give a name", what)
	case strings.ContainsAny(name, `/\`) || strings.ContainsAny(name[:1], ".~"):
		return "", fmt.Errorf("%s %.80q looks like a path: give a name, as `mesh agents list` and mesh_agents show them", what, name)
	case utf8.RuneCountInString(name) > maxName:
		return "", fmt.Errorf("%s is longer than the limit of %d characters", what, maxName)
	case strings.ContainsFunc(name, func(r rune) bool { return !fitsName(r) }) || guard.Quoted(name, 2*maxName) != name:
		return "", fmt.Errorf("%s may have only letters, digits, '-', '_' and '.', and no secret", what)
	}
	return name, nil
}

func fitsName(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || strings.ContainsRune("-_.", r)
}

// Slug makes a name of any text, such as a folder's.
func Slug(text string) string {
	const roomForNumber = len("-999")
	words := strings.FieldsFunc(norm.NFC.String(text), func(r rune) bool { return !fitsName(r) })
	slug := strings.TrimLeft(strings.Join(words, "-"), ".-")
	name, err := CleanName("", fmt.Sprintf("%.*s", maxName-roomForNumber, slug))
	if err != nil {
		return "agent"
	}
	return name
}

// unusedName numbers a name until a query, which takes it as its first argument, finds nothing.
func unusedName(r store.Reader, name, query string, args ...any) (string, error) {
	candidate := name
	for number := 2; ; number++ {
		taken, err := store.Value[bool](r, query, append([]any{candidate}, args...)...)
		if err != nil || !taken {
			return candidate, err
		}
		candidate = fmt.Sprintf("%s-%d", name, number)
	}
}
