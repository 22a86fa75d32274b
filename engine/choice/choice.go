// Package choice checks a word against the few that an argument allows.
package choice

import (
	"slices"
	"strings"

	"mesh/engine/field"
)

// Enum is a string type that lists its values. Tool schemas read the same list.
type Enum[T any] interface {
	~string
	Choices() []T
}

// Pick normalises *value, in any letter case and with '-', '_' and ' ' alike, or sets it to fallback if it is empty.
func Pick[T Enum[T]](name string, value *T, fallback T) error {
	underscored := strings.NewReplacer("-", "_", " ", "_").Replace
	word := underscored(strings.ToLower(strings.TrimSpace(string(*value))))
	choices := fallback.Choices()
	at := slices.IndexFunc(choices, func(choice T) bool { return underscored(string(choice)) == word })
	switch {
	case word == "":
		*value = fallback
	case at >= 0:
		*value = choices[at]
	default:
		return field.Errorf(name, " %.40q is not known: use one of %s", string(*value), Join[T]())
	}
	return nil
}

// Join lists an Enum's values for help and error texts.
func Join[T Enum[T]]() string {
	var words []string
	for _, word := range T("").Choices() {
		words = append(words, string(word))
	}
	return strings.Join(words, ", ")
}
