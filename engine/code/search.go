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
	Query    string
	Scope    Scope
	N        int
	Meaning  embed.Pending   // of the query
	Embedder *embed.Embedder // used only if the query has a meaning
	Model    embed.Calibration
}

// Outcome is what a search found.
type Outcome struct {
	Hits         []Hit // best first
	MadeVectors  bool  // it would have been quicker with the vectors made beforehand
	Waiting      int   // the files in which a multilingual model may have missed something, since they have no vectors yet
	KeywordsOnly error // why the code's meanings could not be compared with the query's
}

// Run returns the best symbols, sections and routes.
func (q Search) Run(ctx context.Context, repo Linked) (found Outcome, err error) {
	r := newReader(repo.Graph)
	corpus := q.corpus(repo.Graph)
	keywords, err := rank.Match(repo.Graph, corpus, q.Query, q.Model)
	if err != nil {
		return Outcome{}, err
	}

	const candidatesPerHit = 3 // to make up for those that their weight moves down
	var near nearness          // without the model, keywords alone decide
	if query, modelErr := q.Meaning(); modelErr == nil {
		near, err = shortlister{repo.Graph, corpus, keywords, q.Embedder}.compare(ctx, query, candidatesPerHit*q.N)
		if index.MustRetry(err) || ctx.Err() != nil {
			return Outcome{}, cmp.Or(ctx.Err(), err)
		}
		found = Outcome{MadeVectors: near.madeVectors, Waiting: near.waiting, KeywordsOnly: err}
	}

	candidates := keywords.BestOfFew(near.cosines, near.sample, candidatesPerHit*q.N)
	texts := make([]index.Text, len(candidates))
	judged := make([]string, len(candidates))
	for i, c := range candidates {
		s := r.Symbol(c.Doc)
		texts[i], err = r.text(s)
		if err != nil {
			return Outcome{}, err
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
			found.Hits = append(found.Hits, hit)
		}
	}
	slices.SortStableFunc(found.Hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return found, nil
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
