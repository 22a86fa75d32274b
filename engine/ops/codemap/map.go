package codemap

import (
	"context"
	"errors"
	"path"
	"slices"

	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/code"
	"mesh/engine/code/history"
	"mesh/engine/code/index"
	"mesh/engine/code/survey"
	"mesh/engine/git"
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
	sources, err := o.sourcesFor(ctx, p, request)
	if err != nil {
		return reply, err
	}
	var linked []*project.Project
	if request.Report == survey.DeadCode || request.Report == survey.Health {
		linked, err = p.Linked(ctx)
		if err != nil {
			return reply, err
		}
	}

	reply.Scope = p.QuotingScope()
	err = o.indexes.View(ctx, p.Place, func(g *index.Graph) (err error) {
		if request.Report == survey.Health {
			sources.Facts, err = countFacts(ctx, p, g, request.Path, sources.Change)
			if err != nil {
				return err
			}
		}
		return o.viewLinked(ctx, linked, nil, func(others []code.Linked) (err error) {
			sources.Linked = code.Graphs(others)
			reply.Map, err = survey.Draw(ctx, g, sources, request, reply.Scope)
			return err
		})
	})
	return reply, err
}

// sourcesFor gathers what a report needs besides the code.
func (o *Ops) sourcesFor(ctx context.Context, p *project.Project, request survey.Request) (in survey.Sources, err error) {
	if p.Repo != nil {
		in.Past = func() (*history.History, error) { return o.indexes.History(ctx, p.Place) }
	}
	if request.IsWholeOverview() {
		intro, err := o.introduce(ctx, p.Place)
		if err != nil {
			return in, err
		}
		in.Primer = intro.Lines()
	}
	if request.Report == survey.Risks || request.Report == survey.Drift {
		in.Settings, in.Warnings = p.Config()
		if in.Settings.Broken { // a report without the project's rules would read as a pass
			return in, errors.New(in.Warnings[0])
		}
	}
	if request.Base != "" || request.Report == survey.Drift && p.Repo != nil {
		in.Change, err = changeSince(ctx, p.Repo, request.Base)
	}
	return in, err
}

func changeSince(ctx context.Context, repo *git.Repo, base string) (*survey.Change, error) {
	if repo == nil {
		return nil, errors.New("this folder is in no git repository, so it has no diff: leave out base")
	}
	if base == "HEAD" { // there may be no commit yet
		base = ""
	}
	from, err := startOfWork(ctx, repo, base)
	if err != nil {
		return nil, err
	}
	return survey.ReadChange(ctx, repo, from)
}

// countFacts counts all of the project's memories, or those that rest on a folder's files or on a change's.
func countFacts(ctx context.Context, p *project.Project, g *index.Graph, under string, change *survey.Change) (survey.Facts, error) {
	p.RefreshMemories(ctx)
	under = path.Clean(under)
	var paths []string
	switch {
	case change != nil:
		paths = slices.DeleteFunc(change.Paths(), func(name string) bool { return under != "." && !git.Overlap(under, name) })
	case under == ".":
		return countAllFacts(p)
	default:
		for _, f := range g.Under(under) {
			paths = append(paths, f.Path)
		}
	}

	memories, err := p.Memories.About(p.Caller, paths)
	if err != nil {
		return survey.Facts{}, err
	}
	facts := survey.Facts{Total: len(memories)}
	for _, m := range memories {
		if m.Mark.Level == anchor.Stale {
			facts.Stale++
		}
	}
	return facts, nil
}

func countAllFacts(p *project.Project) (survey.Facts, error) {
	counts, err := p.Memories.Count(p.Caller)
	if err != nil {
		return survey.Facts{}, err
	}
	marks, err := p.Memories.CountMarks(p.Caller)
	return survey.Facts{Stale: marks.Stale, Total: counts.Current}, err
}
