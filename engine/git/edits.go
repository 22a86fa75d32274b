package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// Edit is who changed which files in one commit. The author is as .mailmap has them.
type Edit struct {
	Author, Email string
	Time          time.Time // when it was written
	Files         []FileChange
}

// Edits reads HEAD's last n commits that are not merges, newest first, with renames. With a folder, it reads those that change it.
// When ctx's deadline passes, or a partial clone lacks older trees, it returns the ones that it has.
func (r *Repo) Edits(ctx context.Context, n int, folder string) ([]Edit, error) {
	head, err := r.Head(ctx)
	if head == "" {
		return nil, err
	}
	read := func(renames string) ([]Commit, error) {
		// The format keeps the fields that stream expects, with the author's name for a message.
		args := []string{"--format=%H%x00%P%x00%aE%x00%x00%x00%at%x00%aN", "--no-merges", "--root", "--name-status", "--no-relative",
			renames, "-l200", "--max-count=" + strconv.Itoa(n), head, "--"}
		if folder != "" {
			args = slices.Concat([]string{"--full-diff"}, args, []string{folder})
		}
		return r.stream(ctx, nil, args)
	}
	commits, err := read("-M")
	if err != nil && ctx.Err() == nil {
		commits, err = read("-M100%") // needs no file's content, which a partial clone may lack
	}
	if failed := err != nil && len(commits) == 0; failed && !r.partial() || ctx.Err() == context.Canceled {
		return nil, err
	}
	_, noShallow := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	edits := make([]Edit, 0, len(commits))
	for _, c := range commits {
		if len(c.Parents) > 0 || noShallow != nil { // where a shallow clone ends, a commit seems to add every file
			edits = append(edits, Edit{Author: c.Message, Email: c.AuthorEmail, Time: c.Time, Files: c.Files})
		}
	}
	return edits, nil
}

// partial reports whether the clone was made with a filter.
func (r *Repo) partial() bool {
	packs, _ := os.ReadDir(filepath.Join(r.CommonDir, "objects", "pack"))
	return slices.ContainsFunc(packs, func(pack os.DirEntry) bool { return filepath.Ext(pack.Name()) == ".promisor" })
}
