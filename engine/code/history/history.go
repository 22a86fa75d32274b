// Package history tells from git's recent commits which files change often and who knows them.
package history

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"mesh/engine/git"
)

const (
	mostCommits = 5000
	readTimeout = 10 * time.Second // after this, the commits read so far have to do
	sweepSize   = 50               // a commit of more files is a sweep: a reformatting, an import or the like
)

// History is the recent work of people on the files that are tracked now. The zero value has none.
type History struct {
	touches map[string][]touch // by a file's present path
}

// touch is one commit's work on a file.
type touch struct {
	author string // not yet guarded
	time   time.Time
	swept  bool // the commit was a sweep
}

// Churn is how much a file has been changing.
type Churn struct {
	Commits, Authors int
	Last             time.Time
}

// Read reads the history of the files under a folder, or with "" of all. Paths are from the top of the work tree, with slashes.
func Read(ctx context.Context, repo *git.Repo, under string) (History, error) {
	return read(ctx, repo, under, mostCommits)
}

func read(ctx context.Context, repo *git.Repo, under string, limit int) (History, error) {
	under = strings.Trim(path.Clean("/"+under), "/")
	files, err := repo.Files(ctx)
	if err != nil {
		return History{}, fmt.Errorf("listing the tracked files: %w", err)
	}

	// The whole history also shows what files did before they moved into the folder.
	// If it is too long, the folder's own history reaches further back.
	edits, err := recentEdits(ctx, repo, "", limit)
	if err != nil {
		return History{}, err
	}
	if under != "" && len(edits) == limit {
		edits, err = recentEdits(ctx, repo, under, limit)
		if err != nil {
			return History{}, err
		}
	}

	all := touchesByFile(edits)
	h := History{touches: map[string][]touch{}}
	for _, file := range files {
		inFolder := under == "" || file == under || strings.HasPrefix(file, under+"/")
		if inFolder && all[file] != nil {
			h.touches[file] = all[file]
		}
	}
	return h, nil
}

func recentEdits(ctx context.Context, repo *git.Repo, folder string, limit int) ([]git.Edit, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	edits, err := repo.Edits(ctx, limit, folder)
	if err != nil {
		return nil, fmt.Errorf("reading the recent commits: %w", err)
	}
	return edits, nil
}

// touchesByFile replays edits from the oldest, so that a file takes its past along when it is renamed.
func touchesByFile(edits []git.Edit) map[string][]touch {
	authors := authorsOf(edits)
	now := time.Now()
	touches := map[string][]touch{}
	movedTo := map[string]string{} // a branch from before a rename still changes the old name

	for i, edit := range slices.Backward(edits) {
		work := touch{author: authors[i], time: edit.Time, swept: len(edit.Files) > sweepSize}
		if work.time.After(now) {
			work.time = now // a wrong clock would outweigh all other work
		}
		for _, file := range edit.Files {
			name := file.Path
			if file.Status == 'A' || file.Status == 'R' { // the name is in use again
				delete(movedTo, name)
			}
			for movedTo[name] != "" {
				name = movedTo[name]
			}

			switch {
			case file.Status == 'R':
				touches[name] = append(touches[file.From], touches[name]...)
				delete(touches, file.From)
				movedTo[file.From] = name
			case file.Status != 'D' && work.author != "":
				touches[name] = append(touches[name], work)
			}
		}
	}
	return touches
}

// Changes gives the churn of each file that has any. Bots, sweeping commits and renames do not count.
func (h History) Changes() map[string]Churn {
	changes := make(map[string]Churn, len(h.touches))
	for file, touches := range h.touches {
		var churn Churn
		authors := map[string]bool{}
		for _, t := range touches {
			if t.swept {
				continue
			}
			authors[t.author] = true
			churn.Commits++
			churn.Last = later(churn.Last, t.time)
		}
		churn.Authors = len(authors)
		if churn.Commits > 0 {
			changes[file] = churn
		}
	}
	return changes
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
