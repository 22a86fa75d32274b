package commits

import (
	"context"
	"slices"
	"strings"

	"mesh/engine/git"
	"mesh/engine/task"
)

// traceReverts sets the arrivals' Undoes. To revert a merge undoes all that it brought in.
func traceReverts(ctx context.Context, repo *git.Repo, arrivals []task.IncomingCommit) error {
	var named []string
	for i, a := range arrivals {
		if sha := a.Reverts(); sha != "" {
			named, arrivals[i].Undoes = append(named, sha), []string{sha}
		}
	}
	hashes, parents, err := repo.Parents(ctx, git.Range{Include: named, Exactly: true})
	slices.Sort(hashes)
	for i := 0; i < len(arrivals) && err == nil; i++ {
		a := &arrivals[i]
		if a.Undoes == nil {
			continue
		}
		if at, _ := slices.BinarySearch(hashes, a.Undoes[0]); at < len(hashes) && strings.HasPrefix(hashes[at], a.Undoes[0]) {
			a.Undoes[0] = hashes[at]
		}
		if sides := parents[a.Undoes[0]]; len(sides) > 1 {
			a.Undoes, err = repo.Hashes(ctx, git.Range{Include: a.Undoes, Exclude: sides[:1], Newest: firstRead})
		}
	}
	return err
}
