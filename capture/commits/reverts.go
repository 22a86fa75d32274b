package commits

import (
	"context"
	"slices"
	"strings"

	"mesh/engine/git"
	"mesh/engine/task"
)

// traceReverts sets the incoming commits' Undoes. To revert a merge undoes all that it brought in.
func traceReverts(ctx context.Context, repo *git.Repo, incoming []task.IncomingCommit) error {
	var named []string
	for i, commit := range incoming {
		if sha := commit.Reverts(); sha != "" {
			named = append(named, sha)
			incoming[i].Undoes = []string{sha}
		}
	}
	hashes, parents, err := repo.Parents(ctx, git.Range{Include: named, Exactly: true})
	if err != nil {
		return err
	}
	slices.Sort(hashes)

	for i := range incoming {
		revert := &incoming[i]
		if revert.Undoes == nil {
			continue
		}
		undone := expand(revert.Undoes[0], hashes)
		revert.Undoes[0] = undone
		if sides := parents[undone]; len(sides) > 1 {
			revert.Undoes, err = repo.Hashes(ctx, git.Range{Include: []string{undone}, Exclude: sides[:1], Newest: firstRead})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// expand completes a hash that may be abbreviated, if it is among some sorted ones.
func expand(prefix string, hashes []string) string {
	at, _ := slices.BinarySearch(hashes, prefix)
	if at < len(hashes) && strings.HasPrefix(hashes[at], prefix) {
		return hashes[at]
	}
	return prefix
}
