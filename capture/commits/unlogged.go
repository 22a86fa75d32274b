package commits

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"mesh/engine/git"
	"mesh/engine/task"
)

// adoptUnlogged finds the commits that were written here though no work tree's reflog says so: reflogs are off,
// the client keeps none, or the work tree was removed. They are those by the user that came from no other repository.
func (h *localHistory) adoptUnlogged(ctx context.Context, clone Clone, arrivals []task.IncomingCommit) {
	orphans, user := map[string]*task.IncomingCommit{}, sync.OnceValue(func() string { return clone.Repo.UserEmail(ctx) })
	for i, a := range arrivals {
		if a.Worktree == "" && !a.Replayed && len(a.Parents) < 2 && a.Reverts() == "" && a.AuthorEmail == a.CommitterEmail && a.AuthorEmail == user() {
			orphans[a.SHA] = &arrivals[i]
		}
	}
	if len(orphans) == 0 {
		return
	}
	own := setOf(h.unfetched(ctx, clone.Repo, slices.Collect(maps.Values(orphans))))
	moves, _ := clone.Repo.Reflog(ctx, "--branches", firstRead) // a branch's own outlives its work tree
	for _, move := range moves {
		if verb, _, _ := strings.Cut(move.Action, ": "); orphans[move.SHA] != nil && isCommit(verb) {
			own[move.SHA], orphans[move.SHA].Branch = true, move.Ref
		}
	}
	maps.DeleteFunc(orphans, func(sha string, _ *task.IncomingCommit) bool { return !own[sha] })
	for _, a := range orphans {
		a.Worktree, a.Presumed = clone.ID+"/unknown", true
	}
	// A line that HEAD did not go to grew where it is.
	for _, tree := range h.worktrees {
		sha, _ := tree.Head(ctx) // without it, the message still counts
		for branch := tree.Branch(ctx); orphans[sha] != nil && !h.visited[sha]; {
			a := orphans[sha]
			a.Worktree, a.Branch, sha = clone.ID+tree.WorktreeID(), branch, strings.Join(a.Parents[:min(len(a.Parents), 1)], "")
		}
	}
}

// unfetched picks the commits that no other repository is known to have.
func (h *localHistory) unfetched(ctx context.Context, repo *git.Repo, commits []*task.IncomingCommit) []string {
	own := git.Range{Exclude: slices.Clone(h.pulled), Since: time.Now()}
	for _, a := range commits {
		if own.Include = append(own.Include, a.SHA); a.Time.Before(own.Since) {
			own.Since = a.Time // it ends the walk in a repository without a remote
		}
	}
	for _, tree := range h.worktrees {
		fetched, err := tree.RemoteTips(ctx)
		if own.Exclude = append(own.Exclude, fetched...); err != nil {
			return nil
		}
	}
	hashes, _ := repo.Hashes(ctx, own) // in doubt, none is
	return hashes
}
