package codemap

import (
	"context"
	"errors"

	"mesh/engine/caller"
	"mesh/engine/code"
	"mesh/engine/code/fit"
	"mesh/engine/code/history"
	"mesh/engine/code/index"
	"mesh/engine/git"
	"mesh/engine/memory"
	"mesh/engine/project"
)

// ImpactRequest names a symbol or a file. With neither, it asks about the work tree's changes.
type ImpactRequest struct {
	Symbol    string         `json:"symbol"`
	File      string         `json:"file"`
	Base      string         `json:"base" doc:"With no symbol: all changes since this branch"`
	Direction code.Direction `json:"direction"`
	Depth     *int           `json:"depth" doc:"Default 2"`

	MaxTokens int `json:"max_tokens" doc:"Default 1500"`
}

// ImpactReply is what a change may break.
type ImpactReply struct {
	code.Impacted
	Warnings []string        `json:"warnings,omitempty"`
	ToCheck  []memory.Memory `json:"memories_to_check,omitempty"` // those about this code that are stale or need a check
	fit.Notice
	project.Scope
}

// Impact tells what depends on a symbol or, with none, on what the work tree has changed.
func (o *Ops) Impact(ctx context.Context, c caller.Caller, request ImpactRequest) (reply ImpactReply, err error) {
	p, err := o.projects.BeginReadingCode(ctx, c, "impact")
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	name := code.Name{Symbol: request.Symbol, File: request.File, Relative: pathResolver(p)}
	if request.Symbol == "" { // alone, the file is the subject, and not where to look for one
		name.Symbol = request.File
		name.File = ""
	}
	if name.Symbol != "" && request.Base != "" {
		return reply, errors.New("base is for the impact of a diff: leave out either it, or the symbol and file")
	}
	linked, err := p.Linked(ctx)
	if err != nil {
		return reply, err
	}

	reply.Scope = p.QuotingScope()
	past := p.StartHistory(ctx)
	defer past()
	reach := code.Reach{Direction: request.Direction, Depth: request.Depth}
	err = o.indexes.View(ctx, p.Place, func(g *index.Graph) error {
		name.Past, reply.Warnings = past()
		return o.viewLinked(ctx, linked, nil, func(others []code.Linked) (err error) {
			if name.Symbol == "" {
				reply.Impacted, err = impactOfWork(ctx, p.Repo, g, name.Past, others, request.Base, reach)
				return err
			}
			reply.Impacted, err = code.Impact(ctx, g, others, name, reach)
			return err
		})
	})
	if reply.Of != nil && reply.Effects == nil {
		reply.Warnings = append(reply.Warnings, "Mesh does not parse this file, so it cannot tell what depends on it")
	}
	if err != nil || reply.Ambiguous {
		return reply, err
	}
	reply.ToCheck, err = markedMemories(ctx, p, reply.Impacted)
	return reply, err
}

// viewLinked gives look the code of several projects at once. It calls itself, since a graph is valid only inside its view.
func (o *Ops) viewLinked(ctx context.Context, rest []*project.Project, viewed []code.Linked, look func([]code.Linked) error) error {
	if len(rest) == 0 {
		return look(viewed)
	}
	if rest[0].Root == "" { // it has moved
		return o.viewLinked(ctx, rest[1:], viewed, look)
	}
	return o.indexes.View(ctx, rest[0].Place, func(g *index.Graph) error {
		return o.viewLinked(ctx, rest[1:], append(viewed, code.Link(g)), look)
	})
}

// impactOfWork compares the work tree with HEAD, or with where HEAD left a base.
func impactOfWork(
	ctx context.Context, repo *git.Repo, g *index.Graph, past *history.History, linked []code.Linked, base string, reach code.Reach,
) (code.Impacted, error) {
	if repo == nil {
		return code.Impacted{}, errors.New("this folder is in no git repository, so it has no diff: name a symbol, file or folder")
	}
	from, err := startOfWork(ctx, repo, base)
	if err != nil {
		return code.Impacted{}, err
	}
	diff := git.Diff{From: from, To: git.WorkTree}
	files, err := repo.Changed(ctx, diff)
	if err != nil {
		return code.Impacted{}, err
	}
	impact, err := code.ImpactOfDiff(ctx, g, linked, diff, files, reach)
	if err != nil {
		return code.Impacted{}, err
	}
	impact.ChangedWith = code.Forgotten(past, files)
	for _, file := range files {
		impact.Diff.Paths = append(impact.Diff.Paths, file.Path)
	}
	if operation := repo.Merging(); operation != "" {
		impact.Diff.Notes = append(impact.Diff.Notes, "a "+operation+" is in progress, and what it brings in is part of this diff")
	}
	return impact, nil
}

func startOfWork(ctx context.Context, repo *git.Repo, base string) (commit string, err error) {
	if base == "" {
		return repo.Head(ctx)
	}
	return repo.ForkPoint(ctx, base)
}
