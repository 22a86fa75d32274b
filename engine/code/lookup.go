package code

import (
	"cmp"
	"slices"
	"strings"

	"mesh/engine/code/history"
	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/topic"
)

// Found is what a name means: a symbol or file, or a folder, unless it is ambiguous.
type Found struct {
	Ambiguity
	Symbol *Detail `json:"symbol,omitempty"`
	Folder *Folder `json:"folder,omitempty"`

	Topic topic.Topic  `json:"-"`
	Part  history.Part `json:"-"`
}

// Detail is all about one symbol.
type Detail struct {
	Mention
	EndLine       int32    `json:"end_line,omitempty"`
	Language      string   `json:"language,omitempty"`
	Overloads     []string `json:"overloads,omitempty"`
	Doc           string   `json:"doc,omitempty"`
	Members       Some     `json:"members,omitzero"`
	Extends       Some     `json:"extends,omitzero"`
	ExtendedBy    Some     `json:"extended_by,omitzero"`
	Callers       Some     `json:"callers,omitzero"`
	UsedBy        Some     `json:"used_by,omitzero"`
	Unresolved    Some     `json:"unresolved,omitzero"` // what else may use it, the likeliest first
	Callees       Some     `json:"callees,omitzero"`
	Imports       Some     `json:"imports,omitzero"`
	AmbiguousCall []string `json:"ambiguous_calls,omitempty"` // names that it calls and that many symbols have
	AlsoNamed     Some     `json:"also_named,omitzero"`
}

// EdgesPerPage is how many edges of each kind a lookup lists.
const EdgesPerPage = 15

const (
	shownMembers   = 60
	shownNamesakes = 5
)

// Lookup tells what a name means.
func Lookup(g *index.Graph, name Name) (Found, error) {
	subject, err := name.find(g)
	if err != nil {
		return Found{}, err
	}

	r := newReader(g)
	var found Found
	switch {
	case subject.isAmbiguous():
		found.Ambiguity, err = r.ambiguity(subject)
	case subject.folder != "":
		found.Topic.Path = subject.folder
		found.Part.Path = subject.folder
		found.Folder, err = r.folder(subject.folder)
	case subject.unparsed != "":
		if f := g.File(subject.unparsed); f != nil && f.State != index.Foreign {
			return found, name.unknown(g, f.Path) // an outline was to be expected, so say why there is none
		}
		found.Topic.Path = subject.unparsed
		found.Part.Path = subject.unparsed
		found.Symbol = &Detail{Mention: mentionUnparsed(subject.unparsed)}
	default:
		found.Topic = topicOf(g, subject.symbols[0])
		found.Part = partOf(subject.symbols[0])
		found.Symbol, err = r.detail(subject, name.Skip)
	}
	return found, err
}

func partOf(s index.Symbol) history.Part {
	if s.N == 0 {
		return history.Part{Path: s.File.Path}
	}
	return history.Part{Path: s.File.Path, From: int(s.Def().Line), To: int(s.Def().EndLine)}
}

// topicOf describes a symbol so that the memories about it can be found.
func topicOf(g *index.Graph, s index.Symbol) topic.Topic {
	about := topic.Topic{Path: s.File.Path}
	if s.N == 0 {
		return about
	}
	about.Name = s.Name()

	isNamesake := func(other index.Symbol) bool {
		return other.Def().Name == s.Def().Name && isTypeOrCallable(other) &&
			!isSameDefinition(s, other) && !other.IsConstructor() && !other.File.IsTest()
	}
	about.Unique = !slices.ContainsFunc(g.Named(s.Def().Name), isNamesake)

	for _, other := range s.File.Symbols()[1:] {
		name := other.Name()
		isAround := strings.HasPrefix(about.Name+".", name+".")
		isInside := strings.HasPrefix(name, about.Name+".")
		if !isAround && !isInside {
			about.Neighbours = append(about.Neighbours, other.Def().Name)
		}
	}
	return about
}

