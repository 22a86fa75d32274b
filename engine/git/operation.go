package git

import (
	"context"
	"path/filepath"
)

// Unfinished is Operation, but also finds what git has no marker for: a squash merge or a
// `--no-commit` that waits to be committed, and the conflicts of a `stash pop` or the like.
func (r *Repo) Unfinished(ctx context.Context) (string, error) {
	if operation := r.Operation(); operation != "" {
		return operation, nil
	}
	if isFile(filepath.Join(r.GitDir, "sequencer", "todo")) {
		return "cherry-pick or revert", nil
	}
	conflicts, err := r.output(ctx, "ls-files", "--unmerged")
	if err != nil {
		return "", err
	}
	if conflicts != "" {
		return "conflicted merge", nil
	}
	operation := r.awaitingCommit()
	if operation == "" {
		return "", nil
	}
	// The message stays behind when the changes are undone by hand.
	_, err = r.output(ctx, "diff", "--cached", "--quiet", "--no-ext-diff", "--no-textconv")
	if foundNone(err) {
		return operation, nil
	}
	return "", err
}

// awaitingCommit names the operation that has left a message for the next commit, or is "".
func (r *Repo) awaitingCommit() string {
	switch {
	case isFile(filepath.Join(r.GitDir, "SQUASH_MSG")):
		return "squash merge"
	case isFile(filepath.Join(r.GitDir, "MERGE_MSG")):
		return "cherry-pick"
	}
	return ""
}
