package standing

import (
	"context"
	"slices"

	"mesh/engine/internal/store"
)

// noteLanding notes whether a tie's work is on the default branch. onTrunk holds the commits that it reaches.
func (t *tie) noteLanding(onTrunk map[string]bool) {
	hasLanded := func(w work) bool {
		// While its branch goes on, what is missing may be yet to come.
		return onTrunk[w.Commit] || w.isWhollyIn(t.Found) || (t.holder != ownBranch && w.isMostlyIn(t.Found))
	}
	if !t.hasLanded() && slices.ContainsFunc(t.works(), hasLanded) {
		t.LandedAt = int64(store.Now())
	}
}

// judge gives the standing of a tie that this clone speaks for.
func (s *survey) judge(ctx context.Context, t *tie) (Standing, error) {
	hasWork := t.Latest.Commit != "" || len(t.Draft.Marks) > 0
	switch {
	case t.over || t.hasLanded():
		return None, nil
	case !t.Bears:
		t.over = t.holder == nothing
		return None, nil
	case !hasWork && t.Branch == "" && t.holder == ownBranch: // such as CI's checkout of a commit
		return None, nil
	case t.holder != nothing:
		return Unmerged, nil
	}

	if t.Latest.Commit == "" && t.row.landing != Abandoned {
		if err := s.dropCarriedLines(ctx, t); err != nil {
			return None, err
		}
		if len(t.Draft.Marks) == 0 && !t.Unsure { // the branch changed nothing, so nothing went with it
			t.over = true
			return None, nil
		}
		t.noteLanding(nil)
	}
	isPartlyFound := slices.ContainsFunc(t.works(), func(w work) bool { return w.isPartlyIn(t.Found) })
	switch {
	case t.hasLanded():
		return None, nil
	case t.Unsure || isPartlyFound || s.repo.IsShallow(): // a shallow clone does not track the branches that it pushes
		return Unmerged, nil
	}
	return Abandoned, nil
}

// dropCarriedLines takes from a tie's uncommitted work what is still uncommitted, now that its branch is gone.
func (s *survey) dropCarriedLines(ctx context.Context, t *tie) error {
	if len(t.Draft.Marks) == 0 {
		return nil
	}
	draft, err := s.uncommitted(ctx)
	if err != nil {
		return err
	}
	t.Draft.Marks = slices.DeleteFunc(t.Draft.Marks, func(m mark) bool { return draft.marks[m] })
	return nil
}

// sharedWork describes for teammates as much of a tie's work as is pushed.
func (t *tie) sharedWork(verdict Standing, pushed map[string]bool) string {
	switch {
	case verdict == None:
		return ""
	case pushed[t.First.Commit] && pushed[t.Latest.Commit]:
		return formatShared([]work{t.First, t.Latest})
	case pushed[t.Latest.Commit]:
		return formatShared([]work{t.Latest})
	case pushed[t.First.Commit] && t.Shared == "":
		return formatShared([]work{t.First})
	}
	return t.Shared
}
