package codemap

import (
	"context"

	"mesh/engine/code"
	"mesh/engine/project"
)

// searchHistory finds the commits whose messages match a query's words.
func (o *Ops) searchHistory(ctx context.Context, p *project.Project, query string, n int) (SearchReply, error) {
	past, err := o.indexes.History(ctx, p.Place)
	if err != nil {
		return SearchReply{}, err
	}
	commits, err := past.Search(query, n)
	if err != nil {
		return SearchReply{}, err
	}
	return SearchReply{
		Results:          []code.Hit{},
		Commits:          commits,
		EmbeddingBackend: "keyword",
		Warnings:         past.Gaps(),
		Scope:            p.QuotingScope(),
	}, nil
}
