package git

import (
	"context"
	"errors"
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
	if err != nil || head == "" {
		return nil, err
	}
	commits, err := r.stream(ctx, nil, editsArguments(head, n, folder, "-M"))
	if err != nil && ctx.Err() == nil {
		// Exact renames need no file's content, which a partial clone may lack.
		commits, err = r.stream(ctx, nil, editsArguments(head, n, folder, "-M100%"))
	}
	failed := err != nil && len(commits) == 0 && !r.isPartial()
	if failed || errors.Is(ctx.Err(), context.Canceled) {
		return nil, err
	}

	shallow := isFile(filepath.Join(r.CommonDir, "shallow"))
	edits := make([]Edit, 0, len(commits))
	for _, c := range commits {
		if shallow && len(c.Parents) == 0 {
			continue // where a shallow clone ends, a commit seems to add every file
		}
		edits = append(edits, Edit{Author: c.Message, Email: c.AuthorEmail, Time: c.Time, Files: c.Files})
	}
	return edits, nil
}

func editsArguments(head string, n int, folder, renames string) []string {
	// The format keeps the fields that stream expects, with the author's name for a message.
	args := []string{
		"--format=%H%x00%P%x00%aE%x00%x00%x00%at%x00%aN", "--no-merges", "--root", "--name-status", "--no-relative",
		renames, "-l200", "--max-count=" + strconv.Itoa(n), head, "--",
	}
	if folder == "" {
		return args
	}
	return slices.Concat([]string{"--full-diff"}, args, []string{folder})
}

// isPartial reports whether the clone was made with a filter.
func (r *Repo) isPartial() bool {
	packs, _ := os.ReadDir(filepath.Join(r.CommonDir, "objects", "pack"))
	return slices.ContainsFunc(packs, func(pack os.DirEntry) bool { return filepath.Ext(pack.Name()) == ".promisor" })
}
