package task

import (
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Parents returns, by id, those parents of some items that c may see, without their commits or progress.
func (l *Ledger) Parents(c caller.Caller, items []Item) (map[string]Item, error) {
	var ids []string
	for _, item := range items {
		ids = append(ids, item.ParentID)
	}
	parents, err := l.visible(c, ids)
	return keyedByID(parents), err
}

// Relations is the items that one is tied to.
type Relations struct {
	Parent          Item
	Needs, NeededBy []Item
}

// Relations finds an item's parent, and its dependencies both ways with the open ones first.
// Those that c may not read are only named.
func (l *Ledger) Relations(c caller.Caller, item Item) (Relations, error) {
	needs, err := l.related(c, item, "SELECT needs FROM dependencies WHERE item = ? AND NOT dropped")
	if err != nil {
		return Relations{}, fmt.Errorf("listing what %s depends on: %w", item.ShortID, err)
	}
	neededBy, err := l.related(c, item, "SELECT item FROM dependencies WHERE needs = ? AND NOT dropped")
	if err != nil {
		return Relations{}, fmt.Errorf("listing what depends on %s: %w", item.ShortID, err)
	}
	parents, err := l.related(c, item, "SELECT parent_id FROM items WHERE id = ?")
	if err != nil {
		return Relations{}, fmt.Errorf("reading the parent of %s: %w", item.ShortID, err)
	}

	relations := Relations{Needs: needs, NeededBy: neededBy}
	if len(parents) > 0 {
		relations.Parent = parents[0]
	}
	return relations, nil
}

// related returns the items whose ids a query selects. The query takes the item's id.
func (l *Ledger) related(c caller.Caller, item Item, selectIDs string) ([]Item, error) {
	query := selectItem + "WHERE id IN (" + selectIDs + ") ORDER BY status IN ('done', 'cancelled'), kind, short"
	items, err := store.All(l.db, scanItem, query, item.ID)
	if err != nil {
		return nil, err
	}
	for i := range items {
		items[i] = items[i].shownTo(c)
	}
	return items, nil
}
