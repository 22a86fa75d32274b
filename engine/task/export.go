package task

import (
	"mesh/engine/internal/store"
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
	all, err := store.All(l.db, store.Column[string], "SELECT id FROM items WHERE NOT private AND NOT quarantined ORDER BY kind, short")
	for len(all) > 0 && err == nil {
		page := all[:min(len(all), 1000)]
		all, err = all[len(page):], l.exportSome(page, visit)
	}
	return err
}

func (l *Ledger) exportSome(ids []string, visit func(Record) error) error {
	items, err := store.All(l.db, scanItem, selectItem+
		"WHERE id IN (SELECT value FROM json_each(?)) AND NOT private AND NOT quarantined GROUP BY id ORDER BY kind, short", store.List(ids))
	if err != nil {
		return err
	}
	histories, err := store.Shared[Fields](l.db, ids)
	for i := 0; i < len(items) && err == nil; i++ {
		r := Record{Item: items[i], History: histories[items[i].ID]}
		r.ClaimedBy, r.StartedBy = "", "" // a claim means something only on this machine
		if r.DependsOn, err = needsOf(l.db, r.ID); err == nil {
			r.Links, err = store.All(l.db, scanCommitLink, "SELECT sha, reason FROM links WHERE item = ? ORDER BY sha", r.ID)
		}
		if err == nil {
			err = visit(r)
		}
	}
	return err
}
