package standing

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"mesh/engine/git"
	"mesh/engine/internal/store"
)

// holder is what keeps a tie's work alive.
type holder int

const (
	nothing   holder = iota
	elsewhere        // a remote, a tag, a stash or another clone
	ownBranch        // a local branch or a work tree's HEAD
)

// examine reads the work of a new tie.
func (s *survey) examine(ctx context.Context, t *tie) error {
	t.Examined = true
	t.Bears = t.Table == Tasks
	if t.Table == Memories {
		said, err := readStatement(s.db, t.id)
		if err != nil {
			return err
		}
		t.Bears = said.isOutcome()
	}
	if err := s.readWork(ctx, t, position{tip: t.Tip}); err != nil {
		return err
	}

	isCheckedOut := !t.Left && t.Worktree == s.worktree && t.Branch == s.branch
	hasCommits := t.Latest.Commit != ""
	if isCheckedOut && (!hasCommits || !t.Bears) {
		draft, err := s.uncommitted(ctx)
		if err != nil {
			return err
		}
		if !hasCommits {
			t.Draft = draft.work
			t.Draft.Base = t.Tip
			t.Draft.At = t.SeenAt / 1000
		}
		if err := s.weigh(t, draft); err != nil {
			return err
		}
	}
	if hasCommits || len(t.Draft.Marks) > 0 {
		return nil
	}
	if t.Table == Tasks { // it changed nothing, or all that it changed has landed
		t.over = true
		return nil
	}
	return s.examineMergedBranch(ctx, t)
}

// examineMergedBranch tells a branch that has no commits yet from one whose commits have all landed.
func (s *survey) examineMergedBranch(ctx context.Context, t *tie) error {
	if s.refs.local[t.Branch] != t.Tip {
		return nil
	}
	moves, err := s.reflog(ctx, "refs/heads/"+t.Branch)
	if err != nil {
		return err
	}
	moves, _ = sinceStart(moves)
	return s.readWork(ctx, t, position{tip: t.Tip, made: lastMade(moves)})
}

// weigh notes whether a memory has turned out to be about the work.
func (s *survey) weigh(t *tie, c *changes) error {
	if t.Bears {
		return nil
	}
	said, err := readStatement(s.db, t.id)
	t.Bears = said.bearsOn(c.text)
	return err
}

// advance moves a tie along with its branch.
func (s *survey) advance(ctx context.Context, t *tie, to position) error {
	if to.tip == t.Tip && to.made == "" {
		return nil
	}
	t.Tip = to.tip
	t.SeenAt = int64(store.Now())
	return s.readWork(ctx, t, to)
}

// readWork reads what a branch has that the default branch lacks. If that is nothing, then what was
// written on it has been merged or reset away, and the last such commit stands for the work.
func (s *survey) readWork(ctx context.Context, t *tie, at position) error {
	c, err := s.changesAt(ctx, at.tip)
	if err != nil {
		return err
	}
	if c == nil && at.made != "" {
		c, err = s.changesOf(ctx, at.made)
	}
	if err != nil || c == nil {
		return err
	}

	t.Unsure = t.Unsure || c.unsure
	t.Latest = c.work
	t.Draft = work{}
	if t.First.Commit == "" {
		t.First = c.work
	}
	return s.weigh(t, c)
}

// follow brings a tie level with its branch, if that is still here under any name.
func (s *survey) follow(ctx context.Context, t *tie) error {
	if t.Left {
		return nil
	}
	if followed, err := s.followBranch(ctx, t, t.Branch); err != nil || followed {
		return err
	}
	if t.Branch != "" {
		moves, err := s.reflog(ctx, "--branches")
		if err != nil {
			return err
		}
		if followed, err := s.followBranch(ctx, t, newNameOf(t.Branch, t.SeenAt, moves)); err != nil || followed {
			return err
		}
	}
	return s.followWorktree(ctx, t)
}

// followBranch follows a local branch, unless it only shares its name with the tie's.
func (s *survey) followBranch(ctx context.Context, t *tie, name string) (followed bool, err error) {
	tip, exists := s.refs.local[name]
	if !exists {
		return false, nil
	}
	var since []git.ReflogEntry
	if tip != t.Tip || t.Latest.Commit == "" {
		moves, err := s.reflog(ctx, "refs/heads/"+name)
		if err != nil {
			return false, err
		}
		since, followed = t.movesSinceSeen(moves)
		if !followed {
			return false, nil
		}
	}
	t.Branch = name
	t.holder = ownBranch
	return true, s.advance(ctx, t, position{tip: tip, made: lastMade(since)})
}

