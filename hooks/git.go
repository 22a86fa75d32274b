package hooks

import (
	"context"
	"errors"
	"slices"
	"sync"

	"mesh/capture/commits"
	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/project"
	"mesh/engine/task"
)

// afterGit does what cannot wait. A person is watching a commit, so its hook only notes who made it and
// where: the sidecar or the next reader of the ledger takes the rest from git, with the same result.
func afterGit(ctx context.Context, e *engine.Engine, place project.Place, call Call) error {
	if e.Settings.ReadOnly || place.Repo == nil {
		return nil
	}
	// Git runs post-commit for the commits that it replays too, and nobody wrote those here.
	if call.Event == "post-commit" && slices.Contains([]string{"rebase", "cherry-pick"}, place.Repo.Operation()) {
		return nil
	}
	by := caller.FromShell(call.Getenv, call.Dir)
	witness := func(*task.Ledger) error { return nil }
	switch call.Event {
	case "post-commit":
		head := sync.OnceValues(func() (string, error) { return place.Repo.Head(ctx) })
		go head() //nolint:errcheck // git works while the store opens
		witness = func(ledger *task.Ledger) error {
			sha, err := head()
			if err != nil || sha == "" {
				return err
			}
			return ledger.NoteCommit(by, sha, place.Repo.Branch(ctx))
		}
	case "post-rewrite":
		witness = func(ledger *task.Ledger) error {
			rewrites, err := commits.ReadRewrites(ctx, place.Repo, call.Stdin, slices.Contains(call.Args, "amend"))
			if err != nil {
				return err
			}
			return ledger.NoteRewrites(by, rewrites)
		}
	}
	p, err := e.Projects.Open(ctx, by, project.Writes)
	if err == nil {
		err = witness(p.Tasks)
	}
	// After a rebase, the old commits may be pruned before anyone reads them.
	if err == nil && slices.Contains(call.Args, "rebase") {
		_ = p.CatchUp(ctx) // it reports its own failures
	}
	if errors.Is(err, engine.ErrBusy) || ctx.Err() != nil {
		return nil //nolint:nilerr // the next reader catches up
	}
	return err
}
