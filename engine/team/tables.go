package team

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"mesh/engine/choice"
	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// table is what of one kind of entity is shared.
type table struct {
	columns []column
	// hidden selects whether the row with the id ?1 is private, and whether it or what it belongs to is withheld in any way.
	hidden string
	// dependants selects the ids of the rows that were held back along with this one.
	dependants string
	authored   bool // it has an author and a time of creation, and can be quarantined
}

// column is a shared field. Its zero is also the value that it has until an event sets it.
type column struct {
	name     string
	zero     any
	required bool
	valid    func(string) bool // nil for free text and numbers
	most     float64
}

const maxTime = 1e14 // in the year 5138

func text(name string) column { return column{name: name, zero: guard.Text{}} }
func flag(name string) column { return column{name: name, zero: false} }
func when(name string) column { return column{name: name, zero: int64(0), most: maxTime} }
func id(name string) column   { return column{name: name, zero: "", valid: isRowID} }

// list is a text of at most so many lines, none longer than a tag.
func list(name string, most int) column {
	return column{name: name, zero: guard.Text{}, valid: func(text string) bool {
		lines := strings.Split(text, "\n")
		return len(lines) <= most && !slices.ContainsFunc(lines, func(line string) bool { return utf8.RuneCountInString(line) > guard.MaxTag })
	}}
}

func word(name, zero string, words ...string) column {
	return column{name: name, zero: zero, valid: func(w string) bool { return w == zero || slices.Contains(words, w) }}
}

func enum[T choice.Enum[T]](name string, zero T) column {
	return word(name, string(zero), strings.Split(choice.Join[T](), ", ")...)
}

func (c column) needed() column {
	c.required = true
	return c
}

func tables() map[string]table {
	const hiddenItem = "SELECT FALSE, private OR quarantined FROM items WHERE id = (SELECT item FROM %s WHERE id = ?1)"
	return map[string]table{
		"memories": {
			columns: []column{
				text("content").needed(), enum("type", memory.Fact), list("tags", guard.MaxTags), text("files"), list("branch", 1),
				{name: "secret_ref", zero: guard.Text{}, valid: memory.IsPointer},
				{name: "confidence", zero: 1.0, most: 1}, {name: "ttl_days", zero: 0.0, most: memory.MaxTTLDays}, flag("pinned"), id("superseded_by"),
				{name: "repeats", zero: int64(0), most: math.MaxInt32}, when("confirmed_at"),
			},
			hidden: "SELECT private, private OR quarantined FROM memories WHERE id = ?1", authored: true,
			dependants: "SELECT id FROM relations WHERE older = ?1 OR newer = ?1",
		},
		"items": {
			columns: []column{
				enum("kind", task.Task), text("title").needed(), id("parent_id"), text("description"), list("tags", guard.MaxTags), text("note"), text("summary"),
				text("evidence"), word("status", "todo", "in_progress", "blocked", "done", "cancelled"), enum("priority", task.Medium),
				{name: "completed_by", zero: "", valid: func(string) bool { return true }}, // it is admitted as an author is
				when("started_at"), when("completed_at"),
			},
			hidden: "SELECT private, private OR quarantined FROM items WHERE id = ?1", authored: true,
			dependants: "SELECT id FROM links WHERE item = ?1 UNION SELECT id FROM dependencies WHERE item = ?1 AND NOT dropped",
		},
		"relations": {
			columns: []column{word("kind", "conflict", "rewording"), id("older").needed(), id("newer").needed(), enum[memory.Keep]("resolution", "")},
			hidden:  "SELECT FALSE, max(private OR quarantined) FROM relations CROSS JOIN memories ON memories.id IN (older, newer) WHERE relations.id = ?1 GROUP BY 1",
		},
		"links": {
			columns: []column{id("item").needed(), {name: "sha", zero: "", valid: git.IsHash, required: true}, {name: "reason", zero: "", valid: isWord, required: true}},
			hidden:  fmt.Sprintf(hiddenItem, "links"),
		},
		"dependencies": {
			columns: []column{id("item").needed(), id("needs").needed(), flag("dropped")},
			hidden:  fmt.Sprintf(hiddenItem, "dependencies"),
		},
	}
}

// value is what to store for a field. One that is missing or makes no sense gets the zero.
func (c column) value(raw json.RawMessage) (value any, given bool) {
	var decoded any
	if json.Unmarshal(raw, &decoded) != nil {
		return c.zero, false
	}
	switch v := decoded.(type) {
	case string:
		if c.isText() && v != "" && (c.valid == nil || c.valid(v)) {
			return store.Derived(v), true // the guard saw it on its way into the log
		}
		if !c.isText() && c.valid != nil && c.valid(v) {
			return v, true
		}
	case bool:
		if _, isFlag := c.zero.(bool); isFlag {
			return v, true
		}
	case float64:
		if _, whole := c.zero.(int64); whole && v >= 0 && v <= c.most {
			return int64(v), true
		} else if c.most > 0 && v >= 0 && v <= c.most {
			return v, true
		}
	}
	return c.zero, false
}

// accepts reports whether a field holds a value for the column, or empties one that may be empty.
func (c column) accepts(raw json.RawMessage) bool {
	_, given := c.value(raw)
	return given || !c.required && string(raw) == `""` && (c.isText() || c.zero == "")
}

func (t table) makeARow(fields fieldValues) bool {
	return !slices.ContainsFunc(t.columns, func(c column) bool { return c.required && !c.accepts(fields[c.name]) })
}

func (c column) isText() bool {
	_, isText := c.zero.(guard.Text)
	return isText
}

// look tells whether an entity has a row, and whether that is private or withheld in any way.
func (t table) look(r store.Reader, entity string) (present, private, hidden bool, err error) {
	err = store.Each(r, func(row store.Row) error { present = true; return row.Scan(&private, &hidden) }, t.hidden, entity)
	return present, private, hidden, err
}

// read takes a snapshot of a row. A sparse one leaves out what has its zero.
func (t table) read(r store.Reader, name, entity string, sparse bool) (e event, err error) {
	e = event{Table: name, Entity: entity, Type: snapshot, Author: "mesh", At: int64(store.Now()), Fields: fieldValues{}}
	var names []string
	values, texts, targets := make([]any, len(t.columns)), make([]string, len(t.columns)), make([]any, len(t.columns))
	for i, c := range t.columns {
		if names, targets[i] = append(names, c.name), &values[i]; c.isText() {
			targets[i] = store.Text(&texts[i])
		}
	}
	if t.authored {
		names, targets = append(names, "author", "created_at"), append(targets, &e.Author, &e.At)
	}
	err = store.Each(r, func(row store.Row) error { return row.Scan(targets...) }, "SELECT "+strings.Join(names, ", ")+" FROM "+name+" WHERE id = ?", entity)
	for i, c := range t.columns {
		value, zero := values[i], c.zero
		if c.isText() {
			value, zero = texts[i], ""
		} else if _, isFlag := zero.(bool); isFlag {
			value = value == int64(1)
		}
		if !sparse || value != zero {
			e.Fields.set(c.name, value)
		}
	}
	return e, err
}
