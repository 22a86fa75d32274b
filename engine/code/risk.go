package code

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/lazy"
)

// Risk is a use of something, named by Via, that a diff removed, moved or gave another signature.
type Risk struct {
	Mention
	Because Cause `json:"because"`
	Edited  bool  `json:"edited,omitempty"` // by the same diff, so it may have been adapted
}

// Cause is what happened to the thing that is used.
type Cause string

const (
	WasRemoved       Cause = "removed"
	WasMoved         Cause = "moved"
	SignatureChanged Cause = "signature changed"
)

type risk struct {
	hop
	cause  Cause
	edited bool
}

func (r risk) describe() Risk {
	m := mentionUser(r.Edge)
	m.Via = r.To.Name()
	m.Repo = r.repo
	return Risk{Mention: m, Because: r.cause, Edited: r.edited}
}

// loss is what a diff takes away from where it was, and what still refers to that.
type loss struct {
	gone          []index.Symbol
	dangling      map[*index.Graph][]index.Edge
	danglingLeads map[*index.Graph][]index.Lead
}

// risks finds the uses that a diff is likely to break, the likeliest first.
func (c *comparison) risks(
	g *index.Graph, linked []Linked, changed map[index.Symbol]bool,
) ([]risk, loss, error) {
	gone, redeclared := c.breakingChanges(g)
	left := loss{gone: gone, dangling: map[*index.Graph][]index.Edge{}, danglingLeads: map[*index.Graph][]index.Lead{}}
	var risks []risk
	for _, repo := range append([]Linked{{Graph: g}}, linked...) {
		dangling, err := repo.danglingUses(g, gone)
		if err != nil {
			return nil, loss{}, err
		}
		lost := dangling.Edges
		left.danglingLeads[repo.Graph] = dangling.Leads
		left.dangling[repo.Graph] = surestFirst(withoutRedundantImports(slices.Clone(lost)))

		uses, err := repo.uses(g, redeclared)
		if err != nil {
			return nil, loss{}, err
		}
		type ends struct{ from, to index.Symbol }
		seen := map[ends]bool{}
		for _, e := range withoutRedundantImports(slices.Concat(c.stillUnresolved(repo.Graph, lost), uses)) {
			if !isSure(e) || e.From == e.To || seen[ends{e.From, e.To}] {
				continue
			}
			seen[ends{e.From, e.To}] = true
			use := hop{Edge: e, depth: 1, repo: repo.Name}
			risks = append(risks, risk{hop: use, cause: c.causeOf(e.To), edited: changed[e.From]})
		}
	}
	slices.SortStableFunc(risks, likeliestToBreakFirst)
	return risks, left, nil
}

func likeliestToBreakFirst(a, b risk) int {
	return cmp.Or(
		falseFirst(a.cause == SignatureChanged, b.cause == SignatureChanged),
		falseFirst(a.edited, b.edited),
		falseFirst(a.From.File.IsTest(), b.From.File.IsTest()),
	)
}

// breakingChanges lists the symbols that are gone from where they were, and those in the work tree that must now be used otherwise.
func (c *comparison) breakingChanges(g *index.Graph) (gone, redeclared []index.Symbol) {
	for _, d := range c.before {
		if d.removed() || d.moved() && !movedWithinGoPackage(d) {
			gone = append(gone, d.Symbol)
		}
		if d.signatureChanged() && !onlyValueChanged(d) && !onlyParameterNamesChanged(d) {
			if s, found := d.other.inWorkTree(g); found {
				redeclared = append(redeclared, s)
			}
		}
	}
	return gone, redeclared
}

// danglingUses lists a repository's uses of symbols that are gone from g. From another repository, only the sure ones are edges.
func (l Linked) danglingUses(g *index.Graph, gone []index.Symbol) (index.Uses, error) {
	uses, err := l.Dangling(g, gone)
	if err != nil {
		return index.Uses{}, err
	}
	if l.Graph != g {
		return index.Uses{Edges: filter(uses.Edges, isSure), Leads: foreignLeads(uses)}, nil
	}
	uses.Edges = filter(uses.Edges, func(e index.Edge) bool { return e.Kind != outline.Belongs })
	return uses, nil
}

// uses lists a repository's uses of some of g's symbols.
func (l Linked) uses(g *index.Graph, symbols []index.Symbol) ([]index.Edge, error) {
	if l.Graph == g {
		return usesOf(g, symbols), nil
	}
	uses, err := l.UsesOf(g, symbols)
	return uses.Edges, err
}

// movedWithinGoPackage is true of a move that no user can notice.
func movedWithinGoPackage(d *definition) bool {
	from, to := d.File, d.other.File
	return from.Language == "Go" && path.Dir(from.Path) == path.Dir(to.Path) && from.Outline().Package == to.Outline().Package
}

// onlyValueChanged reports whether a variable or constant differs only in what it is set to.
func onlyValueChanged(d *definition) bool {
	before, _, _ := strings.Cut(d.signature, "=")
	after, _, _ := strings.Cut(d.other.signature, "=")
	return d.Def().Kind == outline.Variable && before == after && d.IsPublic() == d.other.IsPublic()
}

// These match the name of a parameter. Their two groups are the text around it.
var (
	goParameter   = lazy.Regexp(`([(,] ?)\w+(:? )`)
	rustParameter = lazy.Regexp(`([(,] ?)\w+(: )`)
	cParameter    = lazy.Regexp(`([\w>\].] |[*&] ?)\w+([,)])`)
)

// onlyParameterNamesChanged reports whether a signature differs only in names that no caller sees.
func onlyParameterNamesChanged(d *definition) bool {
	if !d.Def().Kind.IsCallable() || d.IsPublic() != d.other.IsPublic() {
		return false
	}

	var parameter *regexp.Regexp
	switch d.File.Language {
	case "Go":
		parameter = goParameter()
	case "Rust":
		parameter = rustParameter()
	case "Java", "C", "C++":
		parameter = cParameter()
	default:
		return false // callers may name a parameter
	}
	withoutNames := func(d *definition) string {
		return index.NormalSignature(parameter.ReplaceAllString(d.declaration(), "${1}_$2"))
	}
	return withoutNames(d) == withoutNames(d.other)
}

// causeOf tells why a use of s is at risk. A symbol with a new signature is the work tree's, so the comparison does not have it.
func (c *comparison) causeOf(s index.Symbol) Cause {
	d := c.bySymbol[s]
	switch {
	case d == nil:
		return SignatureChanged
	case d.other == nil:
		return WasRemoved
	}
	return WasMoved
}

// stillUnresolved drops the uses that now find something else by the name, as surely: an inherited method, or the symbol in its new home.
func (c *comparison) stillUnresolved(g *index.Graph, lost []index.Edge) []index.Edge {
	type use struct {
		file *index.File
		line int32
		name string
	}
	confidence := map[use]uint8{}
	read := map[*index.File]bool{}
	for _, e := range lost {
		file := e.From.File
		if read[file] {
			continue
		}
		read[file] = true
		for now := range g.Edges(file) {
			if !now.Ambiguous {
				u := use{file, now.Line, now.To.Def().Name}
				confidence[u] = max(confidence[u], now.Confidence)
			}
		}
	}

	return filter(lost, func(e index.Edge) bool {
		name := e.To.Def().Name
		if moved := c.bySymbol[e.To].other; moved != nil {
			name = moved.Def().Name
		}
		return confidence[use{e.From.File, e.Line, name}] < e.Confidence
	})
}
