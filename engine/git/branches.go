package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Ref is a local branch, a remote's branch or a tag.
type Ref struct {
	Name   string // in full, such as refs/heads/main
	SHA    string
	Target string // the full name that a symbolic ref leads to
}

// Branch splits the name of a branch. remote is "" for a local one, and both are "" for a tag.
func (ref Ref) Branch() (remote, branch string) {
	if name, isLocal := strings.CutPrefix(ref.Name, "refs/heads/"); isLocal {
		return "", name
	}
	if name, isRemote := strings.CutPrefix(ref.Name, "refs/remotes/"); isRemote {
		remote, branch, _ = strings.Cut(name, "/")
	}
	return remote, branch
}

// Refs lists the branches, the remotes' branches and the tags, by name.
func (r *Repo) Refs(ctx context.Context) ([]Ref, error) {
	return r.listRefs(ctx, "refs/heads", "refs/remotes", "refs/tags")
}

// BranchesWith lists the local branches that have a commit.
func (r *Repo) BranchesWith(ctx context.Context, sha string) ([]Ref, error) {
	return r.listRefs(ctx, "--contains="+sha, "refs/heads")
}

func (r *Repo) listRefs(ctx context.Context, args ...string) ([]Ref, error) {
	out, err := r.output(ctx, append([]string{"for-each-ref", "--format=%(objectname) %(refname) %(symref)"}, args...)...)
	if err != nil {
		return nil, err
	}
	var refs []Ref
	for line := range strings.Lines(out) {
		sha, names, _ := strings.Cut(strings.TrimSpace(line), " ")
		name, target, _ := strings.Cut(names, " ")
		refs = append(refs, Ref{Name: name, SHA: sha, Target: target})
	}
	return refs, nil
}

// Reached picks, from some commits, those that are in the history of any of the tips.
func (r *Repo) Reached(ctx context.Context, commits, tips []string) (map[string]bool, error) {
	reached := map[string]bool{}
	if len(tips) == 0 {
		return reached, nil
	}
	here, err := r.Hashes(ctx, Range{Include: commits, Exactly: true}) // git passes over those that this clone lacks
	if err != nil {
		return nil, err
	}
	apart, err := r.Hashes(ctx, Range{Include: here, Exclude: tips})
	if err != nil {
		return nil, err
	}
	for _, sha := range here {
		reached[sha] = true
	}
	for _, sha := range apart {
		delete(reached, sha)
	}
	return reached, nil
}

// WorkingBranch is Branch, but during a rebase it is the branch that is being rebased.
func (r *Repo) WorkingBranch(ctx context.Context) string {
	for _, state := range []string{"rebase-merge", "rebase-apply"} {
		name, _ := os.ReadFile(filepath.Join(r.GitDir, state, "head-name")) // there is seldom a rebase
		if branch, found := strings.CutPrefix(strings.TrimSpace(string(name)), "refs/heads/"); found {
			return branch
		}
	}
	return r.Branch(ctx)
}

// IsShallow reports whether the clone lacks the start of its history.
func (r *Repo) IsShallow() bool { return isFile(filepath.Join(r.CommonDir, "shallow")) }

// WideStamp is Stamp, but also changes with a fetch, a push, a tag or a stash.
func (r *Repo) WideStamp() string {
	refs := filepath.Join(r.CommonDir, "refs")
	folders := []string{refs, filepath.Join(refs, "tags")}
	_ = filepath.WalkDir(filepath.Join(refs, "remotes"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			folders = append(folders, path)
		}
		return nil
	})
	return stampOf(slices.Concat(r.RefPaths(), folders))
}
