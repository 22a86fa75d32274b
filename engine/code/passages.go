package code

import (
	"cmp"
	"context"
	"math"
	"path"
	"slices"
	"strings"
	"sync"

	"mesh/engine/code/history"
	"mesh/engine/code/index"
	"mesh/engine/embed"
	"mesh/engine/guard"
	"mesh/engine/lazy"
	"mesh/engine/rank"
)

// Passage is a commit's message or a section of a document. Nobody has checked that it still holds.
type Passage struct {
	Kind       PassageKind `json:"kind"`
	Source     string      `json:"source"` // a short hash, or file:line
	Date       string      `json:"date,omitempty"`
	Title      string      `json:"title"`
	Text       string      `json:"text,omitempty"`
	RevertedBy string      `json:"reverted_by,omitempty"`
}

// PassageKind is where a passage comes from.
type PassageKind string

const (
	FromCommit   PassageKind = "commit"
	FromDecision PassageKind = "decision record"
	FromDocument PassageKind = "document"
)

// Question is put to what a repository has in writing.
type Question struct {
	Query    string
	Meaning  embed.Pending // of the query
	Embedder *embed.Embedder
	Model    embed.Calibration
}

// candidate is a passage that may answer a question.
type candidate struct {
	Passage
	file     string  // empty for a commit
	wording  string  // what the model reads
	coverage float32 // the share of the question's words that it holds
	cosine   float32
	among    int // the number of passages that it was picked from
}

const (
	shownPassages  = 3
	longestPassage = 400
	shortlist      = 8 // of each way to find candidates
)

// Answer gives the few passages that plainly bear on the question, best first. g may be nil.
func (q Question) Answer(ctx context.Context, g *index.Graph, past *history.History) ([]Passage, error) {
	candidates, err := q.commits(past)
	if err != nil {
		return nil, err
	}
	if g != nil {
		sections, err := q.sections(ctx, g)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, sections...)
	}
	hasModel := q.compareMeanings(ctx, candidates)

	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.margin(q.Model, hasModel), a.margin(q.Model, hasModel)) })
	var chosen []candidate
	for _, c := range candidates {
		if c.margin(q.Model, hasModel) >= 0 && !slices.ContainsFunc(chosen, c.repeats) {
			chosen = append(chosen, c)
		}
	}
	return few(chosen, shownPassages, func(c candidate) Passage { return c.Passage }).First, nil
}

// repeats reports the same text, or a second passage of one document: a changelog's old entries would crowd out all else.
func (c candidate) repeats(other candidate) bool {
	return c.Title == other.Title && c.Text == other.Text || c.Kind == FromDocument && c.file == other.file
}

// margin is how far a candidate stands above what chance would bring. The more passages there are, the nearer is the nearest.
func (c candidate) margin(model embed.Calibration, hasModel bool) float64 {
	const (
		coverageWeight = 0.5
		barPerDecade   = 0.1
		wordsAlone     = 0.75 // the coverage that it takes without the model
	)
	if !hasModel {
		return float64(c.coverage) - wordsAlone
	}
	return float64(c.cosine+coverageWeight*c.coverage-model.ForPassage) - barPerDecade*math.Log10(float64(c.among))
}

// compareMeanings fills in the cosines, and reports whether the model could read the question.
func (q Question) compareMeanings(ctx context.Context, candidates []candidate) bool {
	query, err := q.Meaning()
	if err != nil || len(query) == 0 || rank.IsUnreadable(q.Query, q.Model) {
		return false
	}
	var embedding sync.WaitGroup
	for i, c := range candidates {
		embedding.Go(func() {
			vectors, _ := q.Embedder.Embed(ctx, c.wording) // without any, it answers nothing
			for _, v := range vectors {
				candidates[i].cosine = max(candidates[i].cosine, embed.Similarity(query[0], v))
			}
		})
	}
	embedding.Wait()
	return true
}

// commits finds the candidates among the commits.
func (q Question) commits(past *history.History) ([]candidate, error) {
	found, err := past.Shortlist(q.Query, 2*shortlist)
	if err != nil {
		return nil, err
	}
	candidates := make([]candidate, len(found))
	for i, c := range found {
		candidates[i] = candidate{
			Passage:  Passage{Kind: FromCommit, Source: c.SHA, Date: c.Date, Title: c.Subject, Text: c.Body, RevertedBy: c.RevertedBy},
			wording:  c.Subject + ". " + c.Body,
			coverage: c.Coverage,
			among:    past.Commits(),
		}
	}
	return candidates, nil
}

