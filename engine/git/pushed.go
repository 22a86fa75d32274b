package git

import (
	"context"
	"os"
	"path/filepath"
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
	last, _ := os.ReadFile(filepath.Join(r.GitDir, "FETCH_HEAD")) // there may have been no fetch
	return slices.DeleteFunc(strings.Fields(out+"\n"+string(last)), func(word string) bool { return !IsHash(word) }), nil
}
