package task

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/internal/store"
)

// Selection is a Status, or a group of them.
type Selection string

const (
	Open Selection = "open"
	// Ready items can be started now.
	Ready Selection = "ready"
	// Waiting items depend on one that is still open.
	Waiting Selection = "waiting"
)

// Choices lists the selections.
func (Selection) Choices() []Selection {
	return []Selection{Open, Ready, Waiting, "closed", "all", "todo", "in_progress", "blocked", "done", "cancelled"}
}

// statuses are in the order in which a list shows them.
func (s Selection) statuses() []Status {
	switch s {
	case Open:
		return []Status{InProgress, Blocked, Todo}
	case Ready, Waiting:
		return []Status{Todo}
	case "closed":
		return []Status{Done, Cancelled}
	case "all":
		return []Status{InProgress, Blocked, Todo, Done, Cancelled}
	}
	return []Status{Status(s)}
}

// Listing asks for items.
type Listing struct {
	Status   Selection `json:"status" doc:"Default open"`
	Kind     Kind      `json:"kind"`
	ParentID string    `json:"parent_id"`
	Limit    *int      `json:"limit" doc:"Default 20"`
}

// Listed is the answer to a Listing.
type Listed struct {
	Count int    `json:"count"`
	More  int    `json:"more,omitempty"` // past the limit
	Items []Item `json:"items"`
}

const (
	defaultListed = 20
	maxListed     = 100_000
	// listedCommits keeps a list short. An item shown alone has all of its commits.
	listedCommits = 5
)

// List returns work in progress first, then by priority and age. Finished work comes newest first.
func (l *Ledger) List(c caller.Caller, q Listing) (Listed, error) {
	out := Listed{Items: []Item{}}
	limit := *cmp.Or(q.Limit, new(defaultListed))
	if limit < 1 || limit > maxListed {
		return out, fmt.Errorf("limit is %d: give 1 to %d", limit, maxListed)
	}
	where, args, err := l.conditions(c, &q)
	if err != nil {
		return out, err
	}
	for _, status := range q.Status.statuses() {
		inStatus, order, statusArgs := status.sql()
		where := where + inStatus
		args := slices.Concat(args, statusArgs)
		room := limit - len(out.Items)
		items, err := store.All(l.db, scanItem, selectItem+where+order+" LIMIT ?", append(slices.Clip(args), room)...)
		if err != nil {
			return out, fmt.Errorf("listing the tasks: %w", err)
		}
		if len(items) == room {
			total, err := store.Value[int](l.db, "SELECT count(*) FROM items "+where, args...)
			if err != nil {
				return out, fmt.Errorf("counting the tasks: %w", err)
			}
			out.More += total - room
		}
		out.Items = append(out.Items, items...)
	}
	out.Count = len(out.Items)
	return out, l.attach(l.db, c, out.Items, listedCommits)
}

// sql gives the condition and the order for listing one status. Done is spelt out, for its partial index.
// The others share a statement, which the plus sign keeps SQLite from compiling again for each.
func (s Status) sql() (condition, order string, args []any) {
	if s == Done {
		return " AND status = 'done'", " ORDER BY completed_at DESC", nil
	}
	return " AND status = +?", " ORDER BY urgency, created_at, items.rowid", []any{s}
}

// conditions fills in a listing's defaults, and returns its WHERE clause without the status.
func (l *Ledger) conditions(c caller.Caller, q *Listing) (where string, args []any, err error) {
	if err := choice.Pick("status", &q.Status, Open); err != nil {
		return "", nil, err
	}

	if err := choice.Pick("kind", &q.Kind, ""); err != nil {
		return "", nil, err
	}
	where = "WHERE " + store.Visible(c)
	switch q.Status {
	case Ready:
		where += " AND NOT " + isWaiting
		q.Kind = cmp.Or(q.Kind, Task)
	case Waiting:
		where += " AND " + isWaiting
	}
	if q.Kind != "" {
		where += " AND +kind = ?"
		args = append(args, q.Kind)
	}
	if q.ParentID != "" {
		parent, err := find(l.db, q.ParentID)
		if err != nil {
			return "", nil, err
		}
		where += " AND parent_id != '' AND parent_id = ?"
		args = append(args, parent.ID)
	}
	return where, args, nil
}

