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
	if repo, ok := markedMainWorktree(root); ok {
		return repo, nil
	}

	probe := Repo{Root: root}
	out, err := probe.output(ctx, "rev-parse", "--path-format=absolute",
		"--absolute-git-dir", "--git-common-dir", "--is-bare-repository", "--show-cdup")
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

// markedMainWorktree knows a clone by its IDFile, which spares every hook a process. Mesh put that
// file where git said the common directory was, so if that is root's own .git, root is the main work tree.
func markedMainWorktree(root string) (*Repo, bool) {
	gitDir := filepath.Join(root, ".git")
	repo := &Repo{Root: root, GitDir: gitDir, CommonDir: gitDir}
	if !isFile(repo.IDFile()) {
		return nil, false
	}
	resolved, err := filepath.EvalSymlinks(gitDir)
	return repo, err == nil && resolved == gitDir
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

// AtGitDir is a repository known only by its common git directory, for questions that need no work tree.
func AtGitDir(dir string) *Repo {
	return &Repo{Root: dir, GitDir: dir, CommonDir: dir, location: []string{"--git-dir", dir}}
}
