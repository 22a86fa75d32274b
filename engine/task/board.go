package task

import (
	"cmp"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// BoardQuery asks for a part of each of some columns, and of the goals.
type BoardQuery struct {
	Goal    string // only the tasks under this item
	Text    string // only items with each of these words in their name, title, tags, description, note or summary
	Columns []Column
	Goals   Column
}

// Column is a part of a list of items. A query gives its Status, From and Size.
type Column struct {
	Status     Status
	From, Size int
	Total      int
	Items      []Item
}

// Board is the tasks by status, and the goals with the open ones first.
type Board struct {
	Columns []Column
	Goals   Column
	Goal    Item            // the one that was asked for
	Parents map[string]Item // of the tasks, by id
	Counts  Counts
}

// Board answers a BoardQuery.
func (l *Ledger) Board(c caller.Caller, q BoardQuery) (b Board, err error) {
	b.Columns, b.Goals = slices.Clone(q.Columns), q.Goals
	tasks, args := "+kind = 'task' AND status = ?", []any(nil)
	if q.Goal != "" {
		if b.Goal, err = l.load(l.db, c, q.Goal); err != nil {
			return b, err
		}
		tasks, args = "parent_id != '' AND parent_id = ? AND +kind = 'task' AND +status = ?", []any{b.Goal.ID}
	}
	words := slices.Compact(slices.Sorted(strings.FieldsSeq(strings.ToLower(q.Text))))
	var shown []Item
	for i := range b.Columns {
		column, order := &b.Columns[i], "urgency, created_at"
		switch column.Status {
		case Done:
			order = "completed_at DESC"
		case Cancelled:
			order = "created_at DESC"
		default:
		}
		if err := l.fill(c, column, words, tasks, order, append(args, column.Status)...); err != nil {
			return b, err
		}
		shown = append(shown, column.Items...)
	}
	var errs [3]error
	errs[0] = l.fill(c, &b.Goals, words, "kind = 'goal' AND +status != 'cancelled'", "status = 'done', urgency, created_at")
	b.Parents, errs[1] = l.Parents(c, shown)
	b.Counts, errs[2] = l.Count(c)
	return b, cmp.Or(errs[:]...)
}

// fill goes back to a column's last part if it has shrunk to less than From.
func (l *Ledger) fill(c caller.Caller, column *Column, words []string, condition, order string, args ...any) (err error) {
	where := "WHERE " + condition + " AND " + store.Visible(c)
	var matches []int64
	if len(words) > 0 {
		matches, err = l.search(words, where+" ORDER BY "+order, args)
		column.Total = len(matches)
	} else {
		column.Total, err = store.Value[int](l.db, "SELECT count(*) FROM items "+where, args...)
	}
	if err != nil || column.Total == 0 {
		column.From = 0
		return err
	}
	column.From = min(column.From, (column.Total-1)/column.Size*column.Size)
	skip := column.From
	if len(words) > 0 {
		where, args, skip = "WHERE items.rowid IN (SELECT value FROM json_each(?))", []any{store.List(matches[skip:min(skip+column.Size, len(matches))])}, 0
	}
	if column.Items, err = store.All(l.db, scanItem, selectItem+"WHERE items.rowid IN (SELECT rowid FROM items "+where+" ORDER BY "+order+" LIMIT ? OFFSET ?) ORDER BY "+order,
		append(slices.Clip(args), column.Size, skip)...); err != nil {
		return err
	}
	return l.attach(l.db, c, column.Items, maxListed)
}

// search matches in Go, since SQLite folds only ASCII and cannot read encrypted text. Plain text it can join, which halves the time.
func (l *Ledger) search(words []string, where string, args []any) (rows []int64, err error) {
	const columns = "kind || '-' || short, title, tags, description, note, summary"
	var id int64
	var text [6]string
	selected, into := "concat_ws(' ', "+columns+")", []any{&id, &text[0]}
	if l.db.Key().Data != nil {
		selected = columns
		for i := range text[1:] {
			into = append(into, store.Text(&text[1+i]))
		}
	}
	err = store.Each(l.db, func(row store.Row) error {
		clear(text[:])
		err := row.Scan(into...)
		all := strings.ToLower(strings.Join(text[:len(into)-1], " "))
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) }) {
			rows = append(rows, id)
		}
		return err
	}, "SELECT rowid, "+selected+" FROM items "+where, args...)
	return rows, err
}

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

// Relations finds an item's parent, and its dependencies both ways with the open ones first. Those that c may not read are only named.
func (l *Ledger) Relations(c caller.Caller, item Item) (Relations, error) {
	var errs []error
	list := func(ids string) []Item {
		items, err := store.All(l.db, scanItem, selectItem+"WHERE id IN ("+ids+") ORDER BY status IN ('done', 'cancelled'), kind, short", item.ID)
		for i := range items {
			items[i] = items[i].shownTo(c)
		}
		errs = append(errs, err)
		return items
	}
	kin := Relations{Needs: list("SELECT needs FROM dependencies WHERE item = ? AND NOT dropped"), NeededBy: list("SELECT item FROM dependencies WHERE needs = ? AND NOT dropped")}
	if parent := list("SELECT parent_id FROM items WHERE id = ?"); len(parent) > 0 {
		kin.Parent = parent[0]
	}
	return kin, cmp.Or(errs...)
}