// attach fills in what other tables know of some items.
func (l *Ledger) attach(r store.Reader, c caller.Caller, items []Item, latestCommits int) error {
	if len(items) == 0 {
		return nil
	}
	byID := make(map[string]*Item, len(items))
	for i := range items {
		byID[items[i].ID] = &items[i]
	}
	ids := store.List(slices.Collect(maps.Keys(byID)))
	if err := l.attachCommits(r, c, ids, byID, latestCommits); err != nil {
		return err
	}
	if err := attachDependencies(r, ids, byID); err != nil {
		return fmt.Errorf("reading the dependencies: %w", err)
	}
	if err := l.attachStanding(r, byID); err != nil {
		return err
	}
	return attachProgress(r, c, ids, byID)
}

func attachProgress(r store.Reader, c caller.Caller, ids string, byID map[string]*Item) error {
	return store.Each(r, func(row store.Row) error {
		var id string
		var progress Progress
		if err := row.Scan(&id, &progress.Done, &progress.Total); err != nil {
			return err
		}
		byID[id].Progress = progress
		return nil
	}, `SELECT parent_id, count(*) FILTER (WHERE status = 'done'), count(*) FROM items
		WHERE parent_id != '' AND parent_id IN (SELECT value FROM json_each(?))
		AND +status != 'cancelled' AND `+store.Visible(c)+" GROUP BY parent_id", ids)
}

// load returns one item with all its commits, as c may see it.
func (l *Ledger) load(r store.Reader, c caller.Caller, name string) (Item, error) {
	item, err := find(r, name)
	if err != nil {
		return item, err
	}
	items := []Item{item}
	err = l.attach(r, c, items, maxListed)
	return items[0].shownTo(c), err
}

// ByID returns those of the given items that c may see.
func (l *Ledger) ByID(c caller.Caller, ids []string) (map[string]Item, error) {
	items, err := l.visible(c, ids)
	if err != nil {
		return nil, err
	}
	if err := l.attach(l.db, c, items, maxListed); err != nil {
		return nil, err
	}
	return keyedByID(items), nil
}

func (l *Ledger) visible(c caller.Caller, ids []string) ([]Item, error) {
	return store.All(l.db, scanItem, selectItem+"WHERE id IN (SELECT value FROM json_each(?)) AND "+store.Visible(c), store.List(ids))
}

func keyedByID(items []Item) map[string]Item {
	byID := make(map[string]Item, len(items))
	for _, item := range items {
		byID[item.ID] = item
	}
	return byID
}

// Counts is how many items a caller can and cannot see.
type Counts struct {
	Open        int `json:"open"`
	Private     int `json:"private,omitempty"` // hidden from this caller
	Quarantined int `json:"quarantined,omitempty"`
}

// Count counts the open items, and those that are hidden from c.
func (l *Ledger) Count(c caller.Caller) (counts Counts, err error) {
	err = store.Each(l.db, func(row store.Row) error { return row.Scan(&counts.Open, &counts.Private, &counts.Quarantined) },
		`SELECT (SELECT count(*) FROM items WHERE status IN ('todo', 'in_progress', 'blocked') AND `+store.Visible(c)+`),
			count(*) FILTER (WHERE private AND NOT ?1), count(*) FILTER (WHERE quarantined AND status != 'cancelled' AND (?1 OR NOT private))
			FROM items WHERE private OR quarantined`, c.IncludePrivate)
	return counts, err
}

// Quarantined lists the items that wait for a person.
func (l *Ledger) Quarantined(c caller.Caller) ([]Item, error) {
	items, err := store.All(l.db, scanItem, selectItem+`WHERE (private OR quarantined) AND quarantined
		AND status != 'cancelled' AND (NOT private OR ?) ORDER BY created_at`, c.IncludePrivate)
	if err != nil {
		return nil, fmt.Errorf("listing the quarantined tasks: %w", err)
	}
	for i, item := range items {
		items[i] = item.shownTo(c)
	}
	return items, nil
}

// DoneSince returns the latest n of the items that were finished since a time and still are, and how many there are.
func (l *Ledger) DoneSince(c caller.Caller, since store.Time, n int) (items []Item, total int, err error) {
	where := "WHERE status = 'done' AND completed_at >= ? AND " + store.Visible(c) + " AND " + l.notAbandoned()
	items, err = store.All(l.db, scanItem, selectItem+where+" ORDER BY completed_at DESC LIMIT ?", since, n)
	if err != nil {
		return nil, 0, err
	}
	total, err = store.Value[int](l.db, "SELECT count(*) FROM items "+where, since)
	if err != nil {
		return nil, 0, err
	}
	return items, total, l.attach(l.db, c, items, listedCommits)
}
