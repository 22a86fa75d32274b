package task

import (
	"fmt"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/field"
	"mesh/engine/internal/store"
)

// isWaiting is the SQL condition on items that depend on an open one.
const isWaiting = `EXISTS (SELECT 1 FROM dependencies CROSS JOIN items AS needed ON needed.id = needs
	WHERE dependencies.item = items.id AND NOT dropped AND needed.status NOT IN ('done', 'cancelled'))`

const maxDependencies = 256

func checkDependencyCount(names []string) error {
	if len(names) > maxDependencies {
		return field.Errorf("depends_on", " is over the limit of %d items", maxDependencies)
	}
	return nil
}

func needsOf(r store.Reader, id string) ([]string, error) {
	return store.All(r, store.Column[string], "SELECT needs FROM dependencies WHERE item = ? AND NOT dropped ORDER BY needs", id)
}

// setDependencies makes names the whole of what an item depends on.
func setDependencies(tx *store.Tx, c caller.Caller, id string, names []string) error {
	if err := checkDependencyCount(names); err != nil {
		return err
	}
	item, err := find(tx, id)
	if err != nil {
		return err
	}
	before, err := needsOf(tx, id)
	if err != nil {
		return err
	}

	var wanted []string
	for _, name := range names {
		if strings.TrimSpace(name) == "" {
			continue
		}
		needed, err := find(tx, name)
		if err != nil {
			return field.Errorf("depends_on", ": %w", err)
		}
		if !slices.Contains(before, needed.ID) && !slices.Contains(wanted, needed.ID) {
			if err := refuseCycle(tx, item, needed); err != nil {
				return field.Blame("depends_on", err)
			}
			if err := setDependency(tx, c, item, needed.ID, false); err != nil {
				return err
			}
		}
		wanted = append(wanted, needed.ID)
	}

	for _, needs := range before {
		if slices.Contains(wanted, needs) {
			continue
		}
		if err := setDependency(tx, c, item, needs, true); err != nil {
			return err
		}
	}
	return nil
}

// refuseCycle returns an error if needed already waits for item. A goal counts as waiting for its children.
func refuseCycle(r store.Reader, item, needed Item) error {
	if item.ID == needed.ID {
		return fmt.Errorf("%s cannot depend on itself: that is a cycle", item.ShortID)
	}
	cycle, err := waitsFor(r, needed.ID, item.ID)
	if err != nil {
		return err
	}
	if cycle {
		return fmt.Errorf("%s cannot depend on %s, which already depends on it: that is a cycle", item.ShortID, needed.ShortID)
	}
	return nil
}

// waitsFor reports whether an item is another, or waits for it at any remove.
func waitsFor(r store.Reader, id, other string) (bool, error) {
	waits, err := store.Value[bool](r, `WITH RECURSIVE reached (id) AS
		(SELECT ?1 UNION SELECT needs FROM reached CROSS JOIN dependencies ON item = reached.id WHERE NOT dropped
			UNION SELECT items.id FROM reached CROSS JOIN items ON parent_id != '' AND parent_id = reached.id)
		SELECT TRUE FROM reached WHERE id = ?2 LIMIT 1`, id, other)
	if err != nil {
		return false, fmt.Errorf("looking for a cycle of dependencies: %w", err)
	}
	return waits, nil
}

func setDependency(tx *store.Tx, c caller.Caller, item Item, needs string, dropped bool) error {
	change := item.change(c, "depends")
	change.Table = "dependencies"
	change.ID = pairID(item.ID, needs)
	change.Set("item", item.ID)
	change.Set("needs", needs)
	change.Set("dropped", dropped)
	return tx.Put(change)
}

func attachDependencies(r store.Reader, ids string, byID map[string]*Item) error {
	return store.Each(r, func(row store.Row) error {
		var id, name string
		var status Status
		if err := row.Scan(&id, &name, &status); err != nil {
			return err
		}
		item := byID[id]
		item.DependsOn = append(item.DependsOn, name)
		if !status.Closed() {
			item.WaitingFor = append(item.WaitingFor, name)
		}
		return nil
	}, `SELECT item, kind || '-' || short, status FROM dependencies CROSS JOIN items ON items.id = needs
		WHERE item IN (SELECT value FROM json_each(?)) AND NOT dropped ORDER BY kind, short`, ids)
}
