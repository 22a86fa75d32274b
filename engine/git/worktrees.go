package git

import (
	"context"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"
)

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
		root = filepath.Clean(root)
		if !ok || root == r.Root || NearestRoot(root) != root {
			continue
		}
		if other, err := Discover(ctx, root); err == nil && other.CommonDir == r.CommonDir {
			all = append(all, other)
		}
	}
	return all, nil
}

// WorktreeID tells a clone's work trees apart, and survives moving them.
func (r *Repo) WorktreeID() string {
	if r.GitDir == r.CommonDir {
		return ""
	}
	hash := fnv.New32a()
	fmt.Fprint(hash, filepath.Base(r.GitDir))
	return fmt.Sprintf("/%08x", hash.Sum32())
}
