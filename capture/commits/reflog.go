package commits

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/git"
	"mesh/engine/task"
)

// localHistory is what the work trees' reflogs add to the commits themselves:
// which were written here, on what branch, and in place of which others.
type localHistory struct {
	origins   map[string]task.IncomingCommit
	age       map[string]age
	passed    []string          // by a HEAD since the cursor, even if no branch reaches them any more
	visited   map[string]bool   // HEAD went to them, but did not make them
	pulled    []string          // those of them that came from another repository
	midRebase []string          // made by a rebase that is still under way
	marks     map[string]string // for the next cursor
	worktrees []*git.Repo
}

// age is how many moves ago a work tree made or pulled a commit.
type age struct {
	worktree string
	moves    int
}

// incoming adds to some commits what the reflogs tell of their origin.
func (h *localHistory) incoming(commits []git.Commit) []task.IncomingCommit {
	incoming := make([]task.IncomingCommit, len(commits))
	for i, commit := range commits {
		incoming[i] = h.origins[commit.SHA]
		incoming[i].Commit = commit
	}
	return incoming
}

func readReflogs(ctx context.Context, clone Clone, marks map[string]string) (*localHistory, error) {
	worktrees, err := clone.Repo.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	h := &localHistory{
		origins:   map[string]task.IncomingCommit{},
		age:       map[string]age{},
		visited:   map[string]bool{},
		marks:     map[string]string{},
		worktrees: worktrees,
	}
	for _, tree := range worktrees {
		id := clone.ID + tree.WorktreeID()
		if err := h.readWorktree(ctx, tree, id, marks[id]); err != nil {
			return nil, err
		}
	}
	h.markBorrowed(ctx, clone.Repo)
	return h, nil
}

func (h *localHistory) readWorktree(ctx context.Context, tree *git.Repo, id, lastMark string) error {
	moves, unseen, err := movesSince(ctx, tree, lastMark)
	if err != nil || len(moves) == 0 {
		return err
	}

	// If the oldest entry is an amend, the entry of the commit that it replaced has expired.
	if unseen == len(moves) && strings.HasPrefix(moves[len(moves)-1].Action, "commit (amend)") {
		if amended, found, _ := tree.Find(ctx, fmt.Sprintf("HEAD@{%d}", len(moves))); found {
			moves = append(moves, git.ReflogEntry{SHA: amended.SHA})
		}
	}

	start := slices.IndexFunc(moves, startsRebase)
	isRebasing := start >= 0 && tree.Operation() == "rebase" && !slices.ContainsFunc(moves[:start], endsRebase)
	if isRebasing {
		h.deferRebase(moves[:start+1])
		moves = moves[start:]
		unseen -= start
	}

	h.marks[id] = mark(moves[0])
	h.read(id, tree.Branch(ctx), moves, unseen)
	return nil
}

// markBorrowed finds the commits on a branch that was checked out from a remote's: a task in its name is someone else's.
func (h *localHistory) markBorrowed(ctx context.Context, repo *git.Repo) {
	borrowed := map[string]bool{}
	for sha, origin := range h.origins {
		if _, known := borrowed[origin.Branch]; !known && task.NamesAnItem(origin.Branch) {
			borrowed[origin.Branch] = isFromRemote(ctx, repo, origin.Branch)
		}
		origin.Borrowed = borrowed[origin.Branch]
		h.origins[sha] = origin
	}
}

func isFromRemote(ctx context.Context, repo *git.Repo, branch string) bool {
	moves, _ := repo.Reflog(ctx, "refs/heads/"+branch, mostMoves) // it may have been deleted
	return slices.ContainsFunc(moves, func(move git.ReflogEntry) bool {
		return strings.HasPrefix(move.Action, "branch: Created from ") && strings.HasSuffix(move.Action, "/"+branch)
	})
}

// deferRebase leaves for later the commits that a rebase has made so far: it may yet fold them, or be aborted.
func (h *localHistory) deferRebase(moves []git.ReflogEntry) {
	for i, move := range moves[:len(moves)-1] {
		verb, detail, _ := strings.Cut(move.Action, ": ")
		if made := isCommit(verb) || isReplay(verb, detail); made && move.SHA != moves[i+1].SHA {
			h.midRebase = append(h.midRebase, move.SHA)
		}
	}
}

// mark identifies a move in a cursor.
func mark(move git.ReflogEntry) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(move.SHA+move.Time+move.Action)))
}

// How much of a reflog is read at first, and at most.
const (
	fewMoves  = 24
	mostMoves = 100_000
)