func (r *reader) detail(subject subject, skip int) (*Detail, error) {
	s := subject.symbols[0]
	m, err := r.withSignature(s)
	if err != nil {
		return nil, err
	}
	d := &Detail{
		Mention:   m,
		EndLine:   s.Def().EndLine,
		Language:  s.File.Language,
		AlsoNamed: few(subject.others, shownNamesakes, mention),
	}

	for _, form := range subject.symbols {
		text, err := r.text(form)
		if err != nil {
			return nil, err
		}
		d.Doc = cmp.Or(d.Doc, text.Doc)
		hasOwnSignature := text.Signature != d.Signature && !isAbstract(form)
		if hasOwnSignature || form != s && form.File == s.File {
			d.Overloads = append(d.Overloads, text.Signature)
		}
		d.AmbiguousCall = append(d.AmbiguousCall, r.AmbiguousCalls(form)...)
	}

	inside := members(r.Graph, s)
	d.Members, err = r.fewWithSignatures(inside, shownMembers)
	if err != nil {
		return nil, err
	}
	for i := range d.Members.First {
		d.Members.First[i].obscurity = obscurityOf(inside[i])
	}
	d.addEdges(r.Graph, subject.symbols, skip)
	return d, nil
}

// addEdges lists a page of each kind of edge to and from a definition's overloads and prototypes.
func (d *Detail) addEdges(g *index.Graph, forms []index.Symbol, skip int) {
	page := func(edges []index.Edge, describe func(index.Edge) Mention) Some {
		some := few(edges[min(skip, len(edges)):], EdgesPerPage, describe)
		some.Total = len(edges)
		return some
	}

	var out []index.Edge
	for _, form := range forms {
		out = append(out, edgesFrom(g, form)...)
	}
	d.Extends = page(ofKind(out, outline.Inherits), mentionTarget)
	d.Imports = page(ofKind(out, outline.Includes), mentionTarget)
	d.Callees = page(ofKind(out, outline.Calls), mentionTarget)
	if d.Kind == outline.Route { // it names its handler without calling it
		d.Callees = page(out, mentionTarget)
	}

	mounts := mountsIn(g)
	user := func(e index.Edge) Mention {
		m := mentionUser(e)
		m.Name = mounts.names(e.From)[0]
		if !slices.Contains(forms, e.To) {
			m.Via = e.To.Name()
		}
		return m
	}
	in := usesOf(g, forms)
	d.ExtendedBy = page(ofKind(in, outline.Inherits), user)
	d.Callers = page(ofKind(in, outline.Calls, outline.Decorates), user)
	d.UsedBy = page(ofKind(in, outline.Uses, outline.Includes), user)
	d.Unresolved = otherSuspects(g, forms, in)
}

// otherSuspects lists what may use a definition, and has none of the edges to it.
func otherSuspects(g *index.Graph, forms []index.Symbol, edges []index.Edge) Some {
	hasEdge := map[index.Symbol]bool{}
	for _, e := range edges {
		hasEdge[e.From] = true
	}
	walk := impactWalk{graph: g, seeds: forms}
	return few(filter(walk.unresolved(edges), func(s suspect) bool { return !hasEdge[s.From] }), shownUnresolved, walk.mentionSuspect)
}

func ofKind(edges []index.Edge, kinds ...outline.RefKind) []index.Edge {
	return filter(edges, func(e index.Edge) bool { return slices.Contains(kinds, e.Kind) })
}

// members lists the definitions inside s, and the methods that are declared for it elsewhere.
func members(g *index.Graph, s index.Symbol) []index.Symbol {
	all := filter(s.File.Symbols()[1:], func(m index.Symbol) bool {
		if m.Parent() == s {
			return true
		}
		// A file's outline goes deeper than its top level.
		kind := m.Def().Kind
		return s.N == 0 && (m.Parent().Def().Kind == outline.Namespace || kind == outline.Method || kind == outline.Section)
	})

	if s.Def().Kind.IsType() {
		declared := map[string]bool{}
		for _, m := range all {
			declared[m.Def().Name] = true
		}
		for _, e := range g.Into([]index.Symbol{s}) {
			if e.Kind == outline.Belongs && !e.Ambiguous && !declared[e.From.Def().Name] {
				all = append(all, e.From)
			}
		}
	}

	if len(all) > shownMembers {
		slices.SortStableFunc(all, notableFirst)
	}
	return all
}
