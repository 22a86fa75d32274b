package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Pushed picks, from some commits, those that a branch of another repository is known to have. It sorts them.
func (r *Repo) Pushed(ctx context.Context, commits []string) ([]string, error) {
	here, err := r.Hashes(ctx, Range{Include: commits, Exactly: true}) // the commits that this clone has
	if err != nil || len(here) == 0 {
		return nil, err
	}
	remoteTips, err := r.output(ctx, "rev-parse", "--remotes")
	if err != nil || remoteTips == "" {
		return nil, err
	}
	unpushed, err := r.Hashes(ctx, Range{Include: here, Exclude: strings.Fields(remoteTips)})
	if err != nil {
		return nil, err
	}
	slices.Sort(unpushed)
	slices.Sort(here)
	return slices.DeleteFunc(here, func(sha string) bool {
		_, isUnpushed := slices.BinarySearch(unpushed, sha)
		return isUnpushed
	}), nil
}

// PushedBranches picks, from some branch names, those that any remote is known to have.
func (r *Repo) PushedBranches(ctx context.Context, names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	remotes, err := r.output(ctx, "remote")
	if err != nil {
		return nil, err
	}
	refs, err := r.output(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/remotes")
	if err != nil {
		return nil, err
	}

	// Remotes and branches may both have slashes in their names, so a ref belongs to the longest remote name that it starts with.
	longestFirst := strings.Split(remotes, "\n")
	slices.SortFunc(longestFirst, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	pushed := map[string]bool{}
	for ref := range strings.SplitSeq(refs, "\n") {
		for _, remote := range longestFirst {
			if branch, ok := strings.CutPrefix(ref, remote+"/"); ok {
				pushed[branch] = true
				break
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !pushed[name] }), nil
}

// AheadOfOrigin is the newest commit of HEAD that no branch of origin has, or "".
// It is "" too if nothing was ever fetched from there.
func (r *Repo) AheadOfOrigin(ctx context.Context) (string, error) {
	fetched, err := r.output(ctx, "for-each-ref", "--count=1", "refs/remotes/origin")
	if err != nil || fetched == "" {
		return "", err
	}
	return r.output(ctx, "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--not", "--remotes=origin")
}

// RemoteTips lists the commits that are known to be at the head of another repository's branches.
func (r *Repo) RemoteTips(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "rev-parse", "--remotes")
	if err != nil {
		return nil, err
	}
	lastFetch, _ := os.ReadFile(filepath.Join(r.GitDir, "FETCH_HEAD")) // there may have been no fetch
	words := strings.Fields(out + "\n" + string(lastFetch))
	return slices.DeleteFunc(words, func(word string) bool { return !IsHash(word) }), nil
}
