package engine

import (
	"cmp"
	"context"
	"errors"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Ledger opens a project whose tasks and memories are level with git. A failure to catch up does not
// fail the call, since the next one tries again from the same cursor, but it is reported as a problem.
func (e *Engine) Ledger(ctx context.Context, c caller.Caller, effect Effect) (*Project, error) {
	p, err := e.Project(ctx, c, effect)
	if err == nil {
		_ = e.CatchUp(ctx, p)
	}
	return p, err
}

// Knowledge is Ledger for a call that needs only the memories.
func (e *Engine) Knowledge(ctx context.Context, c caller.Caller, effect Effect) (*Project, error) {
	p, err := e.Project(ctx, c, effect)
	if err == nil && e.followsGit(p) {
		_ = p.Memories.CheckAnchors(ctx, p.Caller, p.Repo) // CatchUp reports what keeps failing
	}
	return p, err
}

func (e *Engine) followsGit(p *Project) bool {
	return p.Repo != nil && p.Clone.ID != "" && !e.Settings.ReadOnly && e.HasStore(p.Namespace)
}

// CatchUp records the commits that a project's ledger has not seen, marks the memories
// that they have made stale, and notes how that went.
func (e *Engine) CatchUp(ctx context.Context, p *Project) error {
	if !e.followsGit(p) {
		return nil
	}
	err := e.catchUp(ctx, p)
	if !errors.Is(err, store.ErrBusy) {
		e.catchUpOtherClones(ctx, p)
		err = cmp.Or(err, p.Memories.CheckAnchors(ctx, p.Caller, p.Repo))
	}
	if errors.Is(err, store.ErrBusy) || ctx.Err() != nil {
		return err
	}
	problems := map[string]string{}
	if err != nil {
		problems[""] = "Mesh cannot follow this repository's commits: " + err.Error()
	}
	return errors.Join(err, e.ReportProblems(p.Place, "capture", problems))
}

// catchUpOtherClones is best effort: a clone may be gone or broken, which its own readers report.
func (e *Engine) catchUpOtherClones(ctx context.Context, p *Project) {
	reg, err := e.Registry()
	if err != nil {
		return
	}
	clones, _ := reg.ClonesIn(p.Namespace)
	for _, clone := range clones {
		if clone.ID == p.Clone.ID || !clone.HasGit {
			continue
		}
		place, err := e.Locate(ctx, clone.Folder())
		other := &Project{Place: place, Caller: p.Caller, Namespace: p.Namespace}
		if err == nil && place.Repo != nil && place.Clone.ID == clone.ID && place.Clone.Namespace == p.Namespace && e.open(other, Reads) == nil {
			_ = e.catchUp(ctx, other)
		}
	}
}
