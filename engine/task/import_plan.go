package task

import (
	"fmt"
	"slices"

	"mesh/engine/internal/store"
)

// importPlan is what an import will do, worked out before anything is written.
type importPlan struct {
	heirs        *store.EarlierRows
	fates        []store.Fate        // of the arrivals, in order
	rows         map[string]*Checked // the arrivals that will have a row
	dependencies []edge
}

func (im *Import) plan(r store.Reader, arrivals []*Checked) (importPlan, error) {
	heirs, err := matchEarlier(r, arrivals)
	if err != nil {
		return importPlan{}, fmt.Errorf("matching the checkboxes with an earlier import: %w", err)
	}
	if err := markPrivateArrivals(r, arrivals); err != nil {
		return importPlan{}, err
	}
	plan := importPlan{heirs: heirs, rows: map[string]*Checked{}}
	for _, a := range arrivals {
		fate, err := im.fateOf(r, a)
		if err != nil {
			return importPlan{}, fmt.Errorf("looking for a task: %w", err)
		}
		im.Count(fate, a.privacy)
		plan.fates = append(plan.fates, fate)
		if fate != store.Forgotten {
			plan.rows[a.id] = a
		}
	}
	parents := im.planParents(plan, arrivals)
	plan.dependencies, err = im.planDependencies(r, plan, arrivals, parents)
	return plan, err
}

// matchEarlier gives each checkbox that was imported without its headings the id of that task.
func matchEarlier(r store.Reader, arrivals []*Checked) (*store.EarlierRows, error) {
	heirs := store.NewEarlierRows(nil)
	matched := map[string]string{}
	for _, a := range arrivals {
		if a.earlier.ID == "" {
			continue
		}
		wasPrivate, err := store.IsPrivate(r, a.earlier.ID)
		if err != nil {
			return nil, err
		}
		id, err := heirs.Match(r, a.earlier, a.id)
		if err != nil {
			return nil, err
		}
		a.privacy.LocalOnly = a.privacy.LocalOnly || wasPrivate && a.earlier.IsContainer
		matched[a.id] = id
		a.id = id
		if parent, found := matched[a.parent]; found { // it comes before its children
			a.parent = parent
		}
	}
	return heirs, nil
}

// planParents takes a new item from under a parent that is not in the file, or that is also below it.
func (im *Import) planParents(plan importPlan, arrivals []*Checked) []edge {
	var wanted []edge
	var children []*Checked
	for i, a := range arrivals {
		if a.parent == "" || plan.fates[i] != store.Added {
			continue
		}
		children = append(children, a)
		if plan.rows[a.parent] != nil {
			wanted = append(wanted, edge{a.parent, a.id})
		}
	}
	kept := withoutCycles(nil, wanted)
	for _, a := range children {
		a.parent = ""
	}
	for _, e := range kept {
		plan.rows[e.needs].parent = e.item
	}
	for _, a := range children {
		if a.parent == "" {
			im.Unlinked = append(im.Unlinked, a)
		}
	}
	return kept
}

// planDependencies finds those that this ledger has never had, but for any that lead nowhere or in a circle.
func (im *Import) planDependencies(r store.Reader, plan importPlan, arrivals []*Checked, parents []edge) ([]edge, error) {
	var asked, wanted []edge
	for _, a := range arrivals {
		if plan.rows[a.id] == nil {
			continue
		}
		for _, id := range slices.Compact(slices.Sorted(slices.Values(a.needs))) {
			known, err := store.HasHistory(r, pairID(a.id, id))
			if err != nil {
				return nil, fmt.Errorf("looking for a dependency: %w", err)
			}
			if known {
				continue
			}
			exists, err := plan.hasRow(r, id)
			if err != nil {
				return nil, fmt.Errorf("looking for a needed task: %w", err)
			}
			asked = append(asked, edge{a.id, id})
			if exists {
				wanted = append(wanted, edge{a.id, id})
			}
		}
	}
	if len(asked) == 0 {
		return nil, nil
	}
	stored, err := storedEdges(r)
	if err != nil {
		return nil, err
	}
	kept := withoutCycles(append(stored, parents...), wanted)

	rest := kept // in the order in which they were asked for
	for _, e := range asked {
		if len(rest) > 0 && rest[0] == e {
			rest = rest[1:]
		} else {
			im.Unlinked = append(im.Unlinked, plan.rows[e.item])
		}
	}
	return kept, nil
}

func (plan importPlan) hasRow(r store.Reader, id string) (bool, error) {
	if plan.rows[id] != nil {
		return true, nil
	}
	return store.Value[bool](r, "SELECT TRUE FROM items WHERE id = ?", id)
}
