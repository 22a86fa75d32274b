// Package commits turns git's history into evidence. Hooks, the sidecar and readers
// all run the same catch-up from a cursor, so a missed nudge loses nothing.
package commits

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"mesh/engine/git"
	"mesh/engine/task"
)

// Clone is a repository on this machine, with the ledger that its commits go in.
type Clone struct {
	ID    string // in the registry
	Repo  *git.Repo
	Tasks *task.Ledger
}

// cursor is how far a clone's history has been read.
type cursor struct {
	Stamp   string            `json:"stamp"`
	Tips    []string          `json:"tips"`
	Reflogs map[string]string `json:"reflogs"` // by work tree, a mark of the newest move seen
	At      time.Time         `json:"at"`
}

const (
	// firstRead is how much of an old repository's history a new project takes in.
	firstRead = 500
	// laterRead bounds the memory for a pull that brings in a whole history.
	laterRead = 20_000
)

// CatchUp records and links the commits that the ledger has not seen.
func CatchUp(ctx context.Context, clone Clone) error {
	for {
		advance, err := survey(ctx, clone)
		if err != nil || advance == nil {
			return err
		}
		if err := clone.Tasks.Record(*advance); !errors.Is(err, task.ErrCursorMoved) {
			return err
		}
	}
}

// survey asks git what has happened since the cursor. It returns nil if nothing has.
func survey(ctx context.Context, clone Clone) (*task.CommitBatch, error) {
	position, err := clone.Tasks.Cursor()
	var from cursor
	if err == nil && position != "" {
		err = json.Unmarshal([]byte(position), &from)
	}
	// Taken before git is asked, so that a commit made meanwhile is looked for again.
	to := cursor{Stamp: clone.Repo.Stamp(), At: time.Now()}
	if err != nil || to.Stamp == from.Stamp {
		return nil, err
	}

	// The tips come before the reflogs, so that no commit is read without the entry that tells where it is from.
	if to.Tips, err = clone.Repo.Tips(ctx); err != nil {
		return nil, err
	}
	local, err := readReflogs(ctx, clone, from.Reflogs)
	if err != nil {
		return nil, err
	}
	to.Reflogs, to.Tips = local.marks, without(to.Tips, local.midRebase)

	advance := &task.CommitBatch{From: position}
	if position == "" {
		err = readRecent(ctx, clone, to, local, advance)
	} else {
		err = readSince(ctx, clone, from, to, local, advance)
	}
	if err == nil {
		err = traceReverts(ctx, clone.Repo, advance.Commits)
	}
	encoded, encodeErr := json.Marshal(to)
	advance.To = string(encoded)
	return advance, cmp.Or(ctx.Err(), err, encodeErr)
}

// readRecent is a clone's first catch-up.
func readRecent(ctx context.Context, clone Clone, to cursor, local *localHistory, advance *task.CommitBatch) error {
	commits, err := clone.Repo.Log(ctx, git.Range{Include: to.Tips, Newest: firstRead})
	if advance.Commits = local.arrivals(commits); err != nil || len(commits) < firstRead {
		return err
	}
	// Another clone may have recorded older ones, which are not gone just because this one has not read them.
	oldest, err := clone.Tasks.Oldest()
	if err == nil && oldest != 0 {
		advance.Reached, err = clone.Repo.Hashes(ctx, git.Range{Include: to.Tips, Since: oldest.Local()})
	}
	return err
}

func readSince(ctx context.Context, clone Clone, from, to cursor, local *localHistory, advance *task.CommitBatch) error {
	known, pruned, err := standingGround(ctx, clone, from.Tips, to.Tips)
	seen, seenErr := clone.Tasks.Unrecorded(from.At.Add(-time.Minute))
	if err := cmp.Or(err, seenErr); err != nil {
		return err
	}
	passed := slices.Concat(local.passed, seen)
	commits, err := clone.Repo.Log(ctx, git.Range{Include: without(slices.Concat(to.Tips, passed), known), Exclude: known, Newest: laterRead})
	if err != nil {
		return err
	}
	gone, err := clone.Repo.Hashes(ctx, git.Range{Include: looseEnds(slices.Concat(known, passed), to.Tips, commits), Exclude: to.Tips})
	if advance.Commits, advance.Gone = local.arrivals(commits), slices.Concat(gone, pruned); err != nil || len(commits) == 0 {
		return err
	}
	traces, err := clone.Tasks.RewriteSources()
	if err != nil {
		return err
	}
	local.adoptUnlogged(ctx, clone, advance.Commits)
	traceRewrites(ctx, clone.Repo, advance.Commits, traces, local.age)
	return nil
}

// standingGround is the commits behind which all has been read: the old tips or, if one was
// pruned and git cannot say what it reached, whatever is left of those that were live.
func standingGround(ctx context.Context, clone Clone, oldTips, tips []string) (known, pruned []string, err error) {
	if pruned, err = missing(ctx, clone.Repo, without(oldTips, tips)); err != nil || len(pruned) == 0 {
		return oldTips, nil, err
	}
	live, liveErr := clone.Tasks.Live()
	pruned, err = missing(ctx, clone.Repo, live)
	return without(slices.Concat(oldTips, live), pruned), pruned, cmp.Or(liveErr, err)
}

func missing(ctx context.Context, repo *git.Repo, hashes []string) ([]string, error) {
	present, err := repo.Hashes(ctx, git.Range{Include: hashes, Exactly: true})
	return without(hashes, present), err
}

// looseEnds drops the commits that are plainly still reached. After an ordinary commit none is left.
func looseEnds(candidates, tips []string, fresh []git.Commit) []string {
	reached := setOf(tips)
	for _, commit := range slices.Backward(fresh) {
		if reached[commit.SHA] {
			for _, parent := range commit.Parents {
				reached[parent] = true
			}
		}
	}
	return slices.DeleteFunc(candidates, func(sha string) bool { return reached[sha] })
}

func without(hashes, known []string) []string {
	set := setOf(known)
	return slices.DeleteFunc(slices.Clone(hashes), func(sha string) bool { return set[sha] })
}

func setOf(hashes []string) map[string]bool {
	set := make(map[string]bool, len(hashes))
	for _, sha := range hashes {
		set[sha] = true
	}
	return set
}
