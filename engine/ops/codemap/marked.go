package codemap

import (
	"context"
	"math"
	"slices"

	"mesh/engine/code"
	"mesh/engine/memory"
	"mesh/engine/project"
)

// markedMemories lists a few of the memories about an impact's subject, or its diff's files, that the code has put in doubt.
func markedMemories(ctx context.Context, p *project.Project, impact code.Impacted) (memories []memory.Memory, err error) {
	const shown = 5
	p.RefreshMemories(ctx)
	marked, err := p.Memories.Marked(p.Caller, 0)
	if err != nil || marked.Total == 0 {
		return nil, err
	}

	if impact.Diff != nil {
		memories, err = p.Memories.About(p.Caller, impact.Diff.Paths)
	} else {
		memories, err = p.Memories.Concerning(p.Caller, impact.Topic, math.MaxInt)
	}
	if err != nil {
		return nil, err
	}
	memories = slices.DeleteFunc(memories, func(m memory.Memory) bool { return m.Settle == "" || !m.Holds() })
	memories = memories[:min(len(memories), shown)]
	p.ExplainEach(ctx, memories)
	return memories, nil
}
