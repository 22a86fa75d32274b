package task

import (
	"fmt"
	"math"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/when"
)

// Finished lists the items that were last finished since a time and still are, oldest first.
func (l *Ledger) Finished(c caller.Caller, since store.Time) ([]Item, error) {
	return l.finished(c, "completed_at >= ?", since)
}

func (l *Ledger) finished(c caller.Caller, condition string, args ...any) ([]Item, error) {
	where := "WHERE status = 'done' AND " + condition + " AND " + store.Visible(c) + " AND " + l.notAbandoned()
	items, err := store.All(l.db, scanItem, selectItem+where+" ORDER BY completed_at, items.rowid", args...)
	if err != nil {
		return nil, fmt.Errorf("listing the finished tasks: %w", err)
	}
	if len(items) == 0 {
		return []Item{}, nil // an empty list in JSON
	}
	return items, l.attach(l.db, c, items, maxListed)
}

// NoLongerFinished lists the items that were finished in a period, and have been reopened or cancelled since then.
func (l *Ledger) NoLongerFinished(c caller.Caller, period when.Period) ([]Item, error) {
	end := store.Time(math.MaxInt64)
	if !period.End.IsZero() {
		end = store.At(period.End)
	}
	items, err := store.All(l.db, scanItem, selectItem+`WHERE id IN (SELECT entity FROM events WHERE type = 'completed' AND at >= ? AND at < ?)
		AND +status != 'done' AND `+store.Visible(c)+" ORDER BY kind, short", store.At(period.Start), end)
	if err != nil {
		return nil, fmt.Errorf("listing the reopened tasks: %w", err)
	}
	return items, nil
}