// followWorktree goes by the reflog of the work tree's HEAD, for a branch that was deleted and for a detached HEAD.
func (s *survey) followWorktree(ctx context.Context, t *tie) error {
	stays, err := s.staysIn(ctx, t.Worktree)
	if err != nil {
		return err
	}
	last, end, found := t.replay(stays)
	if !found {
		t.Left = true
		t.Unsure = t.Unsure || t.Latest.Commit == "" // it may have had commits that were never seen
		return nil
	}
	if err := s.advance(ctx, t, end); err != nil {
		return err
	}

	if last.leftAt == 0 {
		t.holder = ownBranch
		return nil
	}
	if t.Branch == "" && t.Latest.Commit == "" { // a branch may have been made for the work
		if followed, err := s.followBranch(ctx, t, last.next); err != nil || followed {
			return err
		}
	}
	t.Left = true
	return nil
}

// findHolders looks for what still has the commits of the ties whose branch is gone.
func (s *survey) findHolders(ctx context.Context, ties []*tie) error {
	if len(ties) == 0 {
		return nil
	}
	localTips, err := s.repo.Tips(ctx)
	if err != nil {
		return err
	}
	held, err := s.repo.Reached(ctx, commitsOf(ties), slices.Concat(localTips, s.refs.pushed, s.refs.tags))
	if err != nil {
		return err
	}

	for _, t := range ties {
		if held[t.Latest.Commit] {
			err = s.followHolder(ctx, t)
		} else if t.row.landing != Abandoned {
			err = s.findCopy(ctx, t, held[t.First.Commit])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// followHolder goes on with a local branch that has the tie's last commit, or else with the remote's branch of the same name.
func (s *survey) followHolder(ctx context.Context, t *tie) error {
	t.holder = elsewhere
	branches, err := s.branchesWith(ctx, t.Latest.Commit)
	if err != nil {
		return err
	}
	var names []string
	for _, ref := range branches {
		_, name := ref.Branch()
		if s.refs.trunkNames[name] {
			return nil
		}
		names = append(names, name)
	}

	if len(names) > 0 {
		if !slices.Contains(names, t.Branch) {
			t.Branch = names[0]
		}
		t.Left = false
		t.holder = ownBranch
		t.SeenAt = int64(store.Now())
		return s.advance(ctx, t, position{tip: s.refs.local[t.Branch]})
	}
	for _, tip := range s.refs.remote[t.Branch] {
		if tip == t.Latest.Commit {
			continue
		}
		base, err := s.repo.MergeBase(ctx, t.Latest.Commit, tip)
		if err != nil {
			return err
		}
		if base == t.Latest.Commit {
			return s.advance(ctx, t, position{tip: tip})
		}
	}
	return nil
}

// findCopy looks for signs that work goes on, though its last commit is gone: an earlier commit, a remote's branch
// of its name, a stash that was made on it, or its lines on some other side branch.
func (s *survey) findCopy(ctx context.Context, t *tie, firstIsHeld bool) error {
	_, nameIsReused := s.refs.local[t.Branch]
	if firstIsHeld || (len(s.refs.remote[t.Branch]) > 0 && !nameIsReused) {
		t.holder = elsewhere
		return nil
	}

	stashes, err := s.reflog(ctx, "refs/stash")
	if err != nil {
		return err
	}
	madeOn := "on " + strings.ToLower(cmp.Or(t.Branch, "(no branch)")) + ":"
	isOfBranch := func(stash git.ReflogEntry) bool {
		return strings.HasPrefix(strings.TrimPrefix(strings.ToLower(stash.Action), "wip "), madeOn)
	}
	if slices.ContainsFunc(stashes, isOfBranch) {
		t.holder = elsewhere
		return nil
	}

	sideTips := slices.Concat(slices.Collect(maps.Values(s.refs.local)), s.refs.pushed)
	found, _, err := s.search(ctx, t, git.Range{Include: sideTips, Exclude: s.refs.trunk, Since: t.earliest()})
	if slices.ContainsFunc(t.works(), func(w work) bool { return w.isPartlyIn(found) }) {
		t.holder = elsewhere
	}
	return err
}

func commitsOf(ties []*tie) []string {
	var commits []string
	for _, t := range ties {
		commits = append(commits, t.commits()...)
	}
	slices.Sort(commits)
	return slices.Compact(commits)
}
