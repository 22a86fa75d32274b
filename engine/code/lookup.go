package code

import (
	"cmp"
	"slices"
	"strings"

	"mesh/engine/anchor"
	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// Found is what a name means: a symbol or file, or a folder, unless it is ambiguous.
type Found struct {
	Ambiguity
	Symbol *Detail `json:"symbol,omitempty"`
	Folder *Folder `json:"folder,omitempty"`

	Topic anchor.Topic `json:"-"`
}

// Detail is all about one symbol.
type Detail struct {
	Mention
	EndLine       int32    `json:"end_line"`
	Language      string   `json:"language"`
	Overloads     []string `json:"overloads,omitempty"`
	Doc           string   `json:"doc,omitempty"`
	Members       Some     `json:"members,omitzero"`
	Extends       Some     `json:"extends,omitzero"`
	ExtendedBy    Some     `json:"extended_by,omitzero"`
	Callers       Some     `json:"callers,omitzero"`
	UsedBy        Some     `json:"used_by,omitzero"`
	Callees       Some     `json:"callees,omitzero"`
	Imports       Some     `json:"imports,omitzero"`
	AmbiguousCall []string `json:"ambiguous_calls,omitempty"` // names that it calls and that many symbols have
	AlsoNamed     Some     `json:"also_named,omitzero"`
}

// How many of each are listed.
const (
	shownMembers = 60
	shownEdges   = 15
)

// EdgesPerPage is how many of each kind a lookup lists.
const EdgesPerPage = shownEdges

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
		found.Ambiguity = r.ambiguity(subject)
	case subject.folder != "":
		found.Folder, found.Topic.Path = r.folder(subject.folder), subject.folder
	default:
		found.Symbol, found.Topic = r.detail(subject, name.Skip), topicOf(g, subject.symbols[0])
	}
	return found, r.err
}

func topicOf(g *index.Graph, s index.Symbol) anchor.Topic {
	topic := anchor.Topic{Path: s.File.Path}
	if s.N == 0 {
		return topic
	}
	topic.Name = s.Name()
	topic.Unique = !slices.ContainsFunc(g.Named(s.Def().Name), func(other index.Symbol) bool {
		return other.Def().Name == s.Def().Name && isDeclared(other) && !isSame(s, other) && !other.IsConstructor() && !other.File.IsTest()
	})
	for _, other := range s.File.Symbols()[1:] {
		if name := other.Name(); !strings.HasPrefix(topic.Name+".", name+".") && !strings.HasPrefix(name, topic.Name+".") {
			topic.Neighbours = append(topic.Neighbours, other.Def().Name)
		}
	}
	return topic
}

func (r *reader) detail(subject subject, skip int) *Detail {
	s := subject.symbols[0]
	d := &Detail{Mention: r.signed(s), EndLine: s.Def().EndLine, Language: s.File.Language, AlsoNamed: few(subject.others, 5, mention)}
	var out []index.Edge
	for _, form := range subject.symbols {
		text := r.text(form)
		if d.Doc = cmp.Or(d.Doc, text.Doc); text.Signature != d.Signature && !isAbstract(form) || form != s && form.File == s.File {
			d.Overloads = append(d.Overloads, text.Signature)
		}
		out, d.AmbiguousCall = append(out, edgesFrom(r.Graph, form)...), append(d.AmbiguousCall, r.AmbiguousCalls(form)...)
	}
	in := usesOf(r.Graph, subject.symbols)
	ofKind := func(edges []index.Edge, kinds ...outline.RefKind) []index.Edge {
		return only(edges, func(e index.Edge) bool { return slices.Contains(kinds, e.Kind) })
	}
	user := func(e index.Edge) Mention {
		m := userOf(e)
		if !slices.Contains(subject.symbols, e.To) {
			m.Via = e.To.Name()
		}
		return m
	}
	page := func(edges []index.Edge, describe func(index.Edge) Mention) Some {
		return Some{len(edges), few(edges[min(skip, len(edges)):], shownEdges, describe).First}
	}
	d.Members = few(members(r.Graph, s), shownMembers, r.signed)
	d.Extends, d.ExtendedBy = page(ofKind(out, outline.Inherits), usedIn), page(ofKind(in, outline.Inherits), user)
	d.Callers, d.Callees = page(ofKind(in, outline.Calls, outline.Decorates), user), page(ofKind(out, outline.Calls), usedIn)
	d.UsedBy, d.Imports = page(ofKind(in, outline.Uses, outline.Includes), user), page(ofKind(out, outline.Includes), usedIn)
	if s.Def().Kind == outline.Route { // its handler
		d.Callees = page(out, usedIn)
	}
	return d
}

// members are the definitions inside s, and the methods that are declared for it elsewhere.
func members(g *index.Graph, s index.Symbol) []index.Symbol {
	all := only(s.File.Symbols()[1:], func(m index.Symbol) bool {
		parent := m.Parent()
		return parent == s || s.N == 0 && (parent.Def().Kind == outline.Namespace || m.Def().Kind == outline.Method || m.Def().Kind == outline.Section)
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
