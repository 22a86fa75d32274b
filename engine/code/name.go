package code

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"mesh/engine/code/history"
	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/guard"
	"mesh/engine/lazy"
)

// Name says what a question is about.
type Name struct {
	Symbol string // a name, maybe qualified, or a file, a file:line, a folder or a service
	File   string // narrows it to a file or folder
	Skip   int    // how many of each kind of edge a lookup passes over
	// Relative turns a path that the caller wrote into one from the top of the work tree.
	Relative func(string) string
	Past     *history.History // it knows the files that the index does not parse, too; may be nil
}

func (n Name) past() *history.History { return cmp.Or(n.Past, &history.History{}) }

// ErrUnknown is wrapped by the error for a name that means nothing in the code.
var ErrUnknown = errors.New("the code has no symbol, file or folder")

// subject is what a Name turned out to mean: a definition, a folder, a file that is not parsed, or none if it is ambiguous.
type subject struct {
	symbols  []index.Symbol // one definition, with its overloads and prototypes
	others   []index.Symbol // the other symbols with the name
	folder   string
	unparsed string
}

func (s subject) isAmbiguous() bool { return len(s.symbols) == 0 && s.folder == "" && s.unparsed == "" }

// mentionUnparsed names a file that the index has no outline of.
func mentionUnparsed(file string) Mention {
	return Mention{Name: path.Base(file), Kind: "file", At: file}
}

// Ambiguity is the reply to a name that may mean several things.
type Ambiguity struct {
	Ambiguous  bool `json:"ambiguous,omitempty"`
	Candidates Some `json:"candidates,omitzero"`
}

func (r *reader) ambiguity(s subject) (Ambiguity, error) {
	const shownCandidates = 20
	candidates, err := r.fewWithSignatures(s.others, shownCandidates)
	if err != nil {
		return Ambiguity{}, err
	}
	return Ambiguity{Ambiguous: true, Candidates: candidates}, nil
}

