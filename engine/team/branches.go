package team

import (
	"context"
	"fmt"
	"slices"

	"mesh/engine/internal/store"
)

// The branch that a memory was learned on is named only once one of the code's remotes has it.

// unsharedBranch stands in for a name, so teammates still see that the memory is from a side branch. Git allows no space in a real one.
const unsharedBranch = "(not shared)"

// A memory whose branch has yet to be named has a second row in team_entities, under this prefix.
const awaitsBranch = "branch:"

// awaitingBranch is the SQL that selects those memories. A semicolon is the character after a colon.
const awaitingBranch = "SELECT substr(entity, length('branch:') + 1) FROM team_entities WHERE entity > 'branch:' AND entity < 'branch;'"

// findPushedBranches asks git which of the branches that this sync may have to name are pushed.
func (s *syncer) findPushedBranches(ctx context.Context) error {
	if s.project.Repo == nil {
		return nil
	}
	scan := func(row store.Row) (name string, err error) {
		err = row.Scan(store.Text(&name))
		return name, err
	}
	names, err := store.All(s.db, scan, `SELECT branch FROM memories WHERE length(branch) > 0 AND id IN (`+awaitingBranch+`
		UNION ALL SELECT entity FROM events INDEXED BY events_by_clock WHERE clock > (SELECT staged FROM team))`)
	if err != nil {
		return fmt.Errorf("listing the branches that wait: %w", err)
	}
	slices.Sort(names)
	s.pushedBranches, err = s.project.Repo.PushedBranches(ctx, slices.Compact(names))
	if err != nil {
		return fmt.Errorf("looking for pushed branches: %w", err)
	}
	return nil
}

// hideUnpushedBranch keeps back the name of a branch that only this machine may have.
func (m *merger) hideUnpushedBranch(e event, past history) error {
	name := e.Fields.text("branch")
	namedByTeammate := func(earlier event) bool { return !earlier.isOwn() && earlier.Fields.text("branch") == name }
	switch {
	case name == unsharedBranch: // repeating it would replace the name on the machine that knows it
		delete(e.Fields, "branch")
		return nil
	case name == "" || slices.Contains(m.pushedBranches, name) || past.any(namedByTeammate):
		return nil
	}
	e.Fields.set("branch", unsharedBranch)
	return setStanding(m.tx, awaitsBranch+e.Entity, behind)
}

// namePushedBranches tells the team the names that were kept back, of the branches that are pushed by now.
func (m *merger) namePushedBranches() error {
	if len(m.pushedBranches) == 0 {
		return nil
	}
	scan := func(row store.Row) (memory struct{ id, branch string }, err error) {
		err = row.Scan(&memory.id, store.Text(&memory.branch))
		return memory, err
	}
	waiting, err := store.All(m.tx, scan, `SELECT id, branch FROM memories CROSS JOIN team_entities ON entity = id
		WHERE id IN (`+awaitingBranch+`) AND team_entities.standing IN ('level', 'unsent') AND NOT private AND NOT quarantined`)
	if err != nil {
		return fmt.Errorf("listing the memories whose branch is not named: %w", err)
	}
	for _, memory := range waiting {
		if !slices.Contains(m.pushedBranches, memory.branch) {
			continue
		}
		naming := event{Table: memoriesTable, Entity: memory.id, Type: "updated", Author: "mesh", At: int64(store.Now()), Fields: fieldValues{}}
		naming.Fields.set("branch", memory.branch)
		if err := m.announce(&subject{id: memory.id}, naming); err != nil {
			return err
		}
		if err := setStanding(m.tx, awaitsBranch+memory.id, unshared); err != nil {
			return err
		}
	}
	return m.markStaged()
}
