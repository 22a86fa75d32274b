package codemap

import (
	"context"

	"mesh/engine/caller"
	"mesh/engine/code/history"
	"mesh/engine/code/index"
	"mesh/engine/code/survey"
	"mesh/engine/project"
)

// MapReply is a report on the code.
type MapReply struct {
	survey.Map
	project.Scope
}

// Map reports on the code as a whole, or on one folder of it.
func (o *Ops) Map(ctx context.Context, c caller.Caller, request survey.Request) (reply MapReply, err error) {
	p, err := o.projects.BeginReadingCode(ctx, c, "map")
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	if err := request.Check(); err != nil {
		return reply, err
	}
	if request.Path != "" {
		request.Path = pathResolver(p)(request.Path)
	}
	var past survey.Past
	if p.Repo != nil {
		past = func() (*history.History, error) { return o.indexes.History(ctx, p.Place) }
	}
	var intro Introduction
	if request.IsWholeOverview() {
		intro, err = o.introduce(ctx, p.Place)
		if err != nil {
			return reply, err
		}
	}
	reply.Scope = p.QuotingScope()
	err = o.indexes.View(ctx, p.Place, func(g *index.Graph) (err error) {
		reply.Map, err = survey.Draw(ctx, g, past, intro.Lines(), request, reply.Scope)
		return err
	})
	return reply, err
}
