package git

import (
	"context"
	"os"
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

// Operation names the rebase, merge or the like that is under way in this work tree, or is "".
func (r *Repo) Operation() string {
	markers := []struct{ file, name string }{
		{"rebase-merge", "rebase"},
		{"rebase-apply/applying", "am"},
		{"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"},
		{"BISECT_LOG", "bisect"},
		{"CHERRY_PICK_HEAD", "cherry-pick"},
		{"REVERT_HEAD", "revert"},
	}
	for _, marker := range markers {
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
