// Package lexicon knows the names of common developer tools and what each is for,
// which a small general model does not: that Postgres is a database, and a rival of MySQL.
package lexicon

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed tools.txt
var table string

// Tool is a product, library, language or format.
type Tool struct {
	Name      string // the same for all of its names
	Everyday  bool   // the word that found it is also plain English, like "go" or "react"
	roles     []int  // the numbers of its lines in tools.txt
	soleRoles []int  // those of its roles that a project fills with one tool
}

// Rivals reports whether t and other are different tools for the same job.
func (t Tool) Rivals(other Tool) bool {
	return t.Name != other.Name && overlap(t.roles, other.roles)
}

// Replaces reports whether they are rivals that a project would not use side by side.
func (t Tool) Replaces(other Tool) bool {
	return t.Name != other.Name && overlap(t.soleRoles, other.soleRoles)
}

func overlap(a, b []int) bool {
	return slices.ContainsFunc(a, func(role int) bool { return slices.Contains(b, role) })
}

// Alternatives lists the names of the tools that t replaces.
func (t Tool) Alternatives() (names []string) {
	for name, other := range load().tools {
		if t.Replaces(other) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

type index struct {
	tools  map[string]Tool
	byRole map[string][]string
}

// load parses tools.txt, whose first lines explain its marks.
var load = sync.OnceValue(func() index {
	x := index{tools: make(map[string]Tool, 600), byRole: map[string][]string{}}
	for role, line := range strings.Split(table, "\n") {
		roleWords, entries, found := strings.Cut(line, ":")
		if !found || line[0] == '#' {
			continue
		}
		var distinctive []string
		for entry := range strings.FieldsSeq(entries) {
			distinctive = x.addTool(entry, role, distinctive)
		}
		for word := range strings.FieldsSeq(roleWords) {
			x.byRole[word] = append(x.byRole[word], distinctive...)
		}
	}
	return x
})

// addTool files an entry such as "+go?=golang" under each of its names, and appends to distinctive those that are not everyday words.
func (x index) addTool(entry string, role int, distinctive []string) []string {
	names, sharesRole := strings.CutPrefix(entry, "+")
	first, _, _ := strings.Cut(names, "=")
	for marked := range strings.SplitSeq(names, "=") {
		name, everyday := strings.CutSuffix(marked, "?")
		tool := x.tools[name]
		tool.Name = strings.TrimSuffix(first, "?")
		tool.Everyday = everyday
		tool.roles = append(tool.roles, role)
		if !sharesRole {
			tool.soleRoles = append(tool.soleRoles, role)
		}
		x.tools[name] = tool
		if !everyday {
			distinctive = append(distinctive, name)
		}
	}
	return distinctive
}

// Lookup finds the tool that a lower-case word names.
func Lookup(word string) (Tool, bool) {
	tool, found := load().tools[word]
	return tool, found
}

// ToolsFor lists the tools that a lower-case word such as "database" or "databases" may refer to.
func ToolsFor(word string) []string {
	if tools := load().byRole[word]; tools != nil {
		return tools
	}
	return load().byRole[strings.TrimSuffix(word, "s")]
}
