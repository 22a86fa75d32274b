package config

import (
	"fmt"
	"strings"
)

// Shared is the namespace of whatever belongs to no project.
const Shared = "shared"

const (
	maxNamespace = 64
	maxSlug      = 40
)

// CheckNamespace refuses a name that could not safely be a folder's.
func CheckNamespace(name string) error {
	valid := name != "" && len(name) <= maxNamespace && isAlphanumeric(rune(name[0])) &&
		!strings.ContainsFunc(name, isForbidden) && !strings.Contains(name, "..")
	if !valid {
		return fmt.Errorf("namespace %.64q is not valid: use up to %d letters, digits, '.', '_' or '-', starting with a letter or digit",
			name, maxNamespace)
	}
	return nil
}

// Slug turns a folder's name into the start of a namespace.
func Slug(folder string) string {
	words := strings.FieldsFunc(strings.ToLower(folder), func(r rune) bool { return !isAlphanumeric(r) })
	if len(words) == 0 {
		return "project"
	}
	slug := strings.Join(words, "-")
	return slug[:min(len(slug), maxSlug)]
}

func isAlphanumeric(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
}

func isForbidden(r rune) bool { return !isAlphanumeric(r) && r != '.' && r != '_' && r != '-' }
