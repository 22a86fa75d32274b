package code

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/embed"
	"mesh/engine/guard"
	"mesh/engine/rank"
)

// Scope is what a search covers.
type Scope string

const (
	Symbols  Scope = "code"
	Docs     Scope = "docs"
	API      Scope = "api"
	Memories Scope = "memory"
	All      Scope = "all"
)

// Choices lists them.
func (Scope) Choices() []Scope { return []Scope{Symbols, Docs, API, Memories, All} }

// Hit is a symbol that matched.
type Hit struct {
	Mention
	Text        string `json:"text,omitempty"` // the start of its doc, or the part of a section that matched
	MatchReason string `json:"match_reason"`

	Score  float32 `json:"-"`
	Likely bool    `json:"-"` // it is an answer, not just the nearest thing
	symbol index.Symbol
}

// Search is a question to the code.
type Search struct {
	Query   string
	Scope   Scope
	N       int
	Meaning embed.Pending // of the query
	Embed   index.Embed
}

// Run returns the best symbols, sections and routes, and how many files it could search only by keyword.
func (q Search) Run(ctx context.Context, repo Linked) (hits []Hit, waiting int, err error) {
	g := repo.Graph
	field := q.field(g)
	keywords, err := rank.Match(g, field, q.Query)
	if err != nil {
		return nil, 0, err
	}
	r := newReader(g)
	var cosines []float32
	if query, err := q.Meaning(); err == nil {
		if cosines, waiting, err = q.cosines(ctx, r, query, keywords, field); err != nil {
			return nil, 0, err
		}
	}
	candidates := keywords.Best(cosines, 3*q.N) // to make up for those that merit moves down
	texts := make([]string, len(candidates))
	for i, c := range candidates {
		s := g.Symbol(c.Doc)
		texts[i] = s.Name() + " " + r.text(s).Doc
	}
	for i, verdict := range keywords.Judge(candidates, texts) {
		c, s := candidates[i], g.Symbol(candidates[i].Doc)
		hit := Hit{Mention: r.signed(s), Text: excerpt(r.text(s).Doc, c.Words), MatchReason: c.Reason(), Score: c.Score * merit(s), Likely: verdict == rank.Likely, symbol: s}
		if strings.EqualFold(s.Def().Name, q.Query) || strings.EqualFold(s.Name(), q.Query) {
			hit.Score, hit.Likely, hit.MatchReason = hit.Score+merit(s), true, "name"
		}
		if hit.Repo = repo.Name; verdict != rank.Unrelated || hit.Likely {
			hits = append(hits, hit)
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	if r.err != nil {
		return nil, 0, r.err
	}
	return hits, waiting, nil
}

func (q Search) field(g *index.Graph) rank.Corpus {
	field := rank.Corpus{Admitted: make([]bool, g.Size())}
	for _, f := range g.Files {
		first := int(g.Number(index.Symbol{File: f}))
		admitted := field.Admitted[first : first+f.Size()]
		whole := q.Scope == All || q.Scope == Memories || q.Scope == scopeOf(f)
		for i := range admitted {
			if admitted[i] = whole || q.Scope == API && f.Outline().Defs[i].Kind == outline.Route; admitted[i] {
				field.Size++
			}
		}
	}
	return field
}

func scopeOf(f *index.File) Scope {
	switch f.Language {
	case "Markdown":
		return Docs
	case "OpenAPI":
		return API
	}
	return Symbols
}

// cosines makes the vectors that are missing, if they are few, so that the answer is the same with or without a sidecar.
// If they are many it makes those of the best keyword matches, which would otherwise lose to anything that has one.
func (q Search) cosines(ctx context.Context, r *reader, query []embed.Vector, keywords *rank.Keywords, field rank.Corpus) ([]float32, int, error) {
	const fewSymbols, bestMatches = 400, 16
	vectors, err := r.Vectors()
	missing := 0
	for _, f := range vectors.Waiting {
		missing += f.Size()
	}
	if missing > 0 && missing <= fewSymbols {
		for _, f := range vectors.Waiting {
			_ = r.Embed(ctx, f, q.Embed) // it is still found by keyword
		}
		vectors, err = r.Vectors()
	}
	if err != nil {
		return nil, 0, err
	}
	cosines := vectors.Cosines(query, field.Admitted)
	if len(vectors.Waiting) == 0 {
		return cosines, 0, nil
	}
	for _, c := range keywords.BestByKeyword(bestMatches) {
		s := r.Symbol(c.Doc)
		if gist := index.EmbeddingText(s, r.text(s)); cosines[c.Doc] == 0 && gist != "" {
			if own, err := q.Embed(ctx, fmt.Sprintf("%.300s", gist)); err == nil && len(own) > 0 && len(query) > 0 {
				cosines[c.Doc] = max(0, embed.Similarity(query[0], own[0]))
			}
		}
	}
	return cosines, len(vectors.Waiting), nil
}

// merit tilts a score towards what people look for: tests, changelogs and fields repeat the words of what they belong to.
func merit(s index.Symbol) float32 {
	merit := float32(1)
	if s.File.IsTest() || scopeOf(s.File) == Docs && strings.HasPrefix(strings.ToLower(path.Base(s.File.Path)), "change") {
		merit = 0.75
	}
	switch kind := s.Def().Kind; {
	case kind == outline.Field || kind == outline.Variable || kind == outline.Namespace:
		merit *= 0.85
	case isDeclared(s) && !s.IsPublic():
		merit *= 0.95
	}
	return merit
}

// excerpt is a doc's start or, of a long one, the first paragraph with most of the words.
func excerpt(doc string, words []string) string {
	const longest = 200
	best, most := doc, 0
	for paragraph := range strings.SplitSeq(doc, "\n\n") {
		lower := strings.ToLower(paragraph)
		if held := len(only(words, func(word string) bool { return strings.Contains(lower, word) })); held > most && len(doc) > 3*longest {
			best, most = paragraph, held
		}
	}
	best = guard.OneLine(best)
	if cut := fmt.Sprintf("%.*s", longest, best); cut != best {
		return cut[:max(strings.LastIndexByte(cut, ' '), 0)] + "…"
	}
	return best
}

// Surroundings names, for the files of the best hits and those one edge away, the symbol that each is near.
func Surroundings(g *index.Graph, hits []Hit) map[string]string {
	const best = 3
	near := map[string]string{}
	hits = only(hits, func(h Hit) bool { return h.Likely && scopeOf(h.symbol.File) != Docs })
	hits = hits[:min(len(hits), best)]
	for _, hit := range hits {
		near[hit.symbol.File.Path] = cmp.Or(near[hit.symbol.File.Path], hit.Name)
	}
	for _, hit := range hits {
		edges := slices.Concat(edgesFrom(g, hit.symbol), g.Into([]index.Symbol{hit.symbol}))
		for _, e := range edges {
			if !e.Ambiguous && len(edges) <= 2*shownEdges { // a hub is near everything
				near[e.From.File.Path], near[e.To.File.Path] = cmp.Or(near[e.From.File.Path], hit.Name), cmp.Or(near[e.To.File.Path], hit.Name)
			}
		}
	}
	return near
}
