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
func (h *localHistory) adoptUnlogged(ctx context.Context, clone Clone, incoming []task.IncomingCommit) {
	unlogged := unloggedByUser(ctx, clone.Repo, incoming)
	if len(unlogged) == 0 {
		return
	}

	own := setOf(h.unfetched(ctx, clone.Repo, slices.Collect(maps.Values(unlogged))))
	moves, _ := clone.Repo.Reflog(ctx, "--branches", firstRead) // a branch's reflog outlives its work tree
	for _, move := range moves {
		verb, _, _ := strings.Cut(move.Action, ": ")
		if commit := unlogged[move.SHA]; commit != nil && isCommit(verb) {
			own[move.SHA] = true
			commit.Branch = move.Ref
		}
	}
	maps.DeleteFunc(unlogged, func(sha string, _ *task.IncomingCommit) bool { return !own[sha] })

	for _, commit := range unlogged {
		commit.Worktree = clone.ID + "/unknown"
		commit.Presumed = true
	}
	for _, tree := range h.worktrees {
		h.assignToWorktree(ctx, tree, clone.ID+tree.WorktreeID(), unlogged)
	}
}

// unloggedByUser picks the user's plain commits that no reflog accounts for, by hash.
func unloggedByUser(ctx context.Context, repo *git.Repo, incoming []task.IncomingCommit) map[string]*task.IncomingCommit {
	userEmail := sync.OnceValue(func() string { return repo.UserEmail(ctx) })
	unlogged := map[string]*task.IncomingCommit{}
	for i, commit := range incoming {
		if isLocal(commit) || len(commit.Parents) > 1 || commit.Reverts() != "" {
			continue
		}
		if commit.AuthorEmail == commit.CommitterEmail && commit.AuthorEmail == userEmail() {
			unlogged[commit.SHA] = &incoming[i]
		}
	}
	return unlogged
}

// assignToWorktree gives a work tree the unlogged commits at its HEAD. If HEAD never moved to them, they were made there.
func (h *localHistory) assignToWorktree(ctx context.Context, tree *git.Repo, id string, unlogged map[string]*task.IncomingCommit) {
	sha, _ := tree.Head(ctx) // without it, a commit's message still counts
	branch := tree.Branch(ctx)
	for unlogged[sha] != nil && !h.visited[sha] {
		commit := unlogged[sha]
		commit.Worktree = id
		commit.Branch = branch
		if len(commit.Parents) == 0 {
			return
		}
		sha = commit.Parents[0]
	}
}

// unfetched picks the commits that no other repository is known to have.
func (h *localHistory) unfetched(ctx context.Context, repo *git.Repo, commits []*task.IncomingCommit) []string {
	own := git.Range{Exclude: slices.Clone(h.pulled), Since: time.Now()}
	for _, commit := range commits {
		own.Include = append(own.Include, commit.SHA)
		if commit.Time.Before(own.Since) {
			own.Since = commit.Time // it ends the walk in a repository without a remote
		}
	}
	for _, tree := range h.worktrees {
		fetched, err := tree.RemoteTips(ctx)
		if err != nil {
			return nil
		}
		own.Exclude = append(own.Exclude, fetched...)
	}
	hashes, _ := repo.Hashes(ctx, own) // in doubt, none is
	return hashes
}
