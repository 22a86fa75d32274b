package dashboard

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"mesh/cmd/internal/words"
	"mesh/engine/code"
	"mesh/engine/code/outline"
	"mesh/engine/ops/codemap"
)

// showSymbol shows the symbol or folder that the address names, or the candidates if that is ambiguous.
func (v *codeView) showSymbol(r *request) error {
	found, err := lookUpSymbol(r)
	if errors.Is(err, code.ErrUnknown) {
		v.Unknown = err.Error()
		return nil
	}
	if err != nil {
		return err
	}

	v.LookupReply = &found
	switch {
	case found.Symbol != nil:
		symbol := found.Symbol
		members := listOf(r, "Members", symbol.Members)
		for i, member := range members.Links {
			members.Links[i].Name = strings.TrimPrefix(member.Name, symbol.Name+".")
		}
		v.Breadcrumbs = breadcrumbs(r, fileAt(symbol.At))
		v.Lists = []codeList{members, listOf(r, "Also named so", symbol.AlsoNamed)}
		v.drawSymbol(r, symbol)
		err = v.showImpact(r, symbol)
	case found.Folder != nil:
		v.Breadcrumbs = breadcrumbs(r, found.Folder.Path)
		v.Lists = []codeList{listOf(r, "Routes", found.Folder.Routes)}
	default:
		v.Results = listOf(r, "", found.Candidates).Links
	}
	return err
}

// lookUpSymbol goes by the link's file:line. If the symbol is no longer there, it tries the link's name in that file.
func lookUpSymbol(r *request) (codemap.LookupReply, error) {
	symbol := r.Value("symbol")
	name := r.Value("name")
	skip := r.number("from")
	found, err := r.engine.Code.Lookup(r.ctx, r.caller, codemap.LookupRequest{Symbol: symbol, Skip: skip})
	if name == "" || (found.Symbol != nil && found.Symbol.Name == name) {
		return found, err
	}
	byName, nameErr := r.engine.Code.Lookup(r.ctx, r.caller, codemap.LookupRequest{
		Symbol: name,
		File:   fileAt(symbol),
		Skip:   skip,
	})
	if nameErr != nil {
		return found, err
	}
	return byName, nil
}

// fileAt is the file of a file:line.
func fileAt(place string) string {
	if colon := strings.LastIndexByte(place, ':'); colon > 0 {
		return place[:colon]
	}
	return place
}

func breadcrumbs(r *request, path string) (trail []codeLink) {
	names := strings.Split(path, "/")
	for i, name := range names {
		trail = append(trail, codeLink{Name: name, Link: r.Link("code", "symbol", "./"+strings.Join(names[:i+1], "/"))})
	}
	return trail
}

// relation is one kind of edge of a symbol, such as its calls.
type relation struct {
	Name   string
	Key    string // the keyboard shortcut
	Chosen bool

	inward, outward string // the captions of the two sides
	in, out         code.Some
}

func (r relation) Total() int { return r.in.Total + r.out.Total }

func (v *codeView) drawSymbol(r *request, symbol *code.Detail) {
	v.Relations = []relation{
		{Name: "Calls", Key: "1", inward: "Called by", outward: "Calls", in: symbol.Callers, out: symbol.Callees},
		{Name: "Uses", Key: "2", inward: "Used by", outward: "Imports", in: symbol.UsedBy, out: symbol.Imports},
		{
			Name:    "Inheritance",
			Key:     "3",
			inward:  "Extended by",
			outward: "Extends",
			in:      symbol.ExtendedBy,
			out:     symbol.Extends,
		},
	}
	chosen := slices.IndexFunc(v.Relations, func(rel relation) bool { return rel.Name == r.Value("show") })
	if chosen < 0 {
		chosen = defaultRelation(v.Relations, symbol.Kind.IsCallable())
	}
	rel := &v.Relations[chosen]
	rel.Chosen = true

	left := mentionSide(r, rel.inward, rel.in)
	centre := symbolBox(symbol.Mention, string(symbol.Kind), symbol.Name, "")
	right := mentionSide(r, rel.outward, rel.out)
	v.Graph = new(layOutFan(rel.Name+" of "+symbol.Name, left, centre, right))

	shown := max(len(rel.in.First), len(rel.out.First))
	total := max(rel.in.Total, rel.out.Total)
	v.Pager = r.pageOf(shown, code.EdgesPerPage, total, r.number("from")+shown < total)
}

// defaultRelation is, for a function, the first relation that has edges. For anything else it is the one with the most.
func defaultRelation(relations []relation, isFunction bool) int {
	best := 0
	for i, rel := range relations {
		if isFunction && rel.Total() > 0 {
			return i
		}
		if rel.Total() > relations[best].Total() {
			best = i
		}
	}
	return best
}

// symbolBox moves the receiver of a long method name to the second line, where it is the first to be cut.
func symbolBox(m code.Mention, note, hint, link string) box {
	dot := strings.LastIndexByte(m.Name, '.')
	if dot > 0 && m.Kind == outline.Method && words.Width(m.Name) > maxTitleWidth {
		return newBox(m.Name[dot+1:], m.Name[:dot]+" · "+note, hint, link)
	}
	return newBox(m.Name, note, hint, link)
}

func mentionSide(r *request, verb string, mentions code.Some) fanSide {
	side := newFanSide(verb, mentions.Total)
	for _, m := range mentions.First {
		note := words.Place(path.Base(m.At), m.Lines)
		hint := fmt.Sprintf("%s %s\n%s", m.Kind, m.Name, words.Place(m.At, m.Lines))
		if m.Via != "" {
			hint += "\nthrough " + m.Via
		}
		class := ""
		if doubt := words.Doubt(m); doubt != "" {
			note += " · " + doubt
			hint += " · " + doubt
			class = "unsure"
		}
		b := symbolBox(m, note, hint, linkTo(r, m).Link)
		b.Class = class
		side.boxes = append(side.boxes, b)
	}
	return side
}
