package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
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
	case mark.Level == anchor.Elsewhere && m.Standing == standing.Abandoned: // there is nothing to pull or merge
	case mark.Level != anchor.Holds:
		m.NeedsCheck = mark.Reason
	case mark.Unchecked:
		m.NeedsCheck = "its files have changed, and Mesh has not yet had time to see how"
	}
	if mark.Level >= anchor.Doubtful {
		m.Settle = `mesh_update {"memory_id":"` + m.ID[:8] + `"} if it still holds; add "content" to correct it`
	}
}

// MarkLabel names the memory's mark. It is "" if there is none.
func (m Memory) MarkLabel() string {
	switch {
	case m.IsStale:
		return "stale"
	case m.NeedsCheck != "":
		return "needs a check"
	}
	return ""
}

// Headline is the first line of the reason for the memory's mark.
func (m Memory) Headline() string {
	headline, _, _ := strings.Cut(m.reason(), "\n")
	return headline
}

// ChangedLines is the rest of that reason: a few lines of code, each led by - or +.
func (m Memory) ChangedLines() []string {
	lines := strings.Split(m.reason(), "\n")[1:]
	for i, line := range lines {
		lines[i] = guard.OneLine(line)
	}
	return lines
}

func (m Memory) reason() string { return cmp.Or(m.StaleReason, m.NeedsCheck) }

// Doubt is the mark's label and headline. It is "" if there is none.
func (m Memory) Doubt() string {
	if m.MarkLabel() == "" {
		return ""
	}
	return m.MarkLabel() + ": " + m.Headline()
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

// ExplainEach is Explain for a list. Without the commit and the lines, a mark still has its reason.
func (s *Store) ExplainEach(ctx context.Context, checker *truth.Checker, memories []Memory) {
	pointers := make([]*Memory, len(memories))
	for i := range memories {
		pointers[i] = &memories[i]
	}
	_ = s.Explain(ctx, checker, pointers...)
}

// Marked is some of the memories that the code has made stale or put in doubt.
type Marked struct {
	Memories []Memory // the stale first
	Total    int
}

// Marked returns n of the memories that the code has made stale or put in doubt.
func (s *Store) Marked(c caller.Caller, n int) (Marked, error) {
	return s.marked(c, n, anchor.Doubtful, anchor.Stale)
}

// MarkCounts counts the memories with each of the code's marks.
type MarkCounts struct {
	Stale      int `json:"stale,omitempty"`
	NeedsCheck int `json:"needs_check,omitempty"`
}

// CountMarks splits the total of Marked.
func (s *Store) CountMarks(c caller.Caller) (MarkCounts, error) {
	stale, err := s.marked(c, 0, anchor.Stale, anchor.Stale)
	if err != nil {
		return MarkCounts{}, err
	}
	doubtful, err := s.marked(c, 0, anchor.Doubtful, anchor.Doubtful)
	return MarkCounts{Stale: stale.Total, NeedsCheck: doubtful.Total}, err
}

// worthSettling is the SQL condition on memories whose marks are counted and listed. Its argument is the time.
func worthSettling(worktree string) string {
	return fmt.Sprintf("NOT (%s) AND %s >= %v", standing.Any(worktree), effectiveConfidence, staleBelow)
}

// markedFrom is the FROM and WHERE of the memories with a mark between two levels.
func markedFrom(c caller.Caller, lowest, highest anchor.Level) (clauses string, args []any) {
	const from = " FROM verdicts CROSS JOIN memories ON id = memory WHERE worktree = ? AND level > 0 AND level BETWEEN ? AND ? AND "
	return from + current(c) + " AND " + worthSettling(c.Worktree), []any{c.Worktree, int(lowest), int(highest), store.Now()}
}

func (s *Store) marked(c caller.Caller, n int, lowest, highest anchor.Level) (Marked, error) {
	where, args := markedFrom(c, lowest, highest)
	total, err := store.Value[int](s.db, "SELECT count(*)"+where, args...)
	if err != nil || total == 0 || n == 0 {
		return Marked{Total: total}, err
	}

	ids, err := store.All(s.db, store.Column[string], "SELECT id"+where+" ORDER BY level DESC, standing DESC, num DESC LIMIT ?", append(args, n)...)
	if err != nil {
		return Marked{}, err
	}
	memories, err := s.queryMarked(c, inListedOrder, store.List(ids))
	return Marked{Memories: memories, Total: total}, err
}

// MarkedSince lists those of some memories that the code has marked after a time, the stale first.
// It leaves out what is private or in quarantine, whatever c may read.
func (s *Store) MarkedSince(c caller.Caller, ids []string, since store.Time) ([]Memory, error) {
	const clauses = `WHERE id IN (SELECT memory FROM verdicts
		WHERE worktree = ? AND memory IN (SELECT value FROM json_each(?)) AND level >= ? AND since > ?) AND `
	memories, err := s.queryMarked(c, clauses+current(c)+" ORDER BY num DESC", c.Worktree, store.List(ids), int(anchor.Doubtful), since)
	if err != nil {
		return nil, err
	}
	memories = slices.DeleteFunc(memories, func(m Memory) bool { return !m.Shareable() || !m.Holds() })
	slices.SortStableFunc(memories, func(a, b Memory) int { return cmp.Compare(b.Mark.Level, a.Mark.Level) })
	return memories, nil
}

// Statement differs for each time that a memory was said to hold, so a mark that follows a settled one is told apart from it.
func (m Memory) Statement() string { return fmt.Sprint(m.ID, " ", int64(m.confirmedAt)) }

// Unchecked counts the memories that the last check against the code had no time for.
func (s *Store) Unchecked(c caller.Caller) (int, error) { return truth.Unchecked(s.db, c.Worktree) }
