// Package history tells from git's recent commits which files change often and who knows them.
package history

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"mesh/engine/git"
)

const (
	mostCommits = 5000
	patience    = 10 * time.Second // after which the commits read so far have to do
	sweeping    = 50               // a commit of more files is a reformatting, an import or the like
)

// History is the recent work of people on the files that are tracked now. The zero value has none.
type History struct {
	touches map[string][]touch // by a file's present path
}

// touch is one commit's work on a file.
type touch struct {
	author string // not yet guarded
	time   time.Time
	swept  bool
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
		return History{}, err
	}
	recent := func(folder string) ([]git.Edit, error) {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		return repo.Edits(ctx, limit, folder)
	}
	// The whole history also shows what files did before they moved into the folder. If it is too long, the folder's own reaches further.
	edits, err := recent("")
	if under != "" && len(edits) == limit {
		edits, err = recent(under)
	}
	if err != nil {
		return History{}, err
	}
	all, h := follow(edits), History{touches: map[string][]touch{}}
	for _, file := range files {
		if all[file] != nil && (under == "" || file == under || strings.HasPrefix(file, under+"/")) {
			h.touches[file] = all[file]
		}
	}
	return h, nil
}

// follow replays edits from the oldest, so that a file takes its past along when it is renamed.
func follow(edits []git.Edit) map[string][]touch {
	touches, authors, now := map[string][]touch{}, authorsOf(edits), time.Now()
	movedTo := map[string]string{} // a branch from before a rename still changes the old name
	for i, edit := range slices.Backward(edits) {
		work := touch{author: authors[i], time: edit.Time, swept: len(edit.Files) > sweeping}
		if work.time.After(now) {
			work.time = now // a wrong clock would outweigh all other work
		}
		for _, file := range edit.Files {
			name := file.Path
			if file.Status == 'A' || file.Status == 'R' {
				delete(movedTo, name)
			}
			for movedTo[name] != "" {
				name = movedTo[name]
			}
			if file.Status == 'R' {
				touches[name], movedTo[file.From] = append(touches[file.From], touches[name]...), name
				delete(touches, file.From)
			} else if file.Status != 'D' && work.author != "" {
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
			if !t.swept {
				authors[t.author] = true
				churn = Churn{Commits: churn.Commits + 1, Authors: len(authors), Last: later(churn.Last, t.time)}
			}
		}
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
