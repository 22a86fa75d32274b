package task

import (
	"fmt"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// BoardQuery asks for a part of each of some columns, and of the goals.
type BoardQuery struct {
	Goal    string // only the tasks under this item
	Text    string // only items with each of these words in their name, title, tags, description, note or summary; #word is a whole tag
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

// Board is the tasks by status, and the goals with the open ones first. A goal that is blocked or closed is in that column too.
type Board struct {
	Columns []Column
	Goals   Column
	Goal    Item            // the one that was asked for
	Parents map[string]Item // of the tasks, by id
	Counts  Counts
}

// Board returns the requested page of each column and of the goals.
func (l *Ledger) Board(c caller.Caller, q BoardQuery) (Board, error) {
	board := Board{Columns: slices.Clone(q.Columns), Goals: q.Goals}
	words := slices.Compact(slices.Sorted(strings.FieldsSeq(strings.ToLower(q.Text))))

	// A "+" before a column keeps SQLite from choosing that column's index.
	const isCard = "(+kind = 'task' OR +status NOT IN ('todo', 'in_progress'))"
	condition := isCard + " AND status = ?"
	var args []any
	var err error
	if q.Goal != "" {
		board.Goal, err = l.load(l.db, c, q.Goal)
		if err != nil {
			return board, err
		}
		condition = "parent_id != '' AND parent_id = ? AND " + isCard + " AND +status = ?"
		args = []any{board.Goal.ID}
	}

	var shown []Item
	for i := range board.Columns {
		column := &board.Columns[i]
		tasks := columnQuery{where: condition, args: append(args, column.Status), order: columnOrder(column.Status), words: words}
		if err := l.fillColumn(c, column, tasks); err != nil {
			return board, fmt.Errorf("listing the %s tasks: %w", column.Status, err)
		}
		shown = append(shown, column.Items...)
	}

	goals := columnQuery{where: "kind = 'goal' AND +status != 'cancelled'", order: "status = 'done', urgency, created_at", words: words}
	if err := l.fillColumn(c, &board.Goals, goals); err != nil {
		return board, fmt.Errorf("listing the goals: %w", err)
	}
	board.Parents, err = l.Parents(c, shown)
	if err != nil {
		return board, fmt.Errorf("reading the tasks' parents: %w", err)
	}
	board.Counts, err = l.Count(c)
	return board, err
}

// OpenGoals lists the most urgent of the goals that are still open.
func (l *Ledger) OpenGoals(c caller.Caller) ([]Item, error) {
	const most = 100
	where := "WHERE kind = 'goal' AND +status NOT IN ('done', 'cancelled') AND " + store.Visible(c)
	return store.All(l.db, scanItem, selectItem+where+" ORDER BY urgency, created_at LIMIT ?", most)
}

func columnOrder(status Status) string {
	switch status {
	case Done:
		return "completed_at DESC"
	case Cancelled:
		return "created_at DESC"
	default:
		return "urgency, created_at"
	}
}

// columnQuery selects the items of a column.
type columnQuery struct {
	where, order string // SQL, without the keywords
	args         []any
	words        []string // in lower case; an item must have all of them
}

// fillColumn reads a column's page. If the column has shrunk to less than From, that is its last page.
func (l *Ledger) fillColumn(c caller.Caller, column *Column, q columnQuery) (err error) {
	where := "WHERE " + q.where + " AND " + store.Visible(c)
	order := " ORDER BY " + q.order
	args := q.args

	var matches []int64
	if len(q.words) > 0 {
		matches, err = l.search(q.words, where+order, args)
		column.Total = len(matches)
	} else {
		column.Total, err = store.Value[int](l.db, "SELECT count(*) FROM items "+where, args...)
	}
	if err != nil {
		return err
	}
	if column.Total == 0 {
		column.From = 0
		return nil
	}

	lastPage := (column.Total - 1) / column.Size * column.Size
	column.From = min(column.From, lastPage)
	offset := column.From
	if len(q.words) > 0 {
		page := matches[offset:min(offset+column.Size, len(matches))]
		where = "WHERE items.rowid IN (SELECT value FROM json_each(?))"
		args = []any{store.List(page)}
		offset = 0
	}
	query := selectItem + "WHERE items.rowid IN (SELECT rowid FROM items " + where + order + " LIMIT ? OFFSET ?)" + order
	column.Items, err = store.All(l.db, scanItem, query, append(slices.Clip(args), column.Size, offset)...)
	if err != nil {
		return err
	}
	return l.attach(l.db, c, column.Items, maxListed)
}

// search returns the rowids of the items that have all the words.
// It matches in Go, since SQLite folds only ASCII and cannot read encrypted text.
func (l *Ledger) search(words []string, where string, args []any) (rows []int64, err error) {
	const columns = "kind || '-' || short, title, tags, description, note, summary"
	var rowID int64
	var texts [6]string
	var tags []string

	// SQLite can join the columns if they are not encrypted, which halves the time.
	selected := "concat_ws(' ', " + columns + ")"
	into := []any{&rowID, &texts[0]}
	if l.db.Key().Data != nil {
		selected = columns
		for i := 1; i < len(texts); i++ {
			into = append(into, store.Text(&texts[i]))
		}
	}

	textCount := len(into) - 1
	if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "#") }) {
		selected += ", tags"
		into = append(into, store.Lines(&tags))
	}

	err = store.Each(l.db, func(row store.Row) error {
		clear(texts[:])
		tags = nil
		if err := row.Scan(into...); err != nil {
			return err
		}
		text := strings.ToLower(strings.Join(texts[:textCount], " "))
		isMissing := func(word string) bool {
			isTag := word[0] == '#' && slices.Contains(tags, word[1:])
			return !isTag && !strings.Contains(text, word)
		}
		if !slices.ContainsFunc(words, isMissing) {
			rows = append(rows, rowID)
		}
		return nil
	}, "SELECT rowid, "+selected+" FROM items "+where, args...)
	return rows, err
}
