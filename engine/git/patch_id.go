package git

import (
	"context"
	"errors"
	"io"
	"strings"
)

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
