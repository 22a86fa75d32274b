// Package code answers questions about a work tree's code, from its index.
package code

import (
	"cmp"
	"path/filepath"
	"slices"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// Mention is a symbol in a list.
type Mention struct {
	Name      string       `json:"name"`
	Kind      outline.Kind `json:"kind"`
	At        string       `json:"at"` // file:line; of a caller or dependent, that of the use
	Signature string       `json:"signature,omitempty"`
	Repo      string       `json:"repo,omitempty"` // a linked one

	// Of the edge that led to it.
	Confidence float64 `json:"confidence,omitempty"`
	Ambiguous  bool    `json:"ambiguous,omitempty"`
	Via        string  `json:"via,omitempty"` // what it uses, if that is not the symbol asked about
	Depth      int     `json:"depth,omitempty"`
}

// Few is the first of a list, which a reply may not have room for.
type Few[T any] struct {
	Total int `json:"total"`
	First []T `json:"first"`
}

// Some is a few symbols.
type Some = Few[Mention]

// IsZero lets a reply leave out an empty list.
func (f Few[T]) IsZero() bool { return f.Total == 0 }

func few[T, Shown any](items []T, n int, describe func(T) Shown) Few[Shown] {
	f := Few[Shown]{Total: len(items), First: make([]Shown, min(len(items), n))}
	for i := range f.First {
		f.First[i] = describe(items[i])
	}
	return f
}

func mention(s index.Symbol) Mention {
	return Mention{Name: s.Name(), Kind: s.Def().Kind, At: s.Place()}
}

// Linked is another repository's code.
type Linked struct {
	Name string
	*index.Graph
}

// Link names a graph after its folder.
func Link(g *index.Graph) Linked { return Linked{filepath.Base(g.Root()), g} }

// reader fetches each file's texts once, and keeps the first error, so that a reply reads as a list.
type reader struct {
	*index.Graph
	texts map[*index.File][]index.Text
	err   error
}

func newReader(g *index.Graph) *reader {
	return &reader{Graph: g, texts: map[*index.File][]index.Text{}}
}

func (r *reader) text(s index.Symbol) index.Text {
	if r.texts[s.File] == nil {
		texts, err := r.Texts(s.File)
		if r.err = cmp.Or(r.err, err); err != nil {
			return index.Text{}
		}
		r.texts[s.File] = texts
	}
	return r.texts[s.File][s.N]
}

func (r *reader) signed(s index.Symbol) Mention {
	m := mention(s)
	m.Signature = r.text(s).Signature
	return m
}

// falseFirst compares for a sort.
func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// notableFirst sorts types and functions before the rest, and then the public before the private.
func notableFirst(a, b index.Symbol) int {
	return cmp.Or(falseFirst(!isDeclared(a), !isDeclared(b)), falseFirst(!a.IsPublic(), !b.IsPublic()))
}

// only returns the items that pass a test, and leaves the list as it is.
func only[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// preferring is only, unless none passes.
func preferring[T any](items []T, keep func(T) bool) []T {
	if kept := only(items, keep); len(kept) > 0 {
		return kept
	}
	return items
}
