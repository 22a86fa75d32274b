package memories

import (
	"context"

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
