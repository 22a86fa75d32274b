package memory

import (
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
)

// unreplaced is the SQL condition on memories that nothing has superseded, or only what belongs to work that c does not have.
func unreplaced(c caller.Caller) string {
	return "(superseded_by = '' OR landing = '' AND superseded_by IN (" + selectUnlanded(c) + "))"
}

// selectUnlanded selects the memories that have a standing for c, and those from side branches that they replaced.
func selectUnlanded(c caller.Caller) string {
	return `WITH RECURSIVE unlanded (successor) AS (SELECT id FROM memories WHERE ` + standing.Any(c.Worktree) + ` AND superseded_by = ''
		UNION SELECT id FROM unlanded CROSS JOIN memories ON landing != '' AND superseded_by = successor) SELECT successor FROM unlanded`
}

// notAbandoned is the SQL condition on memories that may be shown unasked.
func notAbandoned(c caller.Caller) string {
	return standing.NotAbandoned(standing.Memories, c.Worktree)
}

// landed is the SQL condition on memories that have no standing for c.
func landed(c caller.Caller) string { return "NOT (" + standing.Any(c.Worktree) + ")" }

// markStanding tells on some memories how their work stands for c. Most have nothing to look up.
func markStanding(r store.Reader, c caller.Caller, memories []Memory) error {
	var ids []string
	for _, m := range memories {
		if m.landing != standing.None {
			ids = append(ids, m.ID)
		}
	}
	standings, err := standing.Of(r, standing.Memories, c.Worktree, ids)
	if err != nil {
		return err
	}
	for i := range memories {
		m := &memories[i]
		m.Standing = standings[m.ID]
		holds, err := holdsAgain(r, c, *m)
		if err != nil {
			return err
		}
		if holds {
			m.SupersededBy = ""
		}
	}
	return nil
}

// withStanding is markStanding for one memory.
func withStanding(r store.Reader, c caller.Caller, m Memory) (Memory, error) {
	one := []Memory{m}
	err := markStanding(r, c, one)
	return one[0], err
}

// holdsAgain reports whether a memory was superseded only on a side branch that c does not have.
func holdsAgain(r store.Reader, c caller.Caller, m Memory) (bool, error) {
	if m.SupersededBy == "" {
		return false, nil
	}
	holds, err := store.Value[bool](r, "SELECT TRUE FROM memories WHERE id = ? AND "+unreplaced(c), m.ID)
	if err != nil {
		return false, fmt.Errorf("reading what superseded %s: %w", m.ID, err)
	}
	return holds, nil
}

// reinstate undoes such a supersession for good, so that c can change the memory like any other that holds.
func reinstate(tx *store.Tx, c caller.Caller, m Memory) (Memory, error) {
	holds, err := holdsAgain(tx, c, m)
	if err != nil || !holds {
		return m, err
	}
	if err := settle(tx, c, relationID(m.ID, m.SupersededBy), unsettled); err != nil {
		return m, err
	}
	m.SupersededBy = ""
	return m, nil
}

// reinstateTwins lets a text that is stated again reinforce such a memory, and not be stored beside it.
func reinstateTwins(tx *store.Tx, c caller.Caller, content string, privacy store.Privacy) error {
	twins, err := withSameText(tx, content)
	if err != nil {
		return err
	}
	for _, twin := range twins {
		if twin.Privacy != privacy || twin.mayBeChangedBy(c) != nil {
			continue
		}
		if _, err := reinstate(tx, c, twin); err != nil {
			return err
		}
	}
	return nil
}

// isUniversal reports whether a memory holds whatever becomes of the branch that it is written on.
func (m Memory) isUniversal() bool { return m.Type == Preference || m.IsPersonsPin() }

// tieToBranch ties a new memory to the side branch that it is written on, if any.
func tieToBranch(tx *store.Tx, m Memory, origin standing.Origin) error {
	if !origin.IsSideBranch() || m.isUniversal() {
		return nil
	}
	return standing.Tie(tx, standing.Memories, m.ID, origin)
}

// retie follows a memory that was stated again or confirmed. On the default branch it becomes an ordinary one.
// On a side branch that lacks its work, it now belongs to that branch. An ordinary memory stays so.
func retie(tx *store.Tx, c caller.Caller, m Memory, origin standing.Origin) (Memory, error) {
	m, err := withStanding(tx, c, m)
	if err != nil {
		return m, err
	}
	if !origin.OnTrunk && !m.isUniversal() {
		if m.Standing == standing.None || !origin.IsSideBranch() {
			return m, nil
		}
		m.Standing = standing.None
		return m, tieToBranch(tx, m, origin)
	}

	change := m.change(c, "untied")
	if err := standing.Untie(tx, change); err != nil || change.Empty() {
		return m, err
	}
	change.TextIfChanged("branch", branchLabel(""), m.Branch)
	return save(tx, m, change)
}

// Unmerged returns the newest n of the memories whose work has yet to land, and how many there are.
func (s *Store) Unmerged(c caller.Caller, n int) (memories []Memory, total int, err error) {
	where := "WHERE " + standing.Is(standing.Unmerged, c.Worktree) + " AND " + current(c) + " AND " + effectiveConfidence + " >= ?"
	total, err = store.Value[int](s.db, "SELECT count(*) FROM memories "+where, store.Now(), staleBelow)
	if err != nil || total == 0 {
		return nil, 0, err
	}
	memories, err = s.queryMarked(c, where+" ORDER BY +num DESC LIMIT ?", store.Now(), staleBelow, n)
	return memories, total, err
}

// CountUnlanded counts the memories that are unmerged or abandoned.
func (s *Store) CountUnlanded(c caller.Caller) (int, error) {
	return store.Value[int](s.db, "SELECT count(*) FROM memories WHERE "+standing.Any(c.Worktree)+" AND "+current(c))
}
