package codemap

import (
	"context"

	"mesh/engine/caller"
	"mesh/engine/code"
	"mesh/engine/guard"
)

// searchHistory finds the commits whose messages match a query's words.
func (o *Ops) searchHistory(ctx context.Context, c caller.Caller, query string, n int) (reply SearchReply, err error) {
	query, err = guard.Query(query)
	if err != nil {
		return reply, err
	}
	p, err := o.projects.BeginReadingCode(ctx, c, "search")
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	past, err := o.indexes.History(ctx, p.Place)
	if err != nil {
		return reply, err
	}
	commits, err := past.Search(query, n)
	if err != nil {
		return reply, err
	}
	return SearchReply{
		Results:          []code.Hit{},
		Commits:          commits,
		EmbeddingBackend: "keyword",
		Warnings:         past.Gaps(),
		Scope:            p.QuotingScope(),
	}, nil
}
