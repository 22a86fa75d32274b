package git

import (
	"bytes"
	"context"
	"strings"
)

// Committed returns a file as a checkout of HEAD would write it, and whether HEAD has it.
// The name is relative to the work tree, with slashes.
func (r *Repo) Committed(ctx context.Context, name string) ([]byte, bool, error) {
	id, err := r.optional(ctx, "rev-parse", "--quiet", "--verify", "HEAD:"+name)
	if err != nil || id == "" {
		return nil, false, err
	}
	var content bytes.Buffer
	if err := r.run(ctx, nil, &content, "cat-file", "--filters", "--path="+name, id); err != nil {
		return nil, false, err
	}
	return content.Bytes(), true, nil
}

// Uncommitted lists the files that differ from HEAD or are untracked.
func (r *Repo) Uncommitted(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	if err != nil {
		return nil, err
	}
	const statusWidth = len("XY ")
	var paths []string
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) > statusWidth {
			paths = append(paths, entry[statusWidth:])
		}
	}
	return paths, nil
}

// Files lists the tracked files.
func (r *Repo) Files(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "ls-files", "-z")
	return strings.FieldsFunc(out, isNUL), err
}
