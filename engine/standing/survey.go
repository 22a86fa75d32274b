package standing

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/git"
	"mesh/engine/internal/store"
)

// survey is one look at a repository. It asks git each question once.
type survey struct {
	db       store.Reader
	repo     *git.Repo
	clone    string
	worktree string
	branch   string // the one that is checked out
	refs     *refs

	changes     map[string]*changes // by tip
	draft       *changes
	holders     map[string][]git.Ref // by commit
	reflogs     map[string][]git.ReflogEntry
	stays       map[string][]stay // by work tree
	ranges      map[string][]string
	commitMarks map[string][]mark
	lines       map[string]lines
	lacksFiles  bool
}

func (t Tracker) startSurvey(ctx context.Context) (*survey, error) {
	refs, err := readRefs(ctx, t.Repo)
	if err != nil {
		return nil, err
	}
	return &survey{
		db:          t.DB,
		repo:        t.Repo,
		clone:       t.Clone,
		worktree:    t.Worktree,
		branch:      t.Repo.WorkingBranch(ctx),
		refs:        refs,
		changes:     map[string]*changes{},
		holders:     map[string][]git.Ref{},
		reflogs:     map[string][]git.ReflogEntry{},
		stays:       map[string][]stay{},
		ranges:      map[string][]string{},
		commitMarks: map[string][]mark{},
		lines:       map[string]lines{},
	}, nil
}

// finding is what a survey makes of one tie.
type finding struct {
	*tie
	verdict Standing
	shared  string
	isHere  bool // this work tree has the work
}

// run brings some ties level with git. before is where the default branch was at the last look.
func (s *survey) run(ctx context.Context, ties []*tie, before []string) ([]finding, error) {
	if err := s.undoDropped(ctx, ties, before); err != nil {
		return nil, fmt.Errorf("reading what the default branch has dropped: %w", err)
	}
	open := where(ties, func(t *tie) bool { return !t.over && !t.hasLanded() })
	if err := s.followAll(ctx, open); err != nil {
		return nil, fmt.Errorf("following a side branch: %w", err)
	}
	if err := s.searchTrunk(ctx, open, before); err != nil {
		return nil, fmt.Errorf("searching the default branch: %w", err)
	}
	onTrunk, err := s.repo.Reached(ctx, commitsOf(open), s.refs.trunk)
	if err != nil {
		return nil, fmt.Errorf("looking for merged commits: %w", err)
	}
	for _, t := range open {
		t.noteLanding(onTrunk)
	}
	return s.conclude(ctx, ties)
}

func (s *survey) followAll(ctx context.Context, ties []*tie) error {
	for _, t := range ties {
		if !t.Own {
			t.holder = elsewhere
			continue
		}
		if !t.Examined {
			if err := s.examine(ctx, t); err != nil {
				return err
			}
		}
		if err := s.follow(ctx, t); err != nil {
			return err
		}
	}
	return s.findHolders(ctx, where(ties, func(t *tie) bool { return t.holder == nothing && !t.over }))
}

func (s *survey) conclude(ctx context.Context, ties []*tie) ([]finding, error) {
	unlanded := commitsOf(where(ties, func(t *tie) bool { return !t.over && !t.hasLanded() }))
	pushed, err := s.repo.Reached(ctx, unlanded, s.refs.pushed)
	if err != nil {
		return nil, fmt.Errorf("looking for pushed commits: %w", err)
	}
	checkedOut, err := s.repo.Reached(ctx, unlanded, []string{"HEAD"})
	if err != nil {
		return nil, fmt.Errorf("looking for the commits that are checked out: %w", err)
	}

	var findings []finding
	for _, t := range ties {
		f := finding{tie: t}
		if t.Own {
			f.verdict, err = s.judge(ctx, t)
			if err != nil {
				return nil, err
			}
			f.shared = t.sharedWork(f.verdict, pushed)
		}
		isOnItsBranch := t.holder == ownBranch && t.Branch == s.branch && (t.Branch != "" || t.Worktree == s.worktree)
		f.isHere = isOnItsBranch || checkedOut[t.First.Commit] || checkedOut[t.Latest.Commit] || (!t.Own && t.hasLanded())
		findings = append(findings, f)
	}
	return findings, nil
}

func where(ties []*tie, keep func(*tie) bool) []*tie {
	return slices.DeleteFunc(slices.Clone(ties), func(t *tie) bool { return !keep(t) })
}

func (s *survey) reflog(ctx context.Context, ref string) ([]git.ReflogEntry, error) {
	if moves, isKnown := s.reflogs[ref]; isKnown {
		return moves, nil
	}
	moves, err := s.repo.Reflog(ctx, ref, mostMoves)
	s.reflogs[ref] = moves
	return moves, err
}

func (s *survey) branchesWith(ctx context.Context, sha string) ([]git.Ref, error) {
	if branches, isKnown := s.holders[sha]; isKnown {
		return branches, nil
	}
	branches, err := s.repo.BranchesWith(ctx, sha)
	s.holders[sha] = branches
	return branches, err
}

// staysIn tells which branches a work tree has had checked out. One that was removed has none.
func (s *survey) staysIn(ctx context.Context, worktree string) ([]stay, error) {
	if stays, isKnown := s.stays[worktree]; isKnown {
		return stays, nil
	}
	trees := []*git.Repo{s.repo}
	if worktree != s.worktree {
		var err error
		trees, err = s.repo.Worktrees(ctx)
		if err != nil {
			return nil, err
		}
	}
	s.stays[worktree] = nil
	for _, tree := range trees {
		if tree.WorktreeID() != strings.TrimPrefix(worktree, s.clone) {
			continue
		}
		moves, err := tree.Reflog(ctx, "HEAD", mostMoves)
		if err != nil {
			return nil, err
		}
		s.stays[worktree] = staysOf(moves, tree.WorkingBranch(ctx))
	}
	return s.stays[worktree], nil
}
