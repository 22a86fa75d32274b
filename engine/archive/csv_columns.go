package archive

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// row is a line of Mesh's CSV, which has one table for memories and tasks.
type row struct {
	id        string
	kind      string
	content   string
	author    string
	editedBy  string
	tags      []string
	createdAt store.Time
	privacy   store.Privacy

	// These hold the columns that only one kind has.
	memory memory.Record
	task   task.Record
}

func memoryRow(m memory.Record) row {
	return row{
		id: m.ID, kind: "memory", content: m.Content, tags: m.Tags,
		author: m.Author, editedBy: m.EditedBy, createdAt: m.CreatedAt, memory: m,
	}
}

func taskRow(t task.Record) row {
	return row{
		id: t.ID, kind: string(t.Kind), content: t.Title, tags: t.Tags,
		author: t.CreatedBy, editedBy: t.EditedBy, createdAt: t.CreatedAt, task: t,
	}
}

func (r *row) asMemory() memory.Record {
	m := r.memory
	m.ID = r.id
	m.Content = r.content
	m.Author = r.author
	m.EditedBy = r.editedBy
	m.Tags = r.tags
	m.CreatedAt = r.createdAt
	m.Privacy = r.privacy
	return m
}

func (r *row) asTask() task.Record {
	t := r.task
	t.ID = r.id
	t.Kind = task.Kind(r.kind)
	t.Title = r.content
	t.CreatedBy = r.author
	t.EditedBy = r.editedBy
	t.Tags = r.tags
	t.CreatedAt = r.createdAt
	t.Privacy = r.privacy
	return t
}

type column struct {
	name  string
	field any // a pointer into a row
}

// columns lists the table's columns in order. The last is never blank, so that a file cut short within a row shows it.
func (r *row) columns() []column {
	first := []column{{"id", &r.id}, {"kind", &r.kind}, {"content", &r.content}, {"tags", &r.tags}}
	last := []column{{"private", &r.privacy.LocalOnly}, {"author", &r.author}, {"created_at", &r.createdAt}}
	agents := []column{{"edited_by", &r.editedBy}, {"pinned_by", &r.memory.PinnedBy}}
	return slices.Concat(first, r.memoryColumns(), r.taskColumns(), agents, last)
}

func (r *row) memoryColumns() []column {
	m := &r.memory
	return []column{
		{"memory_type", (*string)(&m.Type)},
		{"confidence", &m.Confidence},
		{"pinned", &m.Pinned},
		{"files", &m.Files},
		{"branch", &m.Branch},
		{"secret_ref", &m.SecretRef},
		{"ttl_days", &m.TTLDays},
		{"confirmed_at", &m.ConfirmedAt},
		{"superseded_by", &m.SupersededBy},
	}
}

func (r *row) taskColumns() []column {
	t := &r.task
	return []column{
		{"short_id", &t.ShortID},
		{"status", (*string)(&t.Status)},
		{"priority", (*string)(&t.Priority)},
		{"parent_id", &t.ParentID},
		{"depends_on", &t.DependsOn},
		{"description", &t.Description},
		{"note", &t.Note},
		{"summary", &t.Summary},
		{"evidence", &t.Evidence},
		{"started_at", &t.StartedAt},
		{"completed_at", &t.CompletedAt},
		{"completed_by", &t.CompletedBy},
	}
}

// indexOfColumn is -1 if no column has the name.
func indexOfColumn(columns []column, name string) int {
	return slices.IndexFunc(columns, func(c column) bool { return c.name == name })
}

// cell writes the column's value. A zero value is blank.
func (c column) cell() string {
	var text string
	switch field := c.field.(type) {
	case *string:
		text = *field
	case *[]string:
		text = formatList(*field)
	case *bool:
		if *field {
			text = "true"
		}
	case *float64:
		if *field != 0 {
			text = strconv.FormatFloat(*field, 'f', -1, 64)
		}
	case **float64:
		if *field != nil {
			text = strconv.FormatFloat(**field, 'f', -1, 64)
		}
	case *store.Time:
		if *field != 0 {
			encoded, _ := field.MarshalText() // never fails
			text = string(encoded)
		}
	}
	return escapeFormulas(strings.TrimSpace(text))
}

// formatList puts commas between items, or writes JSON if parseList would misread that.
func formatList(items []string) string {
	text := strings.Join(items, ", ")
	hasComma := slices.ContainsFunc(items, func(item string) bool { return strings.Contains(item, ",") })
	if !hasComma && !strings.HasPrefix(text, "[") {
		return text
	}
	encoded, _ := json.Marshal(items) // strings always marshal
	return string(encoded)
}

// set is the reverse of cell.
func (c column) set(cell string) (err error) {
	cell = unescapeFormulas(strings.TrimSpace(cell))
	if cell == "" {
		return nil
	}
	switch field := c.field.(type) {
	case *string:
		*field = cell
	case *[]string:
		*field = parseList(cell)
	case *bool:
		*field, err = parseFlag(cell)
	case *float64:
		*field, err = parseNumber(cell)
	case **float64:
		*field = new(float64)
		**field, err = parseNumber(cell)
	case *store.Time:
		*field, err = parseTime(cell)
	}
	return within(c.name, err)
}
