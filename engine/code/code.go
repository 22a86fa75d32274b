// Package code answers questions about a work tree's code, from its index: what a name means (Lookup), what
// depends on a symbol or a diff (Impact, ImpactOfDiff), and which symbols match a query (Search).
package code

import (
	"path/filepath"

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

	// These describe the edge that led to the symbol.
	Lines      []int32 `json:"lines,omitempty"` // of all its uses, if there are several
	Confidence float64 `json:"confidence,omitempty"`
	Ambiguous  bool    `json:"ambiguous,omitempty"`
	Via        string  `json:"via,omitempty"` // what it uses, if that is not the symbol asked about
	Depth      int     `json:"depth,omitempty"`

	obscurity int // of a member. Those with the most are left out first
}

func mention(s index.Symbol) Mention {
	return Mention{Name: s.Name(), Kind: s.Def().Kind, At: s.Place()}
}

// Linked is the code of a linked repository.
type Linked struct {
	Name string
	*index.Graph
}

// Link names a graph after its folder.
func Link(g *index.Graph) Linked { return Linked{filepath.Base(g.Root()), g} }

// Graphs gives the code of some linked repositories.
func Graphs(linked []Linked) []*index.Graph {
	graphs := make([]*index.Graph, len(linked))
	for i, l := range linked {
		graphs[i] = l.Graph
	}
	return graphs
}

// isTypeOrCallable tells the symbols that people most often mean from fields, variables, headings and files.
func isTypeOrCallable(s index.Symbol) bool {
	kind := s.Def().Kind
	return kind.IsType() || kind.IsCallable()
}

func isAbstract(s index.Symbol) bool { return s.Def().Flags&outline.Abstract != 0 }

func isOutsideTests(s index.Symbol) bool { return !s.File.IsTest() }

// obscurityOf is less for types and functions than for the rest, and among those less for the public than for the private.
func obscurityOf(s index.Symbol) int {
	obscurity := 0
	if !isTypeOrCallable(s) {
		obscurity += 2
	}
	if !s.IsPublic() {
		obscurity++
	}
	return obscurity
}

func notableFirst(a, b index.Symbol) int { return obscurityOf(a) - obscurityOf(b) }
