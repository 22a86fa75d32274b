// Package commits turns git's history into evidence. Hooks, the sidecar and readers
// all run the same catch-up from a cursor, so a missed nudge loses nothing.
package commits

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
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

// errPruned says that git pruned a commit while the history was being read.
var errPruned = errors.New("a commit was pruned during the catch-up")

// CatchUp records and links the commits that the ledger has not seen.
func CatchUp(ctx context.Context, clone Clone) error {
	for {
		batch, err := nextBatch(ctx, clone)
		if errors.Is(err, errPruned) {
			continue
		}
		if err != nil || batch == nil {
			return err
		}
		// If another process has recorded some meanwhile, start again from where it stopped.
		err = clone.Tasks.Record(*batch)
		if !errors.Is(err, task.ErrCursorMoved) {
			return err
		}
	}
}

// nextBatch asks git what has happened since the cursor. It returns nil if nothing has.
func nextBatch(ctx context.Context, clone Clone) (*task.CommitBatch, error) {
	position, err := clone.Tasks.Cursor()
	if err != nil {
		return nil, fmt.Errorf("reading the cursor: %w", err)
	}
	var from cursor
	if position != "" {
		if err := json.Unmarshal([]byte(position), &from); err != nil {
			return nil, fmt.Errorf("reading the cursor: %w", err)
		}
	}
	// The stamp is taken before git is asked, so that a commit made meanwhile is looked for again.
	to := cursor{Stamp: clone.Repo.Stamp(), At: time.Now()}
	if to.Stamp == from.Stamp {
		return nil, nil
	}

	// The tips come before the reflogs, so that no commit is read without the entry that tells where it is from.
	tips, err := clone.Repo.Tips(ctx)
	if err != nil {
		return nil, err
	}
	local, err := readReflogs(ctx, clone, from.Reflogs)
	if err != nil {
		return nil, err
	}
	to.Tips = without(tips, local.midRebase)
	to.Reflogs = local.marks
	encoded, err := json.Marshal(to)
	if err != nil {
		return nil, fmt.Errorf("encoding the cursor: %w", err)
	}

	batch := &task.CommitBatch{From: position, To: string(encoded)}
	err = readCommits(ctx, clone, from, to, local, batch)
	if ctx.Err() != nil { // the steps that are best effort may have been cut short without an error
		return nil, ctx.Err()
	}
	return batch, err
}

// readCommits fills a batch with what happened between two cursors.
func readCommits(ctx context.Context, clone Clone, from, to cursor, local *localHistory, batch *task.CommitBatch) (err error) {
	if batch.From == "" {
		err = readRecent(ctx, clone, to, local, batch)
	} else {
		err = readSince(ctx, clone, from, to, local, batch)
	}
	if err != nil {
		return err
	}
	return traceReverts(ctx, clone.Repo, batch.Commits)
}

// readRecent is a clone's first catch-up.
func readRecent(ctx context.Context, clone Clone, to cursor, local *localHistory, batch *task.CommitBatch) error {
	commits, err := clone.Repo.Log(ctx, git.Range{Include: to.Tips, Newest: firstRead})
	if err != nil {
		return err
	}
	batch.Commits = local.incoming(commits)
	if len(commits) < firstRead {
		return nil
	}

	// Another clone may have recorded older ones, which are not gone just because this one has not read them.
	oldest, err := clone.Tasks.Oldest()
	if err != nil || oldest == 0 {
		return err
	}
	batch.Reached, err = clone.Repo.Hashes(ctx, git.Range{Include: to.Tips, Since: oldest.Local()})
	return err
}

// readSince is every later catch-up.
func readSince(ctx context.Context, clone Clone, from, to cursor, local *localHistory, batch *task.CommitBatch) error {
	known, pruned, err := alreadyRead(ctx, clone, from.Tips, to.Tips)
	if err != nil {
		return err
	}
	seenByHooks, err := clone.Tasks.Unrecorded(from.At.Add(-time.Minute))
	if err != nil {
		return fmt.Errorf("listing the commits that hooks saw: %w", err)
	}
	passed := slices.Concat(local.passed, seenByHooks)

	unread := git.Range{Include: without(slices.Concat(to.Tips, passed), known), Exclude: known, Newest: laterRead}
	commits, err := clone.Repo.Log(ctx, unread)
	if err != nil {
		return err
	}
	batch.Commits = local.incoming(commits)

	unreached := git.Range{Include: looseEnds(slices.Concat(known, passed), to.Tips, commits), Exclude: to.Tips}
	gone, err := clone.Repo.Hashes(ctx, unreached)
	if err != nil {
		return err
	}
	if len(unreached.Include) > 0 {
		if err := checkNonePruned(ctx, clone.Repo, slices.Concat(known, to.Tips), commits); err != nil {
			return err
		}
	}
	batch.Gone = slices.Concat(gone, pruned)
	if len(commits) == 0 {
		return nil
	}

	sources, err := clone.Tasks.RewriteSources()
	if err != nil {
		return fmt.Errorf("listing the commits that may have been rewritten: %w", err)
	}
	local.adoptUnlogged(ctx, clone, batch.Commits)
	traceRewrites(ctx, clone.Repo, batch.Commits, sources, local.age)
	return nil
}

// alreadyRead is the commits behind which all has been read: the old tips or, if one was
// pruned and git cannot say what it reached, whatever is left of those that were live.
func alreadyRead(ctx context.Context, clone Clone, oldTips, tips []string) (known, pruned []string, err error) {
	prunedTips, err := missing(ctx, clone.Repo, without(oldTips, tips))
	if err != nil {
		return nil, nil, err
	}
	if len(prunedTips) == 0 {
		return oldTips, nil, nil
	}

	live, err := clone.Tasks.Live()
	if err != nil {
		return nil, nil, fmt.Errorf("listing the live commits: %w", err)
	}
	pruned, err = missing(ctx, clone.Repo, live)
	if err != nil {
		return nil, nil, err
	}
	return without(slices.Concat(oldTips, live), slices.Concat(prunedTips, pruned)), pruned, nil
}

// checkNonePruned returns errPruned if a commit that was there at the start of a read no longer is.
// Git passes over such a commit in silence, so it would never be found to have gone.
func checkNonePruned(ctx context.Context, repo *git.Repo, hashes []string, read []git.Commit) error {
	for _, commit := range read {
		hashes = append(hashes, commit.SHA)
	}
	pruned, err := missing(ctx, repo, hashes)
	if err != nil {
		return err
	}
	if len(pruned) > 0 {
		return errPruned
	}
	return nil
}

// missing picks the commits that the repository no longer has.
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
