package engine

import (
	"context"

	"mesh/engine/caller"
	"mesh/engine/code/index"
	"mesh/engine/code/survey"
)

// Mapped is Map's reply.
type Mapped struct {
	survey.Map
	Scope
}

// Map reports on the code as a whole, or on one folder of it.
func (e *Engine) Map(ctx context.Context, c caller.Caller, request survey.Request) (Mapped, error) {
	return audited(ctx, e.codebase, c, "map", Reads, func(p *Project) (out Mapped, err error) {
		if err := request.Check(); err != nil {
			return out, err
		}
		if out.Scope = p.quoting(); request.Path != "" {
			request.Path = p.relative(request.Path)
		}
		err = e.viewCode(ctx, p.Place, func(g *index.Graph) (err error) {
			out.Map, err = survey.Draw(ctx, g, p.Repo, request, out.Scope)
			return err
		})
		return out, err
	})
}
