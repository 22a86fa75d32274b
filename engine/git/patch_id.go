package git

import (
	"context"
	"errors"
	"io"
	"strings"
)

// Parents lists the commits in a range, newest first, and maps each to its parents.
func (r *Repo) Parents(ctx context.Context, commits Range) (hashes []string, parents map[string][]string, err error) {
	out, err := r.revList(ctx, commits, "--parents")
	parents = map[string][]string{}
	for line := range strings.Lines(out) {
		family := strings.Fields(line)
		hashes, parents[family[0]] = append(hashes, family[0]), family[1:]
	}
	return hashes, parents, err
}

// MergeBase is where two lines of history parted, or "" if they never met.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	return r.optional(ctx, "merge-base", a, b)
}

// PatchIDs hashes what each commit changes, such that the same change elsewhere has the same id.
// "a b" stands for the change from b to a, and its id is given under a. An empty change has none.
func (r *Repo) PatchIDs(ctx context.Context, changes []string) (map[string]string, error) {
	ids := map[string]string{}
	if len(changes) == 0 {
		return ids, nil
	}
	reader, writer := io.Pipe()
	diffed := make(chan error, 1)
	go func() {
		// Without context lines, so that a neighbouring edit on the new base does not matter.
		diffed <- r.run(ctx, asLines(changes), writer,
			"diff-tree", "--stdin", "--patch", "--root", "--unified=0", "--no-renames", "--full-index")
		writer.Close()
	}()
	var out strings.Builder
	err := r.run(ctx, reader, &out, "patch-id", "--stable")
	reader.Close()
	for line := range strings.Lines(out.String()) {
		id, sha, _ := strings.Cut(strings.TrimSpace(line), " ")
		ids[sha] = id
	}
	return ids, errors.Join(<-diffed, err)
}

// Uncommitted lists the files that differ from HEAD or are untracked.
func (r *Repo) Uncommitted(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	var paths []string
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) > 3 {
			paths = append(paths, entry[3:])
		}
	}
	return paths, err
}
