package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/code"
	"mesh/engine/code/index"
	"mesh/engine/guard"
	"mesh/engine/memory"
)

// SearchRequest is Search's input.
type SearchRequest struct {
	Query  string     `json:"query" required:"true"`
	Scope  code.Scope `json:"scope"`
	N      *int       `json:"n" doc:"1 to 50"`
	Linked *bool      `json:"linked" doc:"false leaves out linked repositories"`
}

// Searched is Search's reply.
type Searched struct {
	Results          []code.Hit   `json:"results"`
	OtherPossible    []code.Hit   `json:"other_possible,omitempty"`
	Memories         []memory.Hit `json:"memories,omitempty"`
	EmbeddingBackend string       `json:"embedding_backend"`
	Warnings         []string     `json:"warnings,omitempty"`
	Scope
}

func (r *SearchRequest) check() (err error) {
	const defaultHits, maxHits = 8, 50
	if r.N = cmp.Or(r.N, new(defaultHits)); *r.N < 1 || *r.N > maxHits {
		return fmt.Errorf("n is %d: give 1 to %d", *r.N, maxHits)
	}
	r.Query, err = guard.Query(r.Query)
	return cmp.Or(err, choice.Pick("scope", &r.Scope, code.All))
}

// Search finds symbols, sections, routes and memories, with the ranker that Recall uses.
func (e *Engine) Search(ctx context.Context, c caller.Caller, request SearchRequest) (Searched, error) {
	if err := request.check(); err != nil {
		return Searched{}, err
	}
	return audited(ctx, e.codebase, c, "search", Reads, func(p *Project) (Searched, error) {
		out := Searched{Results: []code.Hit{}, EmbeddingBackend: "onnx", Scope: p.quoting()}
		meaning := e.Embedder.Begin(ctx, request.Query)
		var linked []*Project
		var err error
		if *cmp.Or(request.Linked, new(true)) {
			linked, err = e.linked(ctx, p)
		}
		if err != nil {
			return out, err
		}
		search := code.Search{Query: request.Query, Scope: request.Scope, N: *request.N, Meaning: meaning, Embed: e.Embedder.Embed}
		hits, near, err := e.searchCode(ctx, append([]*Project{p}, linked...), search, &out.Warnings)
		if err != nil {
			return out, err
		}
		if request.Scope != code.Memories {
			out.take(hits, *request.N)
		}
		if _, err := meaning(); err != nil {
			out.EmbeddingBackend, out.Warnings = "keyword", append(out.Warnings, memory.KeywordOnly(err))
		}
		const besideCode = 3
		if request.Scope == code.All {
			request.N = new(min(*request.N, besideCode))
		} else if request.Scope != code.Memories {
			return out, nil
		}
		recalled, err := e.recall(ctx, p, memory.Query{Query: request.Query, N: request.N, Near: near, Meaning: meaning}, linked)
		out.Memories = recalled.Results
		return out, err
	})
}

// searchCode searches the caller's project, which comes first, and others. It also says which files lie near the hits in the first.
func (e *Engine) searchCode(ctx context.Context, projects []*Project, search code.Search, warnings *[]string) (hits []code.Hit, near map[string]string, err error) {
	for i, p := range projects {
		if i > 0 && p.Root == "" {
			*warnings = append(*warnings, fmt.Sprintf("the linked project %s has moved: run `mesh link` on it again", p.Namespace))
			continue
		}
		err := e.viewCode(ctx, p.Place, func(g *index.Graph) error {
			repo := code.Linked{Graph: g}
			if i > 0 {
				repo = code.Link(g)
			}
			found, waiting, err := search.Run(ctx, repo)
			if hits = append(hits, found...); i == 0 {
				near = code.Surroundings(g, found)
			}
			if waiting > 0 {
				*warnings = append(*warnings, fmt.Sprintf("%d of %d files in %s have no vectors yet, and are found by keyword only", waiting, len(g.Files), p.Name()))
				e.fillSoon(ctx, p.Place)
			}
			return err
		})
		if err != nil {
			return nil, nil, err
		}
	}
	slices.SortStableFunc(hits, func(a, b code.Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits, near, nil
}

func (s *Searched) take(hits []code.Hit, n int) {
	const maxOthers = 5
	for _, hit := range hits {
		if hit.Likely && len(s.Results) < n {
			s.Results = append(s.Results, hit)
		} else if !hit.Likely {
			s.OtherPossible = append(s.OtherPossible, hit)
		}
	}
	s.OtherPossible = s.OtherPossible[:min(len(s.OtherPossible), n-len(s.Results), maxOthers)]
}
