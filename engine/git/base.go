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
	if !found {
		return "", cmp.Or(err, fmt.Errorf("git knows no commit %.64q here: give a branch, a tag or a hash as the base", base))
	}
	head, err := r.Head(ctx)
	fork := ""
	if head != "" {
		fork, err = r.MergeBase(ctx, commit.SHA, head)
	}
	if fork == "" && err == nil {
		err = fmt.Errorf("HEAD shares no history with %.64q: give another base, or deepen a shallow clone", base)
	}
	return fork, err
}

// DefaultBranch is the branch that pull requests most likely go to: a remote's default, or else main or master.
func (r *Repo) DefaultBranch(ctx context.Context) (string, error) {
	out, err := r.output(ctx, "for-each-ref", "--format=%(refname) %(symref:short)", "refs/remotes/*/HEAD",
		"refs/remotes/*/main", "refs/remotes/*/master", "refs/heads/main", "refs/heads/master")
	refs, heads := map[string]string{}, []string{}
	for line := range strings.Lines(out) {
		ref, target, _ := strings.Cut(strings.TrimSpace(line), " ")
		name := strings.SplitN(ref, "/", 3)[2]
		if refs[name] = cmp.Or(target, name); target != "" {
			heads = append(heads, name)
		}
	}
	// In a fork, origin's copy of the default branch is often behind upstream's.
	for _, name := range slices.Concat([]string{"upstream/HEAD", "origin/HEAD"}, heads,
		[]string{"upstream/main", "upstream/master", "origin/main", "origin/master", "main", "master"}) {
		if refs[name] != "" {
			return refs[name], nil
		}
	}
	return "", cmp.Or(err, errors.New("there is no default branch, main or master to compare with: name one with --base"))
}
