package project

import (
	"context"
	"errors"

	"mesh/capture/commits"
	"mesh/engine/internal/store"
	"mesh/engine/truth"
)

// Refresh brings the tasks and memories level with git before they are read. A failure does not fail
// the call, since the next one tries again from the same cursor, and the brief and `mesh status` report it.
func (p *Project) Refresh(ctx context.Context) {
	_ = p.CatchUp(ctx)
}

func (p *Project) followsGit() bool {
	return p.Repo != nil && p.Clone.ID != "" && !p.projects.Settings.ReadOnly && p.projects.Stores.Has(p.Namespace)
}

// CatchUp records the commits that the ledger has not seen, marks the memories that they
// have made stale, and notes how that went.
func (p *Project) CatchUp(ctx context.Context) error {
	if !p.followsGit() {
		return nil
	}
	err := p.recordCommits(ctx)
	if errors.Is(err, store.ErrBusy) {
		return err
	}
	p.recordCommitsOfOtherClones(ctx)
	anchorErr := p.Checker().Check(ctx, truth.ForReply) // anchors do not depend on the ledger
	if err == nil {
		err = anchorErr
	}
	standingErr := p.standings().Refresh(ctx)
	if err == nil {
		err = standingErr
	}
	if errors.Is(err, store.ErrBusy) || ctx.Err() != nil {
		return err
	}

	problems := map[string]string{}
	if err != nil {
		problems[""] = "Mesh cannot follow this repository's commits: " + err.Error()
	}
	return errors.Join(err, p.projects.Places.ReportProblems(p.Place, "capture", problems))
}

func (p *Project) recordCommits(ctx context.Context) error {
	return commits.CatchUp(ctx, commits.Clone{ID: p.Clone.ID, Repo: p.Repo, Tasks: p.Tasks})
}

// recordCommitsOfOtherClones is best effort: a clone may be gone or broken, which its own readers report.
func (p *Project) recordCommitsOfOtherClones(ctx context.Context) {
	clones, err := p.projects.Places.ClonesIn(p.Namespace)
	if err != nil {
		return
	}
	for _, clone := range clones {
		if clone.ID == p.Clone.ID || !clone.HasGit {
			continue
		}
		place, err := p.projects.Places.Locate(ctx, clone.Folder())
		if err != nil || place.Repo == nil || place.Clone.ID != clone.ID || place.Clone.Namespace != p.Namespace {
			continue
		}
		other := &Project{Place: place, Caller: p.Caller, Namespace: p.Namespace, projects: p.projects}
		if err := other.OpenStore(Reads); err != nil {
			continue
		}
		_ = other.recordCommits(ctx)
	}
}
