// Package topic tells how closely a text concerns a symbol, file or folder.
package topic

import (
	"slices"
	"strings"

	"mesh/engine/identifier"
)

// Topic is a symbol, file or folder, as memories and tasks may speak of it.
type Topic struct {
	Path       string
	Name       string   // such as Server.Close; empty for a file or folder
	Unique     bool     // no other symbol has the name's last part
	Neighbours []string // the names of the file's other symbols
}

// Bearing is how closely a text concerns a Topic.
type Bearing int

const (
	Unrelated Bearing = iota
	SameFile
	Named
)

// Word is the last part of the name.
func (t Topic) Word() string { return identifier.Last(t.Name) }

// Bearing judges a text, given whether it is tied to the topic's file.
func (t Topic) Bearing(text string, tied bool) Bearing {
	if t.isNamedIn(text, tied) {
		return Named
	}
	namesNeighbour := slices.ContainsFunc(t.Neighbours, func(name string) bool {
		return identifier.LooksLikeCode(name) && identifier.Occurs(text, name)
	})
	if !tied || namesNeighbour {
		return Unrelated
	}
	return SameFile
}

func (t Topic) isNamedIn(text string, tied bool) bool {
	word := t.Word()
	if word == "" || !identifier.Occurs(text, word) {
		return false
	}
	if tied || t.Name != word && strings.Contains(text, t.Name) {
		return true
	}
	isCode := identifier.LooksLikeCode(word) && !identifier.IsAcronym(word)
	writtenAsCode := strings.Contains(text, "`"+word) || strings.Contains(text, word+"(")
	return t.Unique && (isCode || writtenAsCode)
}
