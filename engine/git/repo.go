// Package git is the one place that talks to git. It runs the git program for whatever
// depends on a user's repository, because go-git cannot open reftable, SHA-256,
// sparse-index or relative-worktree repositories; go-git does the in-process work.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ErrNoRepository means that a folder is in no git work tree.
var ErrNoRepository = errors.New("not in a git repository")

// Repo is one work tree of a repository. Its paths are absolute.
type Repo struct {
	Root      string // the top of the work tree
	GitDir    string // this work tree's own git directory
	CommonDir string // the git directory that all work trees share

	location []string // the options that aim git at a folder that is no repository
}

// NearestRoot returns the closest folder, from dir upwards, that has a .git entry, or "".
// It is a cheap hint; only Discover knows.
func NearestRoot(dir string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// Discover asks git about the work tree around dir.
func Discover(ctx context.Context, dir string) (*Repo, error) {
	root := NearestRoot(dir)
	if root == "" {
		return nil, ErrNoRepository
	}
	// Mesh put this file where git said the common directory was. Here that is .git
	// itself, so this is the main work tree, and every hook is spared a process.
	if plain := (Repo{Root: root, GitDir: filepath.Join(root, ".git"), CommonDir: filepath.Join(root, ".git")}); isFile(plain.IDFile()) {
		if resolved, err := filepath.EvalSymlinks(plain.GitDir); err == nil && resolved == plain.GitDir {
			return &plain, nil
		}
	}
	probe := Repo{Root: root}
	out, err := probe.output(ctx, "rev-parse", "--path-format=absolute", "--absolute-git-dir", "--git-common-dir", "--is-bare-repository", "--show-cdup")
	if err != nil {
		return nil, err
	}
	lines := strings.Split(out, "\n")
	if len(lines) < 3 || !filepath.IsAbs(lines[0]) {
		return nil, fmt.Errorf("cannot read git's description of %s: Mesh needs git 2.31 or later", root)
	}
	if len(lines) > 3 {
		root = filepath.Join(root, lines[3])
	}
	return &Repo{Root: root, GitDir: filepath.Clean(lines[0]), CommonDir: filepath.Clean(lines[1])}, nil
}

// IDFile holds the random id by which Mesh knows a clone.
func (r *Repo) IDFile() string { return filepath.Join(r.CommonDir, "mesh-id") }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// HooksDir is where git looks for this work tree's hooks; core.hooksPath may move it anywhere.
func (r *Repo) HooksDir(ctx context.Context) (string, error) {
	dir, err := r.output(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	return filepath.Clean(dir), err
}

// Branch is the branch that is checked out, or "" when HEAD is detached.
func (r *Repo) Branch(ctx context.Context) string {
	// Every stored memory is labelled with this, so it is worth saving the process.
	head, err := os.ReadFile(filepath.Join(r.GitDir, "HEAD"))
	branch, attached := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	switch {
	case err != nil || branch == ".invalid": // reftable keeps the real HEAD elsewhere
		branch, _ = r.output(ctx, "symbolic-ref", "--quiet", "--short", "HEAD")
	case !attached:
		return ""
	}
	return branch
}

// Head is the commit that is checked out, or "" before the first one.
func (r *Repo) Head(ctx context.Context) (string, error) {
	return r.optional(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
}

// Config is the value of a git setting, or "" when it is not set.
func (r *Repo) Config(ctx context.Context, key string) (string, error) {
	return r.optional(ctx, "config", "--get", key)
}

// Operation names the rebase, merge or the like that is under way in this work tree, or is "".
func (r *Repo) Operation() string {
	for _, marker := range []struct{ file, name string }{
		{"rebase-merge", "rebase"}, {"rebase-apply/applying", "am"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}, {"BISECT_LOG", "bisect"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if _, err := os.Stat(filepath.Join(r.GitDir, marker.file)); err == nil {
			return marker.name
		}
	}
	return ""
}

// Merging is Operation for those that bring other commits' changes into the work tree.
func (r *Repo) Merging() string {
	if operation := r.Operation(); operation != "bisect" {
		return operation
	}
	return ""
}

// Worktrees lists the repository's work trees that still exist, this one among them.
func (r *Repo) Worktrees(ctx context.Context) ([]*Repo, error) {
	all := []*Repo{r}
	if _, err := os.Stat(filepath.Join(r.CommonDir, "worktrees")); err != nil {
		return all, nil //nolint:nilerr // no linked work tree was ever added
	}
	out, err := r.output(ctx, "worktree", "list", "--porcelain")
	if err != nil {
		return nil, err
	}
	for line := range strings.SplitSeq(out, "\n") {
		root, ok := strings.CutPrefix(line, "worktree ")
		if root = filepath.Clean(root); !ok || root == r.Root || NearestRoot(root) != root {
			continue
		}
		if other, err := Discover(ctx, root); err == nil && other.CommonDir == r.CommonDir {
			all = append(all, other)
		}
	}
	return all, nil
}
