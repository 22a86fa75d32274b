package project

import (
	"context"

	"mesh/engine/caller"
	"mesh/engine/markdown"
	"mesh/engine/tally"
)

// Count adds to the project's tally, unless the caller may change nothing.
func (p *Project) Count(entries ...tally.Entry) {
	if !p.Caller.ReadOnly {
		p.projects.Stores.Tally(p.Namespace).Add(entries...)
	}
}

// CountToolReply counts what a tool answered, for the project that the caller works in.
func (ps *Projects) CountToolReply(ctx context.Context, c caller.Caller, reply string) {
	p, err := ps.Find(ctx, c, Reads)
	if err != nil { // the reply has said so
		return
	}
	p.Count(tally.Entry{Kind: tally.ToolReply, Count: 1, Tokens: markdown.Tokens(reply)})
}