// sections finds the candidates among the documents: by their words, and by their meaning.
func (q Question) sections(ctx context.Context, g *index.Graph) ([]candidate, error) {
	documents := filter(g.Files, isProse)
	corpus := corpusOf(g, documents)
	if corpus.Size == 0 {
		return nil, nil
	}
	keywords, err := rank.Match(g, corpus, q.Query, q.Model)
	if err != nil {
		return nil, err
	}
	var nearest []rank.Candidate // if the model fails, keywords alone decide
	if query, modelErr := q.Meaning(); modelErr == nil {
		nearest, err = shortlister{g, corpus, keywords, q.Embedder}.nearest(ctx, query, shortlist)
		if index.MustRetry(err) || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
	}

	r := newReader(g)
	decisions := corpusOf(g, filter(documents, isDecisionRecord)).Size
	seen := map[int32]bool{}
	var candidates []candidate
	for _, found := range slices.Concat(keywords.BestByKeyword(shortlist), nearest) {
		s := g.Symbol(found.Doc)
		text, err := r.text(s)
		if err != nil {
			return nil, err
		}
		keywords.Explain(&found)
		c, ok := sectionOf(s, text, found)
		c.among = corpus.Size
		if c.Kind == FromDecision {
			c.among = decisions
		}
		if ok && !seen[found.Doc] {
			candidates = append(candidates, c)
		}
		seen[found.Doc] = true
	}
	return candidates, nil
}

// sectionOf quotes the paragraph of a section that matches best. It is not ok if there is no text, or the text gives orders.
func sectionOf(s index.Symbol, text index.Text, found rank.Candidate) (c candidate, ok bool) {
	c.Passage = Passage{Kind: FromDocument, Source: s.Place(), Title: s.Def().Name, Text: quoteOf(text.Doc, found.Words)}
	c.file = s.File.Path
	if isDecisionRecord(s.File) {
		c.Kind = FromDecision
	}
	if s.N > 0 && s.Parent().N > 0 { // "Context" or "Usage" says little alone
		c.Title = s.Parent().Def().Name + ": " + c.Title
	}
	c.wording = c.Title + ". " + c.Text
	c.coverage = found.Coverage
	return c, c.Text != "" && !guard.Bounded(c.wording, guard.MaxText).GivesOrders()
}

// quoteOf is a section's text or, of a long one, the paragraph or list item with the most of some words.
func quoteOf(section string, words []string) string {
	section = contentsEntry().ReplaceAllString(section, "")
	if len(section) > longestPassage {
		itemsApart := strings.NewReplacer("\n* ", "\n\n* ", "\n- ", "\n\n- ")
		section = bestParagraph(itemsApart.Replace(section), words)
	}
	return guard.Abridged(guard.OneLine(section), longestPassage)
}

func corpusOf(g *index.Graph, files []*index.File) rank.Corpus {
	corpus := rank.Corpus{Admitted: make([]bool, g.Size())}
	for _, f := range files {
		first := int(g.Number(index.Symbol{File: f}))
		for i := range f.Size() {
			corpus.Admitted[first+i] = true
		}
		corpus.Size += f.Size()
	}
	return corpus
}

var (
	// agentRules matches the files that an agent's host gives it anyway.
	agentRules     = lazy.Regexp(`(?i)(^|/)(agents|claude|gemini|copilot-instructions)(\.local)?\.md$|(^|/)\.(?:[^g/]|g[^i/])`)
	form           = lazy.Regexp(`(?i)(issue|pull_request|merge_request)_template`)
	contentsEntry  = lazy.Regexp(`(?m)^[ \t]*(?:[-*+]|\d+\.)[ \t]+\[.*\]\(#[^)]*\)[ \t\r]*$`)
	decisionFolder = lazy.Regexp(`(?i)(^|/)(adrs?|rfcs?|[a-z_-]*decision[a-z_-]*)(/|$)`)
	decisionName   = lazy.Regexp(`(?i)^(adr[-_]?\d|decisions?\.)`)
)

// isProse reports whether a file is a document about the project, and no fixture, form or rules file.
func isProse(f *index.File) bool {
	isFixture := strings.Contains("/"+f.Path, "/testdata/")
	return scopeOf(f) == Docs && !isFixture && !form().MatchString(f.Path) && !agentRules().MatchString(f.Path)
}

func isDecisionRecord(f *index.File) bool {
	return decisionFolder().MatchString(path.Dir(f.Path)) || decisionName().MatchString(path.Base(f.Path))
}
