package git

import (
	"context"
	"slices"
	"strings"
)

// Pushed picks, from some commits, those that a branch of another repository is known to have. It sorts them.
func (r *Repo) Pushed(ctx context.Context, commits []string) ([]string, error) {
	here, err := r.Hashes(ctx, Range{Include: commits, Exactly: true}) // git passes over those that this clone lacks
	if err != nil || len(here) == 0 {
		return nil, err
	}
	remoteTips, err := r.output(ctx, "rev-parse", "--remotes")
	if err != nil || remoteTips == "" {
		return nil, err
	}
	local, err := r.Hashes(ctx, Range{Include: here, Exclude: strings.Fields(remoteTips)})
	if err != nil {
		return nil, err
	}
	slices.Sort(local)
	slices.Sort(here)
	return slices.DeleteFunc(here, func(sha string) bool {
		_, isLocal := slices.BinarySearch(local, sha)
		return isLocal
	}), nil
}

// Roots lists the first commits of the history that is checked out. A shallow clone does not know them.
func (r *Repo) Roots(ctx context.Context) ([]string, error) {
	shallow, err := r.output(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil || shallow == "true" {
		return nil, err
	}
	roots, err := r.revList(ctx, Range{Include: []string{"HEAD"}}, "--max-parents=0")
	return strings.Fields(roots), err
}
