package anchor

import (
	"slices"
	"strings"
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
func (t Topic) Word() string { return t.Name[strings.LastIndexByte(t.Name, '.')+1:] }

// Bearing judges a text, given whether it is tied to the topic's file.
func (t Topic) Bearing(text string, tied bool) Bearing {
	word := t.Word()
	switch {
	case word == "" || !strings.Contains(text, word) || indexWord([]byte(text), word) < 0:
	case tied, t.Name != word && strings.Contains(text, t.Name):
		return Named
	case t.Unique && (isCode(word) && !isAcronym(word) || strings.Contains(text, "`"+word) || strings.Contains(text, word+"(")):
		return Named
	}
	// What singles out another of the file's symbols is about that one.
	if !tied || slices.ContainsFunc(t.Neighbours, func(name string) bool { return isCode(name) && indexWord([]byte(text), name) >= 0 }) {
		return Unrelated
	}
	return SameFile
}
