package code

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// Risk is a use of something, named by Via, that a diff removed, moved or gave another signature.
type Risk struct {
	Mention
	Because Cause `json:"because"`
	Edited  bool  `json:"edited,omitempty"` // by the same diff, so it may have been adapted
}

// Cause is what befell the thing that is used.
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
	m := userOf(r.Edge)
	m.Via, m.Repo = r.To.Name(), r.repo
	return Risk{m, r.cause, r.edited}
}

// risks finds the uses that a diff is likely to break, the likeliest first. It keeps each graph's edges to what is gone in dangling.
func (c *comparison) risks(g *index.Graph, linked []Linked, changed map[index.Symbol]bool, dangling map[*index.Graph][]index.Edge) (risks []risk, err error) {
	var gone, resigned []index.Symbol
	for _, e := range c.before {
		if e.removed() || e.moved() && !staysInReach(e) {
			gone = append(gone, e.Symbol)
		}
		if e.resigned() && !isNewValue(e) && !renamesParameters(e) {
			if s, found := inGraph(g, e.other); found {
				resigned = append(resigned, s)
			}
		}
	}
	for _, repo := range append([]Linked{{Graph: g}}, linked...) {
		lost, err := repo.Dangling(g, gone)
		uses := usesOf(g, resigned)
		if repo.Graph != g && err == nil {
			uses, err = repo.UsesOf(g, resigned)
		}
		if err != nil {
			return nil, err
		}
		if lost = only(lost, func(e index.Edge) bool { return e.Kind != outline.Belongs }); repo.Graph != g {
			lost = only(lost, isSure)
		}
		dangling[repo.Graph] = surestFirst(withoutIdleImports(slices.Clone(lost)))
		seen := map[[2]index.Symbol]bool{}
		for _, e := range withoutIdleImports(slices.Concat(c.unanswered(repo.Graph, lost), uses)) {
			if pair := [2]index.Symbol{e.From, e.To}; isSure(e) && e.From != e.To && !seen[pair] {
				seen[pair], risks = true, append(risks, risk{hop{e, 1, repo.Name}, c.causeOf(e.To), changed[e.From]})
			}
		}
	}
	slices.SortStableFunc(risks, func(a, b risk) int {
		return cmp.Or(falseFirst(a.cause == SignatureChanged, b.cause == SignatureChanged), falseFirst(a.edited, b.edited), falseFirst(a.From.File.IsTest(), b.From.File.IsTest()))
	})
	return risks, nil
}

// isSure reports whether an edge is a use, and rests on more than a name that occurs at both of its ends.
func isSure(e index.Edge) bool {
	const likely = 50
	return !e.Ambiguous && e.Confidence > likely && e.Kind != outline.Belongs
}

// staysInReach is true of a move between the files of one Go package, which nothing can notice.
func staysInReach(e *end) bool {
	return e.File.Language == "Go" && path.Dir(e.File.Path) == path.Dir(e.other.File.Path) && e.File.Outline().Package == e.other.File.Outline().Package
}

// isNewValue reports whether a variable or constant differs only in what it is set to.
func isNewValue(e *end) bool {
	before, _, _ := strings.Cut(e.signature, "=")
	after, _, _ := strings.Cut(e.other.signature, "=")
	return e.Def().Kind == outline.Variable && before == after && e.IsPublic() == e.other.IsPublic()
}

// parameterNames has the languages whose callers never name a parameter. The groups are what is around a name.
var parameterNames = sync.OnceValue(func() map[string]*regexp.Regexp {
	first, last := regexp.MustCompile(`([(,] ?)\w+(:? )`), regexp.MustCompile(`([\w>\].] |[*&] ?)\w+([,)])`)
	return map[string]*regexp.Regexp{"Go": first, "Rust": regexp.MustCompile(`([(,] ?)\w+(: )`), "Java": last, "C": last, "C++": last}
})

// renamesParameters reports whether a signature differs only in names that no caller sees.
func renamesParameters(e *end) bool {
	names := parameterNames()[e.File.Language]
	unnamed := func(e *end) string { return index.NormalSignature(names.ReplaceAllString(e.text(), "${1}_$2")) }
	return names != nil && e.Def().Kind.IsCallable() && unnamed(e) == unnamed(e.other) && e.IsPublic() == e.other.IsPublic()
}

func (c *comparison) causeOf(s index.Symbol) Cause {
	switch e := c.ends[s]; {
	case e == nil:
		return SignatureChanged
	case e.other == nil:
		return WasRemoved
	}
	return WasMoved
}

// unanswered drops the uses that now find something else by the name, as surely: an inherited method, or the symbol in its new home.
func (c *comparison) unanswered(g *index.Graph, lost []index.Edge) []index.Edge {
	type use struct {
		file *index.File
		line int32
		name string
	}
	read, answers := map[*index.File]bool{}, map[use]uint8{}
	return only(lost, func(e index.Edge) bool {
		if !read[e.From.File] {
			read[e.From.File] = true
			for now := range g.Edges(e.From.File) {
				if u := (use{e.From.File, now.Line, now.To.Def().Name}); !now.Ambiguous {
					answers[u] = max(answers[u], now.Confidence)
				}
			}
		}
		name := e.To.Def().Name
		if moved := c.ends[e.To].other; moved != nil {
			name = moved.Def().Name
		}
		return answers[use{e.From.File, e.Line, name}] < e.Confidence
	})
}
