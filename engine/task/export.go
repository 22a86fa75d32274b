package task

import (
	"fmt"
	"slices"

	"mesh/engine/internal/store"
	"mesh/engine/standing"
)

// Record is an item as it travels in a file. ParentID and DependsOn hold ids, not short names.
type Record struct {
	Item
	History []store.Event[Fields] `json:"history,omitempty"`
	Links   []CommitLink          `json:"commit_links,omitempty"`
	Earlier store.Earlier         `json:"-"`
}

// CommitLink ties an item to a commit. The rest of the commit is git's to tell.
type CommitLink struct {
	SHA    string `json:"sha"`
	Reason Reason `json:"reason"`
}

func scanCommitLink(row store.Row) (link CommitLink, err error) {
	err = row.Scan(&link.SHA, &link.Reason)
	return link, err
}

// Export visits the items that may leave this machine in the order of their numbers, which an import can then keep.
func (l *Ledger) Export(visit func(Record) error) error {
	const pageSize = 1000
	ids, err := store.All(l.db, store.Column[string], "SELECT id FROM items WHERE NOT private AND NOT quarantined ORDER BY kind, short")
	if err != nil {
		return fmt.Errorf("listing the tasks: %w", err)
	}
	for page := range slices.Chunk(ids, pageSize) {
		if err := l.exportPage(page, visit); err != nil {
			return err
		}
	}
	return nil
}

func (l *Ledger) exportPage(ids []string, visit func(Record) error) error {
	items, err := store.All(l.db, scanItem, selectItem+
		"WHERE id IN (SELECT value FROM json_each(?)) AND NOT private AND NOT quarantined GROUP BY id ORDER BY kind, short", store.List(ids))
	if err != nil {
		return fmt.Errorf("reading the tasks: %w", err)
	}
	histories, err := store.Shared[Fields](l.db, ids)
	if err != nil {
		return fmt.Errorf("reading the tasks' history: %w", err)
	}
	standings, err := standing.Of(l.db, standing.Tasks, "", ids) // as anyone without the branch sees them
	if err != nil {
		return err
	}

	for _, item := range items {
		item.Standing = standings[item.ID]
		// These mean something only on this machine.
		item.ClaimedBy = ""
		item.StartedBy = ""
		item.TakenBy = ""
		item.TakenAt = 0
		item.DependsOn, err = needsOf(l.db, item.ID)
		if err != nil {
			return fmt.Errorf("reading the dependencies of %s: %w", item.ShortID, err)
		}
		links, err := store.All(l.db, scanCommitLink, "SELECT sha, reason FROM links WHERE item = ? ORDER BY sha", item.ID)
		if err != nil {
			return fmt.Errorf("reading the commit links of %s: %w", item.ShortID, err)
		}
		if err := visit(Record{Item: item, History: histories[item.ID], Links: links}); err != nil {
			return err
		}
	}
	return nil
}
