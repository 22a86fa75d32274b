package hooks

import (
	"context"
	"errors"
	"slices"
	"sync"

	"mesh/capture/commits"
	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/project"
)

// afterGit does only what cannot wait, because a person is watching: it notes who made a commit, and where.
// The sidecar or the next reader of the ledger takes the rest from git, with the same result.
func afterGit(ctx context.Context, e *engine.Engine, place project.Place, call Call) error {
	if e.Settings.ReadOnly || place.Repo == nil {
		return nil
	}
	// Git runs post-commit for the commits that it replays too, and nobody wrote those here.
	if call.Event == "post-commit" && slices.Contains([]string{"rebase", "cherry-pick"}, place.Repo.Operation()) {
		return nil
	}

	err := recordGitEvent(ctx, e, place.Repo, call)
	if errors.Is(err, engine.ErrBusy) || ctx.Err() != nil {
		return nil //nolint:nilerr // the next reader catches up
	}
	return err
}

func recordGitEvent(ctx context.Context, e *engine.Engine, repo *git.Repo, call Call) error {
	author := caller.FromShell(call.Getenv, call.Dir)
	head := sync.OnceValues(func() (string, error) { return repo.Head(ctx) })
	if call.Event == "post-commit" {
		go head() //nolint:errcheck // git works while the store opens, and the error is read below
	}
	p, err := e.Projects.Open(ctx, author, project.Writes)
	if err != nil {
		return err
	}

	switch call.Event {
	case "post-commit":
		sha, err := head()
		if err != nil || sha == "" {
			return err
		}
		return p.Tasks.NoteCommit(author, sha, repo.Branch(ctx))
	case "post-rewrite":
		rewrites, err := commits.ReadRewrites(ctx, repo, call.Stdin, slices.Contains(call.Args, "amend"))
		if err != nil {
			return err
		}
		if err := p.Tasks.NoteRewrites(author, rewrites); err != nil {
			return err
		}
	}

	// After a rebase, the old commits may be pruned before anyone reads them.
	if slices.Contains(call.Args, "rebase") {
		_ = p.CatchUp(ctx) // it reports its own failures
	}
	return nil
}
