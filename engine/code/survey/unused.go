package survey

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"mesh/engine/code/document"
	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// ByFramework is the doubt about a definition that a language or framework finds by itself.
const ByFramework = "a framework or tool may reach it without its name"

// DoubtOfDisuse tells why a definition to which no edge leads may still be in use, or is empty if nothing speaks for that.
// It makes the checks of the report on dead code, and so reads every text file of this repository and the linked ones.
func DoubtOfDisuse(ctx context.Context, g *index.Graph, linked []*index.Graph, forms []index.Symbol) (string, error) {
	s := forms[0]
	u := usageOf(g)
	if !u.needsNaming(s) {
		return ByFramework, nil
	}
	if u.mayImplementUnseen(s) {
		return "it may implement an interface of another module", nil
	}
	isImplicit, err := newScope(g, s.File.Path).isImplicit(s)
	if err != nil {
		return "", err
	}
	if isImplicit {
		return ByFramework, nil
	}
	if place := u.computedUse(s); place != "" {
		return "it may be picked by a computed name at " + place, nil
	}

	c := candidate{Symbol: s, own: slices.Concat(u.methods[s], forms), doubt: doubtOf(s, true)}
	traces, err := tracesOf(ctx, []candidate{c}, append([]*index.Graph{g}, linked...), func(line textLine) bool {
		return isProse(line) || hasNamesake(line, s.Def().Name)
	})
	if err != nil {
		return "", err
	}
	return traces[0], nil
}

// needsNaming reports whether whatever uses a definition has to name it.
func (u usage) needsNaming(s index.Symbol) bool {
	def := s.Def()
	switch {
	case s.N == 0 || s.File.IsTest() || strings.HasPrefix(def.Name, "__"):
		return false
	case def.Kind == outline.Variable:
		return !isEntryPoint(s) && !u.isReadByFramework(s)
	case !def.Kind.IsType() && !def.Kind.IsCallable(): // a field may be read by a serialiser
		return false
	}
	return u.mayBeDead(s)
}

// isProse is true of a line of a document, unless it imports or renders a component, as in MDX.
func isProse(line textLine) bool {
	f := line.graph.File(line.file)
	text := bytes.TrimSpace(line.text)
	return f != nil && document.IsProse(f.Language) && !bytes.HasPrefix(text, []byte("import ")) && !bytes.HasPrefix(text, []byte("<"))
}

// hasNamesake reports whether a line has a name once, and there defines or surely uses something of that name.
func hasNamesake(line textLine, name string) bool {
	f := line.graph.File(line.file)
	if f.Outline() == nil || isDocument(f) || bytes.Count(line.text, []byte(name)) > 1 {
		return false
	}
	for e := range line.graph.Edges(f) {
		if isSure(e) && e.To.Def().Name == name && slices.Contains(e.Lines(), line.number) {
			return true
		}
	}
	return slices.ContainsFunc(f.Outline().Defs, func(def outline.Def) bool { return def.Name == name && def.Line == line.number })
}
