package project

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/stamp"
	"mesh/engine/truth"
)

// Checker judges the project's memories against the caller's work tree. It is nil where there is none to follow.
func (p *Project) Checker() *truth.Checker {
	if !p.followsGit() {
		return nil
	}
	return &truth.Checker{
		DB:       p.Store.DB,
		Worktree: p.Caller.Worktree,
		Repo:     p.Repo,
		Cache:    &p.Store.TruthCache,
		Code:     &codeIndex{p: p},
		Monitor:  p.projects.Indexes.monitor(),
	}
}

// RefreshMemories is Refresh for a call that needs only the memories.
func (p *Project) RefreshMemories(ctx context.Context) { p.refreshMemories(ctx, truth.ForReply) }

// RefreshImported is RefreshMemories without a limit on its time, so that the next readers need not wait.
func (p *Project) RefreshImported(ctx context.Context) { p.refreshMemories(ctx, truth.AfterImport) }

func (p *Project) refreshMemories(ctx context.Context, effort truth.Effort) {
	if checker := p.Checker(); checker != nil {
		_ = checker.Check(ctx, effort) // CatchUp reports what keeps failing
	}
	p.RefreshStandings(ctx)
}

// Explain adds the commit and the changed lines to the marks of some memories. Without them, a mark still has its reason.
func (p *Project) Explain(ctx context.Context, memories ...*memory.Memory) {
	_ = p.Memories.Explain(ctx, p.Checker(), memories...)
}

// ExplainEach is Explain for a list.
func (p *Project) ExplainEach(ctx context.Context, memories []memory.Memory) {
	p.Memories.ExplainEach(ctx, p.Checker(), memories)
}

// ExplainHits is Explain for what a search has found.
func (p *Project) ExplainHits(ctx context.Context, hits []memory.Hit) {
	memories := make([]*memory.Memory, len(hits))
	for i := range hits {
		memories[i] = &hits[i].Memory
	}
	p.Explain(ctx, memories...)
}

// WatchedSince lists the paths that verdicts depend on, and that have changed since a time.
func (p *Project) WatchedSince(since time.Time) ([]string, error) {
	paths, err := truth.Watched(p.Store.DB, p.Caller.Worktree)
	return slices.DeleteFunc(paths, func(path string) bool { return !p.ChangedSince(path, since) }), err
}

// ChangedSince reports whether a path, given from the top of the work tree, may have changed since a time.
func (p *Project) ChangedSince(path string, since time.Time) bool {
	return stamp.ChangedSince(filepath.Join(p.Root, filepath.FromSlash(path)), since)
}

// MarkedSince lists the memories that depend on some files, and have been marked after a time.
// Where none depends on them, it judges nothing.
func (p *Project) MarkedSince(ctx context.Context, paths []string, since time.Time) ([]memory.Memory, error) {
	ids, err := truth.DependingOn(p.Store.DB, p.Caller.Worktree, paths)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	p.RefreshMemories(ctx)
	memories, err := p.Memories.MarkedSince(p.Caller, ids, store.At(since))
	p.ExplainEach(ctx, memories)
	return memories, err
}
