package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ForkPoint is the commit at which HEAD left a branch, tag or commit.
func (r *Repo) ForkPoint(ctx context.Context, base string) (string, error) {
	commit, found, err := r.Find(ctx, base)
	if err != nil {
		return "", err
	}
	if !found {
		return "", fmt.Errorf("git knows no commit %.64q here: give a branch, a tag or a hash as the base", base)
	}

	unrelated := fmt.Errorf("HEAD shares no history with %.64q: give another base, or deepen a shallow clone", base)
	head, err := r.Head(ctx)
	if err != nil {
		return "", err
	}
	if head == "" {
		return "", unrelated
	}
	fork, err := r.MergeBase(ctx, commit.SHA, head)
	if err != nil {
		return "", err
	}
	if fork == "" {
		return "", unrelated
	}
	return fork, nil
}

// DefaultBranch is the branch that pull requests most likely go to: a remote's default, or else main or master.
func (r *Repo) DefaultBranch(ctx context.Context) (string, error) {
	out, err := r.output(ctx, "for-each-ref", "--format=%(refname) %(symref:short)", "refs/remotes/*/HEAD",
		"refs/remotes/*/main", "refs/remotes/*/master", "refs/heads/main", "refs/heads/master")
	if err != nil {
		return "", err
	}

	refs := map[string]string{} // a remote's HEAD leads to the branch that it names, and a branch to itself
	var heads []string
	for line := range strings.Lines(out) {
		ref, target, _ := strings.Cut(strings.TrimSpace(line), " ")
		name := strings.SplitN(ref, "/", 3)[2]
		refs[name] = cmp.Or(target, name)
		if target != "" {
			heads = append(heads, name)
		}
	}

	// In a fork, origin's copy of the default branch is often behind upstream's.
	preferred := slices.Concat(
		[]string{"upstream/HEAD", "origin/HEAD"},
		heads,
		[]string{"upstream/main", "upstream/master", "origin/main", "origin/master", "main", "master"},
	)
	for _, name := range preferred {
		if refs[name] != "" {
			return refs[name], nil
		}
	}
	return "", errors.New("there is no default branch, main or master to compare with: name one with --base")
}

// MergeBase is where a line of history last parted from any of some others, or "" if they never met.
func (r *Repo) MergeBase(ctx context.Context, commit string, others ...string) (string, error) {
	return r.optional(ctx, append([]string{"merge-base", commit}, others...)...)
}
