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
	words := strings.FieldsFunc(norm.NFC.String(text), func(r rune) bool { return !fitsName(r) })
	name, err := CleanName("", fmt.Sprintf("%.*s", maxName-4, strings.TrimLeft(strings.Join(words, "-"), ".-"))) // with room for a number
	if err != nil {
		return "agent"
	}
	return name
}

// unusedName numbers a name until a query, which takes it as its first argument, finds nothing.
func unusedName(r store.Reader, name, taken string, args ...any) (string, error) {
	for n, candidate := 2, name; ; n, candidate = n+1, fmt.Sprintf("%s-%d", name, n) {
		if used, err := store.Value[bool](r, taken, append([]any{candidate}, args...)...); err != nil || !used {
			return candidate, err
		}
	}
}