// movesSince reads a reflog back past a mark, and says how many of the moves are newer than it.
func movesSince(ctx context.Context, tree *git.Repo, last string) (moves []git.ReflogEntry, unseen int, err error) {
	for n := fewMoves; ; n *= 16 {
		moves, err = tree.Reflog(ctx, "HEAD", n)
		if err != nil {
			return nil, 0, err
		}
		// From the old end: the same move can recur, and to read too much does no harm.
		for i, move := range slices.Backward(moves) {
			if mark(move) == last {
				return moves, i, nil
			}
		}
		if len(moves) < n || n > mostMoves || last == "" && n > firstRead/2 {
			return moves, len(moves), nil
		}
	}
}

// read walks one work tree's moves from the newest back, undoing each checkout to know the branch.
func (h *localHistory) read(worktree, branch string, moves []git.ReflogEntry, unseen int) {
	aborted := false
	for i, move := range moves {
		verb, detail, _ := strings.Cut(move.Action, ": ")
		aborted = isStep(move, "(abort)") || aborted && !startsRebase(move)
		if aborted && !isCommit(verb) {
			continue // what an aborted rebase replayed is no one's work
		}
		if i < unseen {
			h.passed = append(h.passed, move.SHA)
		}
		switch {
		case isCommit(verb):
			h.note(moves, age{worktree, i}, task.IncomingCommit{Worktree: worktree, Branch: branch}, verb == "commit (amend)")
			continue
		case isReplay(verb, detail):
			folds := strings.HasSuffix(verb, "(fixup)") || strings.HasSuffix(verb, "(squash)")
			h.note(moves, age{worktree, i}, task.IncomingCommit{Replayed: true}, folds)
		case verb == "checkout":
			branch, _, _ = strings.Cut(strings.TrimPrefix(detail, "moving from "), " to ")
		case startsRebase(move): // it may have changed branch without saying from which
			branch = cmp.Or(lastEntered(moves[i+1:]), branch)
		}
		h.visited[move.SHA] = h.visited[move.SHA] || verb != ""
		if strings.HasPrefix(verb, "pull") || verb == "clone" {
			h.pulled = append(h.pulled, move.SHA)
			h.age[move.SHA] = age{worktree, i}
		}
	}
}

// lastEntered is the branch that the newest checkout or finished rebase among some moves went to.
func lastEntered(moves []git.ReflogEntry) string {
	for _, move := range moves {
		_, branch, named := strings.Cut(move.Action, " to ")
		if named && (strings.HasPrefix(move.Action, "checkout: ") || endsRebase(move)) {
			return strings.TrimPrefix(branch, "refs/heads/")
		}
	}
	return ""
}

// note records how the commit of one move came about. An older move that names the same commit overrides it.
func (h *localHistory) note(moves []git.ReflogEntry, when age, origin task.IncomingCommit, replacesHead bool) {
	sha := moves[when.moves].SHA
	var previousHead string
	if before := when.moves + 1; before < len(moves) {
		previousHead = moves[before].SHA
	}
	madeNothing := previousHead == sha
	wasWrittenHere := h.origins[sha].Worktree != ""
	if madeNothing || origin.Replayed && wasWrittenHere {
		return
	}

	if replacesHead && previousHead != "" {
		origin.Replaces = []string{previousHead}
	}
	h.origins[sha] = origin
	h.age[sha] = when
}

func isCommit(verb string) bool {
	return slices.Contains([]string{"commit", "commit (initial)", "commit (amend)", "commit (merge)"}, verb)
}

func startsRebase(move git.ReflogEntry) bool { return isStep(move, "(start)") }

func endsRebase(move git.ReflogEntry) bool {
	return isStep(move, "(finish)") || isStep(move, "(abort)")
}

func isStep(move git.ReflogEntry, step string) bool {
	verb, _, _ := strings.Cut(move.Action, ": ")
	return strings.HasSuffix(verb, step)
}

// isReplay picks the moves that make a commit out of others, and not those that only go to one.
func isReplay(verb, detail string) bool {
	verbHas := func(word string) bool { return strings.Contains(verb, word) }
	canReplay := slices.ContainsFunc([]string{"cherry-pick", "revert", "rebase", "merge", "pull"}, verbHas)
	onlyMoves := slices.ContainsFunc([]string{"(start)", "(finish)", "(abort)", "(reset)"}, verbHas) ||
		strings.EqualFold(detail, "fast-forward")
	return canReplay && !onlyMoves
}
