package git

import (
	"context"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Tips lists the commits at the head of each local branch and each work tree, sorted.
func (r *Repo) Tips(ctx context.Context) ([]string, error) {
	// With every ref excluded, --all is left with just the work trees' HEADs.
	out, err := r.output(ctx, "rev-list", "--no-walk", "--ignore-missing", "--exclude=refs/*", "--all", "--branches")
	if err != nil {
		return nil, err
	}
	tips := strings.Fields(out)
	slices.Sort(tips)
	return tips, nil
}

// Reaches reports whether a local branch or a work tree has a commit.
func (r *Repo) Reaches(ctx context.Context, sha string) (bool, error) {
	tips, err := r.Tips(ctx)
	if err != nil {
		return false, err
	}
	unreached, err := r.Hashes(ctx, Range{Include: []string{sha}, Exclude: tips, Newest: 1})
	return len(unreached) == 0, err
}

// Tags names the newest n tags.
func (r *Repo) Tags(ctx context.Context, n int) ([]string, error) {
	out, err := r.output(ctx, "for-each-ref", "--sort=-creatordate", "--count="+strconv.Itoa(n), "--format=%(refname:lstrip=2)", "refs/tags")
	return strings.Fields(out), err
}

// Find reads the commit that a revision such as HEAD~2, a short hash or refs/tags/v1 names.
func (r *Repo) Find(ctx context.Context, revision string) (Commit, bool, error) {
	sha, err := r.optional(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if err != nil || !IsHash(sha) {
		return Commit{}, false, err
	}
	commits, err := r.Log(ctx, Range{Include: []string{sha}, Exactly: true})
	if len(commits) == 0 {
		return Commit{}, false, err
	}
	return commits[0], true, nil
}

// RefPaths lists the files and folders that change whenever a branch or a HEAD moves.
func (r *Repo) RefPaths() []string {
	worktrees := filepath.Join(r.CommonDir, "worktrees")
	paths := []string{worktrees, filepath.Join(r.CommonDir, "packed-refs")}
	gitDirs := []string{r.CommonDir}
	linked, _ := os.ReadDir(worktrees) // often there are none
	for _, entry := range linked {
		gitDirs = append(gitDirs, filepath.Join(worktrees, entry.Name()))
	}
	for _, dir := range gitDirs {
		for _, name := range []string{"HEAD", "logs/HEAD", "reftable", "rebase-merge", "rebase-apply"} {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	_ = filepath.WalkDir(filepath.Join(r.CommonDir, "refs", "heads"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() { // git replaces a branch's file, which touches its folder
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// Stamp changes whenever a branch or a HEAD moves. It is made from file times and
// sizes alone, and spares a reader from starting git when nothing has happened.
func (r *Repo) Stamp() string { return stampOf(r.RefPaths()) }

func stampOf(paths []string) string {
	hash := fnv.New64a()
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(hash, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return strconv.FormatUint(hash.Sum64(), 16)
}

// HasCommit reports whether the repository holds a commit.
func (r *Repo) HasCommit(ctx context.Context, sha string) bool {
	_, err := r.output(ctx, "cat-file", "-e", sha)
	return err == nil
}
