package codemap

import (
	"context"

	"mesh/engine/caller"
	"mesh/engine/code/filesearch"
	"mesh/engine/code/index"
	"mesh/engine/guard"
	"mesh/engine/project"
)

// searchFiles names the files to work on for a task.
func (o *Ops) searchFiles(ctx context.Context, c caller.Caller, task string, n int) (reply SearchReply, err error) {
	task, err = guard.Query(task)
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
	reply = SearchReply{EmbeddingBackend: "keyword", Warnings: past.Gaps(), Scope: p.QuotingScope()}
	err = o.indexes.View(ctx, p.Place, func(g *index.Graph) error {
		reply.Files, err = filesearch.Find(ctx, g, past, task, n)
		return err
	})
	return reply, err
}

// IndexWords reads the words of a place's files, so that a search for files need not.
func (o *Ops) IndexWords(ctx context.Context, place project.Place) error {
	return o.indexes.View(ctx, place, func(g *index.Graph) error {
		_, err := g.Contents(ctx)
		return err
	})
}
