package memory

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/truth"
)

// annotate tells, on memories that c may read, where their files are now and whether the code still bears them out.
func (s *Store) annotate(c caller.Caller, memories []Memory) error {
	if err := markStanding(s.db, c, memories); err != nil {
		return err
	}
	marks, err := truth.Marks(s.db, c.Worktree, idsOf(memories))
	if err != nil {
		return fmt.Errorf("reading the verdicts: %w", err)
	}
	for i := range memories {
		if mark, found := marks[memories[i].ID]; found && memories[i].Shows(c) {
			memories[i].setMark(mark)
		}
	}
	return nil
}

func (m *Memory) setMark(mark truth.Mark) {
	m.Mark = mark
	for _, place := range mark.Places {
		if !place.Former {
			others := slices.DeleteFunc(slices.Clone(m.Files), func(file string) bool { return file == place.Cited })
			m.Files = union(others, []string{place.Path})
		}
	}

	m.NeedsCheck = ""
	m.Settle = ""
	switch {
	case mark.Level == anchor.Stale:
		m.IsStale = true
		m.StaleReason = mark.Reason
	case mark.Level != anchor.Holds:
		m.NeedsCheck = mark.Reason
	case mark.Unchecked:
		m.NeedsCheck = "its files have changed, and Mesh has not yet had time to see how"
	}
	if mark.Level >= anchor.Doubtful {
		m.Settle = `mesh_update {"memory_id":"` + m.ID[:8] + `"} if it still holds; add "content" to correct it`
	}
}

// Doubt is the first line of why the code has put the memory in doubt, led by what sort of doubt it is. It is "" if there is none.
func (m Memory) Doubt() string {
	label := "needs a check: "
	reason := m.NeedsCheck
	if m.IsStale {
		label = "stale: "
		reason = m.StaleReason
	}
	if reason == "" {
		return ""
	}
	headline, _, _ := strings.Cut(reason, "\n")
	return label + headline
}

// maxExplained bounds the work for a long list. The rest keep their reasons, without a commit.
const maxExplained = 50

// Explain adds the commit and the changed lines to the marks of some memories that are about to be shown.
func (s *Store) Explain(ctx context.Context, checker *truth.Checker, memories ...*Memory) error {
	var ids []string
	for _, m := range memories {
		if m.Mark.Level != anchor.Holds && !m.Mark.Traced && m.Namespace == "" && len(ids) < maxExplained {
			ids = append(ids, m.ID)
		}
	}
	if len(ids) == 0 || checker == nil {
		return nil
	}
	if err := checker.Explain(ctx, ids); err != nil {
		return err
	}
	marks, err := truth.Marks(s.db, checker.Worktree, ids)
	if err != nil {
		return err
	}
	for _, m := range memories {
		if mark, found := marks[m.ID]; found {
			m.setMark(mark)
		}
	}
	return nil
}

// Marked is some of the memories that the code has made stale or put in doubt.
type Marked struct {
	Memories []Memory // the stale first
	Total    int
}

// Marked returns n of the memories that the code has made stale or put in doubt.
func (s *Store) Marked(c caller.Caller, n int) (Marked, error) {
	const from = " FROM verdicts CROSS JOIN memories ON id = memory WHERE worktree = ? AND level > 0 AND level >= ? AND "
	where := from + current(c) + " AND " + landed(c) + " AND " + effectiveConfidence + " >= ?"
	args := []any{c.Worktree, int(anchor.Doubtful), store.Now(), staleBelow}

	total, err := store.Value[int](s.db, "SELECT count(*)"+where, args...)
	if err != nil || total == 0 || n == 0 {
		return Marked{Total: total}, err
	}

	ids, err := store.All(s.db, store.Column[string], "SELECT id"+where+" ORDER BY level DESC, standing DESC, num DESC LIMIT ?", append(args, n)...)
	if err != nil {
		return Marked{}, err
	}
	const inOrder = "WHERE id IN (SELECT value FROM json_each(?1)) ORDER BY instr(?1, id)"
	memories, err := s.queryMarked(c, inOrder, store.List(ids))
	return Marked{Memories: memories, Total: total}, err
}

// Unchecked counts the memories that the last check against the code had no time for.
func (s *Store) Unchecked(c caller.Caller) (int, error) { return truth.Unchecked(s.db, c.Worktree) }
