package team

import (
	"fmt"
	"slices"
	"strings"

	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	branches "mesh/engine/standing"
	"mesh/engine/task"
)

// The tables whose rows are shared.
const (
	memoriesTable     = "memories"
	itemsTable        = "items"
	relationsTable    = "relations"
	linksTable        = "links"
	dependenciesTable = "dependencies"
)

// table is what of one kind of entity is shared.
type table struct {
	name    string
	columns []column
	// privacy selects whether the row with the id ?1 is private, and whether it or what it belongs to is withheld in any way.
	privacy string
	// dependants selects the ids of the rows that are held back along with the row ?1.
	dependants string
	// goesWith selects the ids of the rows that must all have a person's yes, if they need one, for the row ?1 to be shared.
	goesWith string
	authored bool // it has an author and a time of creation, and can be private or in quarantine
}

func tables() map[string]table {
	byName := map[string]table{}
	for _, t := range []table{sharedMemories(), sharedItems(), sharedRelations(), sharedLinks(), sharedDependencies()} {
		byName[t.name] = t
	}
	return byName
}

func sharedMemories() table {
	var columns []column
	for _, described := range memory.SharedColumns() {
		c := memoryColumn(described)
		c.required = described.Required
		columns = append(columns, c)
	}
	return table{
		name:       memoriesTable,
		authored:   true,
		columns:    columns,
		privacy:    "SELECT private, private OR quarantined FROM memories WHERE id = ?1",
		dependants: "SELECT id FROM relations WHERE older = ?1 OR newer = ?1",
		goesWith:   "SELECT ?1 UNION ALL SELECT superseded_by FROM memories WHERE id = ?1",
	}
}

// memoryColumn gives the rules for a column that the memory package describes.
func memoryColumn(c memory.Column) column {
	switch c.Kind {
	case memory.TypeColumn:
		return enumColumn(c.Name, memory.Fact)
	case memory.IDColumn:
		return idColumn(c.Name)
	case memory.CodeColumn:
		return column{name: c.Name, zero: "", valid: c.Valid}
	case memory.FlagColumn:
		return flagColumn(c.Name)
	case memory.TimeColumn:
		return timeColumn(c.Name)
	case memory.NumberColumn:
		return column{name: c.Name, zero: c.Default, most: c.Max}
	case memory.CountColumn:
		return column{name: c.Name, zero: int64(c.Default), most: c.Max}
	}
	if c.MaxTags > 0 {
		return listColumn(c.Name, c.MaxTags)
	}
	return column{name: c.Name, zero: guard.Text{}, valid: c.Valid}
}

func sharedItems() table {
	return table{
		name:     itemsTable,
		authored: true,
		columns: []column{
			enumColumn("kind", task.Task),
			required(textColumn("title")),
			idColumn("parent_id"),
			textColumn("description"),
			listColumn("tags", guard.MaxTags),
			textColumn("note"),
			textColumn("summary"),
			textColumn("evidence"),
			wordColumn("status", "todo", "in_progress", "blocked", "done", "cancelled"),
			enumColumn("priority", task.Medium),
			{name: "completed_by", zero: "", valid: func(string) bool { return true }}, // it is checked as an author is
			timeColumn("started_at"),
			timeColumn("completed_at"),
			{name: "landing", zero: "", valid: branches.IsStanding},
			{name: "work", zero: "", valid: branches.IsWork},
		},
		privacy:    "SELECT private, private OR quarantined FROM items WHERE id = ?1",
		dependants: "SELECT id FROM links WHERE item = ?1 UNION SELECT id FROM dependencies WHERE item = ?1 AND NOT dropped",
		goesWith:   "?1",
	}
}

func sharedRelations() table {
	return table{
		name: relationsTable,
		columns: []column{
			wordColumn("kind", "conflict", "rewording"),
			required(idColumn("older")),
			required(idColumn("newer")),
			enumColumn[memory.Keep]("resolution", ""),
		},
		privacy: `SELECT FALSE, EXISTS (SELECT 1 FROM memories WHERE memories.id IN (older, newer) AND (private OR quarantined))
			FROM relations WHERE id = ?1`,
		goesWith: "SELECT older FROM relations WHERE id = ?1 UNION ALL SELECT newer FROM relations WHERE id = ?1",
	}
}

// privacyOfTask is the privacy of a row that belongs to a task.
const privacyOfTask = "SELECT FALSE, NOT EXISTS (SELECT 1 FROM items WHERE items.id = item AND NOT private AND NOT quarantined) FROM %s WHERE id = ?1"

func sharedLinks() table {
	return table{
		name: linksTable,
		columns: []column{
			required(idColumn("item")),
			required(column{name: "sha", zero: "", valid: git.IsHash}),
			required(column{name: "reason", zero: "", valid: isWord}),
		},
		privacy:  fmt.Sprintf(privacyOfTask, linksTable),
		goesWith: "SELECT item FROM links WHERE id = ?1",
	}
}

func sharedDependencies() table {
	return table{
		name:     dependenciesTable,
		columns:  []column{required(idColumn("item")), required(idColumn("needs")), flagColumn("dropped")},
		privacy:  fmt.Sprintf(privacyOfTask, dependenciesTable),
		goesWith: "SELECT item FROM dependencies WHERE id = ?1",
	}
}

// isWhole reports whether some events give every field that a row needs.
func (t table) isWhole(events history) bool {
	fields := events.fold()
	return !slices.ContainsFunc(t.columns, func(c column) bool { return c.required && !c.accepts(fields[c.name]) })
}

// rowState tells whether an entity has a row, and who may see that.
type rowState struct {
	present bool
	private bool
	hidden  bool // it is private or in quarantine, or belongs to a row that is
}

func (t table) state(r store.Reader, entity string) (rowState, error) {
	scan := func(row store.Row) (rowState, error) {
		state := rowState{present: true}
		err := row.Scan(&state.private, &state.hidden)
		return state, err
	}
	state, _, err := store.First(r, scan, t.privacy, entity)
	if err != nil {
		return rowState{}, fmt.Errorf("reading the privacy of %s: %w", entity, err)
	}
	return state, nil
}

// snapshot describes a row as it stands. A sparse one leaves out the fields that have their zero.
func (t table) snapshot(r store.Reader, entity string, sparse bool) (event, error) {
	e := event{Table: t.name, Entity: entity, Type: typeSnapshot, Author: "mesh", At: int64(store.Now()), Fields: fieldValues{}}
	values := make([]any, len(t.columns))
	texts := make([]string, len(t.columns))
	var names []string
	var targets []any
	for i, c := range t.columns {
		names = append(names, c.name)
		if c.isText() {
			targets = append(targets, store.Text(&texts[i]))
		} else {
			targets = append(targets, &values[i])
		}
	}
	if t.authored {
		names = append(names, "author", "created_at")
		targets = append(targets, &e.Author, &e.At)
	}
	query := "SELECT " + strings.Join(names, ", ") + " FROM " + t.name + " WHERE id = ?"
	if err := store.Each(r, func(row store.Row) error { return row.Scan(targets...) }, query, entity); err != nil {
		return event{}, fmt.Errorf("reading %s: %w", entity, err)
	}
	for i, c := range t.columns {
		value := values[i]
		isZero := value == c.zero
		switch {
		case c.isText():
			value = texts[i]
			isZero = texts[i] == ""
		case c.isFlag():
			isZero = value != int64(1)
			value = !isZero
		}
		if !sparse || !isZero {
			e.Fields.set(c.name, value)
		}
	}
	return e, nil
}
