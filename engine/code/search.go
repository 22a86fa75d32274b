package code

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/code/document"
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
	Files    Scope = "files"
	Docs     Scope = "docs"
	API      Scope = "api"
	Memories Scope = "memory"
	Commits  Scope = "history"
	All      Scope = "all"
)

// Choices lists the scopes.
func (Scope) Choices() []Scope { return []Scope{Symbols, Files, Docs, API, Memories, Commits, All} }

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
	Model   embed.Calibration
}

// Run returns the best symbols, sections and routes, and how many files it could search only by keyword.
func (q Search) Run(ctx context.Context, repo Linked) (hits []Hit, waiting int, err error) {
	r := newReader(repo.Graph)
	corpus := q.corpus(repo.Graph)
	keywords, err := rank.Match(repo.Graph, corpus, q.Query, q.Model)
	if err != nil {
		return nil, 0, err
	}

	// Without the model, keywords alone decide.
	var cosines []float32
	if query, modelErr := q.Meaning(); modelErr == nil {
		cosines, waiting, err = q.cosines(ctx, r, query, keywords, corpus)
		if err != nil {
			return nil, 0, err
		}
	}

	const candidatesPerHit = 3 // to make up for those that their weight moves down
	candidates := keywords.Best(cosines, candidatesPerHit*q.N)
	texts := make([]index.Text, len(candidates))
	judged := make([]string, len(candidates))
	for i, c := range candidates {
		s := r.Symbol(c.Doc)
		texts[i], err = r.text(s)
		if err != nil {
			return nil, 0, err
		}
		judged[i] = s.Name() + " " + texts[i].Doc
	}

	for i, verdict := range keywords.Judge(candidates, judged) {
		c := candidates[i]
		s := r.Symbol(c.Doc)
		hit := Hit{
			Mention:     r.mounts.mention(s),
			Text:        excerpt(summaryOf(s, texts[i].Doc), c.Words),
			MatchReason: c.Reason(),
			Score:       c.Score * weightOf(s),
			Likely:      verdict == rank.Likely,
			symbol:      s,
		}
		hit.Signature = texts[i].Signature
		hit.Repo = repo.Name
		if q.names(s) {
			hit.Score += weightOf(s)
			hit.Likely = true
			hit.MatchReason = "name"
		}
		if hit.Likely || verdict != rank.Unrelated {
			hits = append(hits, hit)
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits, waiting, nil
}

// names reports whether the query is just a symbol's name.
func (q Search) names(s index.Symbol) bool {
	return strings.EqualFold(s.Def().Name, q.Query) || strings.EqualFold(s.Name(), q.Query)
}

// corpus marks the symbols that are in the search's scope.
func (q Search) corpus(g *index.Graph) rank.Corpus {
	corpus := rank.Corpus{Admitted: make([]bool, g.Size())}
	for _, f := range g.Files {
		first := int(g.Number(index.Symbol{File: f}))
		wholeFile := q.Scope == All || q.Scope == Memories || q.Scope == scopeOf(f)
		for i := range f.Size() {
			if wholeFile || q.Scope == API && f.Outline().Defs[i].Kind == outline.Route {
				corpus.Admitted[first+i] = true
				corpus.Size++
			}
		}
	}
	return corpus
}

func scopeOf(f *index.File) Scope {
	switch {
	case document.IsProse(f.Language):
		return Docs
	case f.Language == "OpenAPI":
		return API
	}
	return Symbols
}

// cosines gives each symbol's similarity to the query, by its number, and counts the files that have no vectors yet.
func (q Search) cosines(
	ctx context.Context, r *reader, query []embed.Vector, keywords *rank.Keywords, corpus rank.Corpus,
) (cosines []float32, waiting int, err error) {
	vectors, err := q.vectors(ctx, r.Graph, embed.ModelOf(query))
	if err != nil {
		return nil, 0, err
	}
	cosines = vectors.Cosines(query, corpus.Admitted)
	if len(vectors.Waiting) == 0 {
		return cosines, 0, nil
	}

	// The best keyword matches are embedded now, or they would lose to anything that has a vector.
	const bestMatches, longestText = 16, 300
	for _, c := range keywords.BestByKeyword(bestMatches) {
		s := r.Symbol(c.Doc)
		text, err := r.text(s)
		if err != nil {
			return nil, 0, err
		}
		meaning := index.EmbeddingText(s, text)
		if cosines[c.Doc] != 0 || meaning == "" {
			continue
		}
		own, err := q.Embed(ctx, fmt.Sprintf("%.*s", longestText, meaning))
		if err != nil || len(own) == 0 || len(query) == 0 {
			continue // it is still found by keyword
		}
		cosines[c.Doc] = max(0, embed.Similarity(query[0], own[0]))
	}
	return cosines, len(vectors.Waiting), nil
}

// vectors loads a graph's vectors. If only a few are missing it makes them, so that the answer is the same with or without a sidecar.
func (q Search) vectors(ctx context.Context, g *index.Graph, model string) (index.Vectors, error) {
	const fewSymbols = 400
	vectors, err := g.Vectors(model)
	if err != nil {
		return index.Vectors{}, err
	}
	missing := 0
	for _, f := range vectors.Waiting {
		missing += f.Size()
	}
	if missing == 0 || missing > fewSymbols {
		return vectors, nil
	}

	for _, f := range vectors.Waiting {
		_ = g.Embed(ctx, f, model, q.Embed) // it is still found by keyword
	}
	return g.Vectors(model)
}

// weightOf tilts a score towards what people look for. Tests, changelogs and fields repeat the words of what they belong to.
func weightOf(s index.Symbol) float32 {
	const (
		testOrChangelog = 0.75
		valueOrScope    = 0.85
		private         = 0.95
	)
	weight := float32(1)
	if s.File.IsTest() || s.File.IsChangelog() {
		weight = testOrChangelog
	}

	kind := s.Def().Kind
	switch {
	case kind == outline.Field || kind == outline.Variable || kind == outline.Namespace:
		weight *= valueOrScope
	case isTypeOrCallable(s) && !s.IsPublic():
		weight *= private
	}
	return weight
}

// excerpt is the start of a doc or, of a long one, of the paragraph that best matches some words.
func excerpt(doc string, words []string) string {
	const longest = 200
	const longDoc = 3 * longest
	if len(doc) > longDoc {
		doc = bestParagraph(doc, words)
	}

	line := guard.OneLine(doc)
	cut := fmt.Sprintf("%.*s", longest, line)
	if cut == line {
		return line
	}
	lastSpace := max(strings.LastIndexByte(cut, ' '), 0)
	return cut[:lastSpace] + "…"
}

// bestParagraph returns the first paragraph with the most of some words, or the whole doc if it has none of them.
func bestParagraph(doc string, words []string) string {
	best := doc
	most := 0
	for paragraph := range strings.SplitSeq(doc, "\n\n") {
		lower := strings.ToLower(paragraph)
		held := len(filter(words, func(word string) bool { return strings.Contains(lower, word) }))
		if held > most {
			best = paragraph
			most = held
		}
	}
	return best
}

// Surroundings maps the files of the best hits, and those one edge away, to the name of the hit that each is near.
func Surroundings(g *index.Graph, hits []Hit) map[string]string {
	const bestHits = 3
	const mostEdges = 2 * EdgesPerPage // a symbol with more is near everything
	hits = filter(hits, func(h Hit) bool { return h.Likely && scopeOf(h.symbol.File) != Docs })
	hits = head(hits, bestHits)

	near := map[string]string{}
	add := func(f *index.File, hit Hit) {
		if near[f.Path] == "" {
			near[f.Path] = hit.Name
		}
	}
	for _, hit := range hits {
		add(hit.symbol.File, hit)
	}
	for _, hit := range hits {
		edges := slices.Concat(edgesFrom(g, hit.symbol), g.Into([]index.Symbol{hit.symbol}))
		if len(edges) > mostEdges {
			continue
		}
		for _, e := range edges {
			if !e.Ambiguous {
				add(e.From.File, hit)
				add(e.To.File, hit)
			}
		}
	}
	return near
}
