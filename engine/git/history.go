package git

import (
	"context"
	"slices"
	"strings"
)

// ChangedBetween lists the paths that any commit changes on the way from one commit to another.
func (r *Repo) ChangedBetween(ctx context.Context, from, to string) ([]string, error) {
	out, err := r.output(ctx, "log", "-z", "--format=", "--name-only", "--no-renames", "--root", "--diff-merges=first-parent",
		"--no-show-signature", from+"..."+to, "--")
	return strings.FieldsFunc(out, isNUL), err
}

// History reads the commits of a range that change a file or folder, newest first. With follow, it goes on back through renames.
func (r *Repo) History(ctx context.Context, commits Range, path string, follow bool) ([]Commit, error) {
	stdin, args := commits.arguments()
	renames := "--no-renames"
	if follow {
		renames = "--follow"
	}
	log, err := r.stream(ctx, stdin, slices.Concat([]string{"--name-status", "--root", renames}, args, []string{"--", path}))
	if err != nil && follow && ctx.Err() == nil {
		return r.History(ctx, commits, path, false) // to find renames takes content that a partial clone may lack
	}
	return log, r.unlessPartial(ctx, err)
}

// RenamedTo is the new name that a commit gives a file or folder, or "" if it does not rename it.
func (r *Repo) RenamedTo(ctx context.Context, sha, path string) (string, error) {
	only := Range{Include: []string{sha}, Exactly: true}
	log, err := r.log(ctx, only, "--name-status", "--find-renames", "--diff-filter=R", "--diff-merges=first-parent")
	if err != nil {
		return "", err
	}
	for _, commit := range log {
		for _, file := range commit.Files {
			// For a folder, within is the file's path inside it, which a move of the folder keeps.
			within, moved := strings.CutPrefix(file.From+"/", path+"/")
			if !moved {
				continue
			}
			if renamed, kept := strings.CutSuffix(file.Path+"/", "/"+within); kept {
				return renamed, nil
			}
		}
	}
	return "", nil
}

// Roots lists the first commits of the history that is checked out. A shallow clone does not know them.
func (r *Repo) Roots(ctx context.Context) ([]string, error) {
	shallow, err := r.output(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil || shallow == "true" {
		return nil, err
	}
	roots, err := r.revList(ctx, Range{Include: []string{"HEAD"}}, "--max-parents=0")
	return strings.Fields(roots), err
}
