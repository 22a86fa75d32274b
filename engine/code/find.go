package code

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/guard"
)

// Name says what a question is about.
type Name struct {
	Symbol string // a name, maybe qualified, or a file, a file:line, a folder or a service
	File   string // narrows it to a file or folder
	Skip   int    // how many of each kind of edge a lookup passes over
	// Relative gives the path from the top of the work tree for one that the caller wrote.
	Relative func(string) string
}

// subject is what a Name turned out to mean.
type subject struct {
	symbols []index.Symbol // one definition, with its overloads and prototypes
	others  []index.Symbol // have the name too; without symbols, it is ambiguous
	folder  string
}

// Ambiguity is the reply to a name that may mean several things.
type Ambiguity struct {
	Ambiguous  bool `json:"ambiguous,omitempty"`
	Candidates Some `json:"candidates,omitzero"`
}

func (r *reader) ambiguity(s subject) Ambiguity {
	return Ambiguity{true, few(s.others, 20, r.signed)}
}

func (s subject) isAmbiguous() bool { return len(s.symbols) == 0 && s.folder == "" }

// ErrUnknown is wrapped by the error for a name that means nothing in the code.
var ErrUnknown = errors.New("the code has no symbol, file or folder")

func (n Name) find(g *index.Graph) (subject, error) {
	name, err := guard.Query(n.Symbol)
	if err != nil {
		return subject{}, errors.New(strings.Replace(err.Error(), "query", "symbol", 1))
	}
	name = strings.Trim(name, "`")
	matches := named(g, name)
	if n.File != "" {
		files := n.files(g, n.File)
		if len(files) == 0 {
			return subject{}, n.unknown(g, n.File)
		}
		matches = only(matches, func(s index.Symbol) bool { return slices.Contains(files, s.File) })
	}
	// A folder comes before a symbol that only has its name, such as a heading.
	if at := n.Relative(name); n.File == "" && (strings.ContainsAny(name, `/\`) || !slices.ContainsFunc(matches, isDeclared)) {
		if files := g.Under(at); len(files) > 0 && files[0].Path != at {
			return subject{folder: at}, nil
		} else if len(files) > 0 {
			matches = files[0].Symbols()[:1]
		}
	}
	if len(matches) == 0 {
		matches = n.inFile(g, name)
	}
	if len(matches) == 0 {
		return subject{}, n.unknown(g, name)
	}
	return choose(matches), nil
}

// isDeclared tells what the code names from what documents and the file system do.
func isDeclared(s index.Symbol) bool {
	kind := s.Def().Kind
	return kind.IsType() || kind.IsCallable()
}

// files are those at or under a path, or else those whose path ends in it.
func (n Name) files(g *index.Graph, name string) []*index.File {
	if files := g.Under(n.Relative(name)); len(files) > 0 {
		return files
	}
	return only(g.Files, func(f *index.File) bool { return strings.HasSuffix(f.Path, "/"+name) })
}

// named finds Close, Server.Close, http.Server.Close, Server::Close, (*Server).Close() and the like.
func named(g *index.Graph, name string) []index.Symbol {
	exact := func(name string) func(index.Symbol) bool {
		return func(s index.Symbol) bool { return s.Def().Name == name }
	}
	parts := strings.FieldsFunc(strings.ReplaceAll(name, "->", "."), func(r rune) bool { return strings.ContainsRune(`.:#/\()*`, r) })
	if whole := g.Named(name); len(parts) == 0 || len(whole) > 0 {
		return preferring(whole, exact(name))
	}
	last, qualifiers := parts[len(parts)-1], parts[:len(parts)-1]
	qualifiers = only(qualifiers, func(word string) bool { return !slices.Contains([]string{"crate", "self", "super", "this"}, word) })
	matches := only(g.Named(last), func(s index.Symbol) bool { return isWithin(s, qualifiers) })
	if len(qualifiers) > 0 { // store.Open is a member of the type store, or else a function of the package
		member := "." + qualifiers[len(qualifiers)-1] + "." + last
		matches = preferring(matches, func(s index.Symbol) bool { return strings.HasSuffix("."+s.Name(), member) })
		matches = preferring(matches, func(s index.Symbol) bool { return s.Name() == last })
		matches = preferring(matches, func(s index.Symbol) bool { // http.Server is not http.httptest.Server
			names := surrounding(s)
			return slices.Equal(names[max(0, len(names)-len(qualifiers)):], qualifiers)
		})
	}
	return preferring(matches, exact(last))
}

// surrounding names the package, the namespaces and the types around a symbol, outermost first.
func surrounding(s index.Symbol) []string {
	around := s.Def().Owner
	for p := s.Parent(); p.N > 0; p = p.Parent() {
		around = p.Def().Name + "." + around
	}
	return wordsOf(s.File.Outline().Package + "." + around)
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(`./:\`, r) })
}

// isWithin reports whether qualifiers name, in order, some of a symbol's folders and of what surrounds it.
func isWithin(s index.Symbol, qualifiers []string) bool {
	for _, word := range append(wordsOf(s.File.Path), surrounding(s)...) {
		if len(qualifiers) > 0 && (strings.EqualFold(word, qualifiers[0]) || strings.ReplaceAll(word, "-", "_") == qualifiers[0]) {
			qualifiers = qualifiers[1:]
		}
	}
	return len(qualifiers) == 0
}

// inFile finds the files that a path ends in, and for file:line the innermost definition there.
func (n Name) inFile(g *index.Graph, name string) (matches []index.Symbol) {
	name, line := cutLine(name)
	for _, f := range n.files(g, name) {
		symbols := f.Symbols()
		innermost := symbols[0]
		for _, s := range symbols[1:] {
			if def := s.Def(); int(def.Line) <= line && line <= int(def.EndLine) && (innermost.N == 0 || def.Line > innermost.Def().Line) {
				innermost = s
			}
		}
		matches = append(matches, innermost)
	}
	return matches
}

// cutLine reads a place as compilers, editors and Mesh write it: a.go:4, a.go:4:12, a.go:4-9 or a.go#L4.
func cutLine(place string) (file string, line int) {
	parts := regexp.MustCompile(`^(.+?)(?::|#L)(\d+)(?:[-:]L?\d+)?:?$`).FindStringSubmatch(place)
	if parts == nil {
		return place, 0
	}
	line, _ = strconv.Atoi(parts[2]) // one that is too large is in no definition
	return parts[1], line
}

// choose picks what a person most plainly means, and otherwise leaves the choice to them.
func choose(matches []index.Symbol) subject {
	likely := preferring(matches, func(s index.Symbol) bool { return !s.File.IsTest() })
	likely = preferring(likely, isDeclared)
	likely = preferring(likely, func(s index.Symbol) bool { return !s.IsConstructor() })
	if slices.ContainsFunc(likely, func(s index.Symbol) bool { return s.Def().Kind.IsType() }) { // a getter is named after it
		likely = only(likely, func(s index.Symbol) bool { return s.Def().Kind != outline.Method })
	}
	likely = preferring(likely, func(s index.Symbol) bool { return s.Def().Kind != outline.Section })
	slices.SortStableFunc(likely, func(a, b index.Symbol) int { return falseFirst(isAbstract(a), isAbstract(b)) })
	same := only(likely, func(s index.Symbol) bool { return isSame(likely[0], s) })
	switch first := same[0]; {
	case len(same) < len(likely):
		slices.SortStableFunc(matches, func(a, b index.Symbol) int {
			return cmp.Or(falseFirst(a.File.IsTest(), b.File.IsTest()), notableFirst(a, b))
		})
		return subject{others: matches}
	case first.Def().Kind == outline.Service:
		return subject{folder: path.Dir(first.File.Path)}
	}
	return subject{symbols: same, others: only(matches, func(s index.Symbol) bool { return !slices.Contains(same, s) && !s.IsConstructor() })}
}

func isAbstract(s index.Symbol) bool { return s.Def().Flags&outline.Abstract != 0 }

// isSame reports whether other is s, an overload of it or its prototype.
func isSame(s, other index.Symbol) bool {
	isHeader := strings.HasPrefix(path.Ext(other.File.Path), ".h") || strings.HasSuffix(other.File.Path, ".d.ts")
	return s.Name() == other.Name() && (s.File == other.File || isHeader && isAbstract(other) && !isAbstract(s))
}
