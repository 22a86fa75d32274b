package standing

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/git"
)

// refs is a repository's refs, sorted by the part that they play.
type refs struct {
	trunkNames map[string]bool
	trunk      []string            // the tips of the default branch, here and on the remotes; sorted
	local      map[string]string   // the tips of the other local branches
	remote     map[string][]string // the tips of the remotes' other branches, by the branch's name
	pushed     []string            // the tips of all the remotes' branches
	tags       []string
}

func readRefs(ctx context.Context, repo *git.Repo) (*refs, error) {
	all, err := repo.Refs(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing the branches: %w", err)
	}
	isProjects := projectRemotes(all)
	names, err := trunkNames(ctx, repo, all, isProjects)
	if err != nil {
		return nil, fmt.Errorf("looking for the default branch: %w", err)
	}

	r := &refs{trunkNames: names, local: map[string]string{}, remote: map[string][]string{}}
	for _, ref := range all {
		remote, branch := ref.Branch()
		if remote != "" {
			r.pushed = append(r.pushed, ref.SHA)
		}
		switch {
		case ref.Target != "":
		case branch == "":
			r.tags = append(r.tags, ref.SHA)
		case names[branch] && isProjects(remote):
			r.trunk = append(r.trunk, ref.SHA)
		case remote == "":
			r.local[branch] = ref.SHA
		default:
			r.remote[branch] = append(r.remote[branch], ref.SHA)
		}
	}
	slices.Sort(r.trunk)
	r.trunk = slices.Compact(r.trunk)
	return r, nil
}

// projectRemotes tells the project's own remotes, and this clone, from contributors' forks, whose main is a side branch.
func projectRemotes(all []git.Ref) func(remote string) bool {
	isUsual := func(remote string) bool { return remote == "origin" || remote == "upstream" }
	hasUsual := slices.ContainsFunc(all, func(ref git.Ref) bool {
		remote, _ := ref.Branch()
		return isUsual(remote)
	})
	return func(remote string) bool { return remote == "" || isUsual(remote) || !hasUsual }
}

// trunkNames names the branches that work lands on: the remotes' defaults, and those with a usual name.
func trunkNames(ctx context.Context, repo *git.Repo, all []git.Ref, isProjects func(string) bool) (map[string]bool, error) {
	names := map[string]bool{}
	for _, ref := range all {
		remote, branch := ref.Branch()
		switch {
		case !isProjects(remote):
		case branch == "HEAD" && ref.Target != "":
			_, target := git.Ref{Name: ref.Target}.Branch()
			names[target] = true
		case IsUsualTrunk(branch):
			names[branch] = true
		}
	}
	if len(names) > 0 {
		return names, nil
	}
	return firstBranches(ctx, repo, all)
}

// firstBranches names the branch that a repository began with or, if its reflog no longer tells, those that are older than the reflog.
func firstBranches(ctx context.Context, repo *git.Repo, all []git.Ref) (map[string]bool, error) {
	moves, err := repo.Reflog(ctx, "--branches", mostMovesOfAll)
	if err != nil {
		return nil, err
	}
	old := map[string]bool{}
	for _, ref := range all {
		if remote, branch := ref.Branch(); remote == "" && branch != "" {
			old[branch] = true
		}
	}
	for _, move := range slices.Backward(moves) {
		if strings.HasPrefix(move.Action, "commit (initial)") || strings.HasPrefix(move.Action, "clone: ") {
			return map[string]bool{move.Ref: true}, nil
		}
		if startsBranch(move) {
			delete(old, move.Ref)
		}
	}
	return old, nil
}
