package engine

import (
	"cmp"
	"context"
	"errors"

	"mesh/engine/caller"
	"mesh/engine/code"
	"mesh/engine/code/index"
	"mesh/engine/git"
)

// ImpactRequest is Impact's input.
type ImpactRequest struct {
	Symbol    string         `json:"symbol"`
	File      string         `json:"file"`
	Base      string         `json:"base" doc:"With no symbol: all changes since this branch"`
	Direction code.Direction `json:"direction"`
	Depth     *int           `json:"depth" doc:"Default 2"`
}

// Impacted is Impact's reply.
type Impacted struct {
	code.Impacted
	Scope
}

// Impact tells what depends on a symbol or, with none, on what the work tree has changed.
func (e *Engine) Impact(ctx context.Context, c caller.Caller, request ImpactRequest) (Impacted, error) {
	return audited(ctx, e.codebase, c, "impact", Reads, func(p *Project) (out Impacted, err error) {
		out.Scope = p.quoting()
		name := code.Name{Symbol: cmp.Or(request.Symbol, request.File), Relative: p.relative}
		if request.Symbol != "" {
			name.File = request.File
		}
		if name.Symbol != "" && request.Base != "" {
			return out, errors.New("base is for the impact of a diff: leave out either it, or the symbol and file")
		}
		linked, err := e.linked(ctx, p)
		if err != nil {
			return out, err
		}
		reach := code.Reach{Direction: request.Direction, Depth: request.Depth}
		err = e.viewCode(ctx, p.Place, func(g *index.Graph) error {
			return e.viewLinked(ctx, linked, nil, func(others []code.Linked) (err error) {
				if name.Symbol == "" {
					out.Impacted, err = p.impactOfWork(ctx, g, others, request.Base, reach)
				} else {
					out.Impacted, err = code.Impact(g, others, name, reach)
				}
				return err
			})
		})
		return out, err
	})
}

// impactOfWork compares the work tree with HEAD, or with where HEAD left a base.
func (p *Project) impactOfWork(ctx context.Context, g *index.Graph, linked []code.Linked, base string, reach code.Reach) (out code.Impacted, err error) {
	if p.Repo == nil {
		return out, errors.New("this folder is in no git repository, so it has no diff: name a symbol, file or folder")
	}
	diff := git.Diff{To: git.WorkTree}
	if base == "" {
		diff.From, err = p.Repo.Head(ctx)
	} else {
		diff.From, err = p.Repo.Fork(ctx, base)
	}
	if err != nil {
		return out, err
	}
	files, err := p.Repo.Changed(ctx, diff)
	if err != nil {
		return out, err
	}
	out, err = code.ImpactOfDiff(ctx, g, linked, diff, files, reach)
	if operation := p.Repo.Merging(); err == nil && operation != "" {
		out.Diff.Notes = append(out.Diff.Notes, "a "+operation+" is in progress, and what it brings in is part of this diff")
	}
	return out, err
}
