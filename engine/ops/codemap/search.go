package codemap

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/code"
	"mesh/engine/code/filesearch"
	"mesh/engine/code/fit"
	"mesh/engine/code/history"
	"mesh/engine/code/index"
	"mesh/engine/memory"
	"mesh/engine/project"
)

// SearchRequest is a question to the code.
type SearchRequest struct {
	Query  string     `json:"query" required:"true"`
	Scope  code.Scope `json:"scope"`
	N      *int       `json:"n" doc:"1 to 50"`
	Linked *bool      `json:"linked" doc:"false leaves out linked repositories"`

	MaxTokens int `json:"max_tokens" doc:"Default 1500, unless n is over 8"`
}

// SearchReply has the symbols, sections, routes and memories that match.
type SearchReply struct {
	Results          []code.Hit       `json:"results,omitzero"`
	Files            []filesearch.Hit `json:"files,omitzero"`
	OtherPossible    []code.Hit       `json:"other_possible,omitempty"`
	Commits          []history.Commit `json:"commits,omitempty"`
	Memories         []memory.Hit     `json:"memories,omitempty"`
	EmbeddingBackend string           `json:"embedding_backend"`
	Warnings         []string         `json:"warnings,omitempty"`
	fit.Notice
	project.Scope
}

const (
	defaultHits        = 8
	maxHits            = 50
	maxOtherPossible   = 5
	memoriesBesideCode = 3
)

// Search finds symbols, sections, routes and memories, with the ranker that recall uses.
func (o *Ops) Search(ctx context.Context, c caller.Caller, request SearchRequest) (reply SearchReply, err error) {
	n := *cmp.Or(request.N, new(defaultHits))
	if n < 1 || n > maxHits {
		return reply, fmt.Errorf("n is %d: give 1 to %d", n, maxHits)
	}
	if err := choice.Pick("scope", &request.Scope, code.All); err != nil {
		return reply, err
	}
	switch request.Scope { // before the model is started, since these need none
	case code.Files:
		return o.searchFiles(ctx, c, request.Query, n)
	case code.Commits:
		return o.searchHistory(ctx, c, request.Query, n)
	}
	memorySearch, err := memory.Query{Query: request.Query, N: &n}.Start(ctx, o.embedder)
	if err != nil {
		return reply, err
	}
	p, err := o.projects.BeginReadingCode(ctx, c, "search")
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	var linked []*project.Project
	if request.Linked == nil || *request.Linked {
		linked, err = p.Linked(ctx)
		if err != nil {
			return reply, err
		}
	}
	codeSearch := code.Search{
		Query: memorySearch.Query.Query, Scope: request.Scope, N: n,
		Meaning: memorySearch.Meaning, Embedder: o.embedder, Model: o.embedder.Calibration(),
	}
	found, err := o.searchCode(ctx, p, linked, codeSearch)
	if err != nil {
		return reply, err
	}

	reply = SearchReply{Results: []code.Hit{}, EmbeddingBackend: "onnx", Warnings: found.warnings, Scope: p.QuotingScope()}
	if request.Scope != code.Memories {
		reply.takeHits(found.hits, n)
	}
	if _, err := memorySearch.Meaning(); err != nil {
		reply.EmbeddingBackend = "keyword"
		reply.Warnings = append(reply.Warnings, memory.KeywordOnly(err))
	}
	if request.Scope != code.All && request.Scope != code.Memories {
		return reply, nil
	}
	if request.Scope == code.All {
		memorySearch.N = new(min(n, memoriesBesideCode))
	}
	memorySearch.Near = found.nearby
	reply.Memories, err = searchMemories(ctx, p, linked, memorySearch)
	return reply, err
}

// codeHits is what a search found in a project and those linked to it.
type codeHits struct {
	hits     []code.Hit        // best first
	nearby   map[string]string // the project's own files that lie near its hits, each with that symbol's name
	warnings []string
}

func (o *Ops) searchCode(ctx context.Context, own *project.Project, linked []*project.Project, search code.Search) (codeHits, error) {
	var found codeHits
	for _, p := range append([]*project.Project{own}, linked...) {
		if p != own && p.Root == "" {
			found.warnings = append(found.warnings, fmt.Sprintf("the linked project %s has moved: run `mesh link` on it again", p.Namespace))
			continue
		}
		err := o.indexes.View(ctx, p.Place, func(g *index.Graph) error {
			repo := code.Linked{Graph: g}
			if p != own {
				repo = code.Link(g)
			}
			here, err := search.Run(ctx, repo)
			if err != nil {
				return err
			}
			found.hits = append(found.hits, here.Hits...)
			if p == own {
				found.nearby = code.Surroundings(g, here.Hits)
			}
			found.warnings = append(found.warnings, o.warningsOf(here, p.Name())...)
			if here.MadeVectors || here.Waiting > 0 {
				o.indexes.FillVectorsSoon(ctx, p.Place)
			}
			return nil
		})
		if err != nil {
			return codeHits{}, err
		}
	}
	slices.SortStableFunc(found.hits, func(a, b code.Hit) int { return cmp.Compare(b.Score, a.Score) })
	return found, nil
}

func (o *Ops) warningsOf(outcome code.Outcome, project string) []string {
	switch {
	case outcome.KeywordsOnly != nil:
		return []string{fmt.Sprintf("the code of %s was searched by keyword only: %v", project, outcome.KeywordsOnly)}
	case outcome.Waiting > 0:
		warning := fmt.Sprintf("%d files in %s have no vectors yet, so a query in another language may miss them", outcome.Waiting, project)
		// A server makes them by itself, and a read-only caller's index is in its own memory.
		if !o.indexes.LongLived && !o.projects.Settings.ReadOnly {
			warning += "; `mesh code index --vectors` makes them now"
		}
		return []string{warning}
	}
	return nil
}

func searchMemories(ctx context.Context, p *project.Project, linked []*project.Project, search memory.Search) ([]memory.Hit, error) {
	p.RefreshMemories(ctx)
	sources, err := p.MemorySources(ctx, linked...)
	if err != nil {
		return nil, err
	}
	search.Branch = p.Branch(ctx)
	recalled, err := search.Run(ctx, p.Caller, sources...)
	if err != nil {
		return nil, err
	}
	for _, hit := range recalled.Results {
		p.Touched(hit.ID)
	}
	p.ExplainHits(ctx, recalled.Results)
	return recalled.Results, nil
}

// takeHits gives the likely hits first, and fills what room is left with a few unlikely ones.
func (r *SearchReply) takeHits(hits []code.Hit, n int) {
	for _, hit := range hits {
		switch {
		case !hit.Likely:
			r.OtherPossible = append(r.OtherPossible, hit)
		case len(r.Results) < n:
			r.Results = append(r.Results, hit)
		}
	}
	room := min(n-len(r.Results), maxOtherPossible)
	r.OtherPossible = r.OtherPossible[:min(len(r.OtherPossible), room)]
}
