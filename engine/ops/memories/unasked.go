package memories

import (
	"context"

	"mesh/engine/failure"
	"mesh/engine/memory"
	"mesh/engine/project"
)

// WarningsFor returns the few warnings about some files, given from the top of the work tree.
func (*Ops) WarningsFor(ctx context.Context, p *project.Project, paths []string) ([]memory.Memory, error) {
	p.RefreshMemories(ctx)
	about, err := p.Memories.About(p.Caller, paths)
	if err != nil {
		return nil, err
	}
	warnings := memory.Warnings(about, paths)
	p.ExplainEach(ctx, warnings)
	return warnings, nil
}

// FixesFor returns the memories about the error of a failed command, or none.
func (*Ops) FixesFor(ctx context.Context, p *project.Project, command, output string) ([]memory.Memory, error) {
	f := failure.Read(command, output)
	fixes, err := p.Memories.Fixes(p.Caller, f)
	if err != nil || len(fixes) == 0 {
		return nil, err
	}

	// Most failures have no fix, so only those that do wait for the marks to be brought up to date.
	p.RefreshMemories(ctx)
	fixes, err = p.Memories.Fixes(p.Caller, f)
	if err != nil {
		return nil, err
	}
	p.ExplainEach(ctx, fixes)
	return fixes, nil
}
