package project

import (
	"context"

	"mesh/engine/standing"
)

func (p *Project) standings() standing.Tracker {
	return standing.Tracker{DB: p.Store.DB, Repo: p.Repo, Clone: p.Clone.ID, Worktree: p.Caller.Worktree}
}

// Origin tells on which branch the caller is writing. If git cannot say, what it writes gets no standing.
func (p *Project) Origin(ctx context.Context) standing.Origin {
	if p.Repo == nil || p.Clone.ID == "" {
		return standing.Origin{}
	}
	origin, err := p.standings().Origin(ctx)
	if err != nil {
		return standing.Origin{Branch: origin.Branch}
	}
	return origin
}

// RefreshStandings is Refresh for the standings alone. After a write on a side branch it reads the
// uncommitted work, which may be gone by the next call.
func (p *Project) RefreshStandings(ctx context.Context) {
	if p.followsGit() {
		_ = p.standings().Refresh(ctx) // CatchUp reports what keeps failing
	}
}