// find works out what the name means.
func (n Name) find(g *index.Graph) (subject, error) {
	name, err := guard.Query(n.Symbol)
	if err != nil {
		return subject{}, errors.New(strings.Replace(err.Error(), "query", "symbol", 1))
	}
	name = strings.Trim(name, "`")
	matches := mountsIn(g).routesNamed(name)
	if len(matches) == 0 {
		matches = symbolsNamed(g, name)
	}

	// A file or folder comes before a symbol that merely has its name, such as a heading.
	mayBePath := strings.ContainsAny(name, `/\`) || !slices.ContainsFunc(matches, isTypeOrCallable)
	switch {
	case n.File != "":
		files := n.files(g, n.File)
		if len(files) == 0 {
			return subject{}, n.unknown(g, n.File)
		}
		matches = filter(matches, func(s index.Symbol) bool { return slices.Contains(files, s.File) })
	case mayBePath:
		at := n.Relative(name)
		if files := g.Under(at); len(files) > 0 {
			if files[0].Path != at {
				return subject{folder: at}, nil
			}
			matches = []index.Symbol{{File: files[0]}}
		} else if n.past().Tracks(at) && (len(matches) == 0 || strings.ContainsAny(name, "./")) {
			return subject{unparsed: at}, nil
		}
	}

	if len(matches) == 0 {
		matches = n.symbolsAt(g, name)
	}
	if len(matches) == 0 {
		return subject{}, n.unknown(g, name)
	}
	return choose(matches), nil
}

// files lists those at or under a path, or else those whose path ends in it.
func (n Name) files(g *index.Graph, name string) []*index.File {
	if files := g.Under(n.Relative(name)); len(files) > 0 {
		return files
	}
	return filter(g.Files, func(f *index.File) bool { return strings.HasSuffix(f.Path, "/"+name) })
}

// symbolsNamed finds Close, Server.Close, http.Server.Close, Server::Close, (*Server).Close() and the like.
// Letter case matters only where it tells matches apart.
func symbolsNamed(g *index.Graph, name string) []index.Symbol {
	parts := splitAny(strings.ReplaceAll(name, "->", "."), `.:#/\()*`)
	whole := g.Named(name)
	if len(parts) == 0 || len(whole) > 0 {
		return preferSpelling(whole, name)
	}

	last := parts[len(parts)-1]
	qualifiers := slices.DeleteFunc(parts[:len(parts)-1], isRelativeQualifier)
	matches := filter(g.Named(last), func(s index.Symbol) bool { return isWithin(s, qualifiers) })
	if len(qualifiers) > 0 {
		// store.Open is a member of the type store, or else a function of the package.
		member := "." + qualifiers[len(qualifiers)-1] + "." + last
		matches = prefer(matches, func(s index.Symbol) bool { return strings.HasSuffix("."+s.Name(), member) })
		matches = prefer(matches, func(s index.Symbol) bool { return s.Name() == last })

		// http.Server is not http.httptest.Server.
		matches = prefer(matches, func(s index.Symbol) bool {
			scopes := scopesOf(s)
			return slices.Equal(scopes[max(0, len(scopes)-len(qualifiers)):], qualifiers)
		})
	}
	return preferSpelling(matches, last)
}

func preferSpelling(symbols []index.Symbol, name string) []index.Symbol {
	return prefer(symbols, func(s index.Symbol) bool { return s.Def().Name == name })
}

// isRelativeQualifier reports whether a word names a scope only from where it is written.
func isRelativeQualifier(word string) bool {
	return word == "crate" || word == "self" || word == "super" || word == "this"
}

// scopeSeparators divide the parts of a package's name or of a path.
const scopeSeparators = `./:\`

// scopesOf names the package, the namespaces and the types around a symbol, outermost first.
func scopesOf(s index.Symbol) []string {
	around := s.Def().Owner
	for p := s.Parent(); p.N > 0; p = p.Parent() {
		around = p.Def().Name + "." + around
	}
	return splitAny(s.File.Outline().Package+"."+around, scopeSeparators)
}

func splitAny(text, separators string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// isWithin reports whether the qualifiers name, in order, some of a symbol's folders and scopes.
func isWithin(s index.Symbol, qualifiers []string) bool {
	for _, word := range append(splitAny(s.File.Path, scopeSeparators), scopesOf(s)...) {
		if len(qualifiers) == 0 {
			break
		}
		if strings.EqualFold(word, qualifiers[0]) || strings.ReplaceAll(word, "-", "_") == qualifiers[0] {
			qualifiers = qualifiers[1:]
		}
	}
	return len(qualifiers) == 0
}

// symbolsAt finds the files that a path may mean, or for file:line the innermost definition there.
func (n Name) symbolsAt(g *index.Graph, place string) []index.Symbol {
	name, line := cutLine(place)
	var matches []index.Symbol
	for _, f := range n.files(g, name) {
		matches = append(matches, innermostAt(f, line))
	}
	return matches
}

// innermostAt returns the innermost definition around a line, or else the file itself.
func innermostAt(f *index.File, line int) index.Symbol {
	symbols := f.Symbols()
	innermost := symbols[0]
	for _, s := range symbols[1:] {
		def := s.Def()
		holdsLine := int(def.Line) <= line && line <= int(def.EndLine)
		if holdsLine && (innermost.N == 0 || def.Line > innermost.Def().Line) {
			innermost = s
		}
	}
	return innermost
}

// fileAndLine matches a place as compilers, editors and Mesh write it: a.go:4, a.go:4:12, a.go:4-9 or a.go#L4.
var fileAndLine = lazy.Regexp(`^(.+?)(?::|#L)(\d+)(?:[-:]L?\d+)?:?$`)

// cutLine splits a place into its file and its line, which is 0 if there is none.
func cutLine(place string) (file string, line int) {
	parts := fileAndLine().FindStringSubmatch(place)
	if parts == nil {
		return place, 0
	}
	line, _ = strconv.Atoi(parts[2]) // one that is too large is in no definition
	return parts[1], line
}

// choose picks the match that a person most plainly means, and otherwise leaves the choice to them.
func choose(matches []index.Symbol) subject {
	likely := likeliest(matches)
	chosen := filter(likely, func(s index.Symbol) bool { return isSameDefinition(likely[0], s) })
	if len(chosen) < len(likely) {
		slices.SortStableFunc(matches, func(a, b index.Symbol) int {
			return cmp.Or(falseFirst(a.File.IsTest(), b.File.IsTest()), notableFirst(a, b))
		})
		return subject{others: matches}
	}
	if chosen[0].Def().Kind == outline.Service {
		return subject{folder: path.Dir(chosen[0].File.Path)}
	}
	others := filter(matches, func(s index.Symbol) bool { return !slices.Contains(chosen, s) && !s.IsConstructor() })
	return subject{symbols: chosen, others: others}
}

// likeliest drops the matches that give way to others, and puts those with a body first.
func likeliest(matches []index.Symbol) []index.Symbol {
	likely := prefer(matches, isOutsideTests)
	likely = prefer(likely, isTypeOrCallable)
	likely = prefer(likely, func(s index.Symbol) bool { return !s.IsConstructor() })

	// A method with the name of a type is most often a getter for it.
	if slices.ContainsFunc(likely, func(s index.Symbol) bool { return s.Def().Kind.IsType() }) {
		likely = filter(likely, func(s index.Symbol) bool { return s.Def().Kind != outline.Method })
	}
	likely = prefer(likely, func(s index.Symbol) bool { return s.Def().Kind != outline.Section })

	slices.SortStableFunc(likely, func(a, b index.Symbol) int { return falseFirst(isAbstract(a), isAbstract(b)) })
	return likely
}

// isSameDefinition reports whether other is s, an overload of it or its prototype.
func isSameDefinition(s, other index.Symbol) bool {
	inHeader := strings.HasPrefix(path.Ext(other.File.Path), ".h") || strings.HasSuffix(other.File.Path, ".d.ts")
	isPrototype := inHeader && isAbstract(other) && !isAbstract(s)
	isStub := strings.HasSuffix(s.File.Path, ".py") && other.File.Path == s.File.Path+"i"
	return s.Name() == other.Name() && (s.File == other.File || isPrototype || isStub)
}
