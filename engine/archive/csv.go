package archive

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// row is a line of Mesh's CSV, which has one table for memories and tasks.
type row struct {
	id, kind, content, author string
	tags                      []string
	createdAt                 store.Time
	privacy                   store.Privacy
	memory                    memory.Record
	task                      task.Record
}

type column struct {
	name  string
	field any // a pointer into a row
}

// columns ends with one that is never blank, so that a file cut short within a row shows it.
func (r *row) columns() []column {
	m, t := &r.memory, &r.task
	return []column{
		{"id", &r.id}, {"kind", &r.kind}, {"content", &r.content}, {"tags", &r.tags},
		{"memory_type", (*string)(&m.Type)}, {"confidence", &m.Confidence}, {"pinned", &m.Pinned}, {"files", &m.Files}, {"branch", &m.Branch},
		{"secret_ref", &m.SecretRef}, {"ttl_days", &m.TTLDays}, {"confirmed_at", &m.ConfirmedAt}, {"superseded_by", &m.SupersededBy},
		{"short_id", &t.ShortID}, {"status", (*string)(&t.Status)}, {"priority", (*string)(&t.Priority)}, {"parent_id", &t.ParentID},
		{"depends_on", &t.DependsOn}, {"description", &t.Description}, {"note", &t.Note}, {"summary", &t.Summary}, {"evidence", &t.Evidence},
		{"started_at", &t.StartedAt}, {"completed_at", &t.CompletedAt}, {"completed_by", &t.CompletedBy},
		{"private", &r.privacy.LocalOnly}, {"author", &r.author}, {"created_at", &r.createdAt},
	}
}

// runnable is what a spreadsheet would run as a formula, or hide, at the start of a cell.
const runnable = "=+-@'＝＋－＠"

// startsCell reports whether a cell may start at a place in a field: a spreadsheet that expects another separator splits there.
func startsCell(text string, at int) bool {
	return at == 0 || strings.IndexByte(";\t\r\n", text[at-1]) >= 0
}

func defuse(text string) string {
	var out strings.Builder
	for at, r := range text {
		if startsCell(text, at) && strings.ContainsRune(runnable, r) {
			out.WriteByte('\'')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func undefuse(text string) string {
	var out strings.Builder
	for at, r := range text {
		if r != '\'' || !startsCell(text, at) || strings.IndexAny(text[at+1:min(at+4, len(text))], runnable) != 0 {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (c column) cell() (text string) {
	switch field := c.field.(type) {
	case *string:
		text = *field
	case *[]string:
		if text = strings.Join(*field, ", "); strings.HasPrefix(text, "[") || strings.Count(text, ",") >= max(len(*field), 1) {
			encoded, _ := json.Marshal(*field) // strings always marshal
			text = string(encoded)
		}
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
		if encoded, _ := field.MarshalText(); *field != 0 {
			text = string(encoded)
		}
	}
	return defuse(strings.TrimSpace(text))
}

func (c column) set(cell string) (err error) {
	if cell = undefuse(strings.TrimSpace(cell)); cell == "" {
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

// parseNumber takes a decimal comma, unless it might mark thousands.
func parseNumber(text string) (float64, error) {
	spelled := text
	if whole, rest, found := strings.Cut(text, ","); found && (whole == "0" || len(rest) != 3) {
		spelled = whole + "." + rest
	}
	number, err := strconv.ParseFloat(spelled, 64)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a plain number: write it like 0.8 or 1200", text)
	}
	return number, nil
}

func writeCSV(w *bufio.Writer, x *export) error {
	_, _ = w.WriteString("\uFEFF") // without it Excel does not read UTF-8; Flush reports any failure
	out := csv.NewWriter(w)
	put := func(r row, text func(column) string) error {
		var cells []string
		for _, c := range r.columns() {
			cells = append(cells, text(c))
		}
		return out.Write(cells)
	}
	memories := func(m memory.Record) error {
		return put(row{id: m.ID, kind: "memory", content: m.Content, author: m.Author, tags: m.Tags, createdAt: m.CreatedAt, memory: m}, column.cell)
	}
	err := cmp.Or(put(row{}, func(c column) string { return c.name }), x.memories(false, memories), x.memories(true, memories),
		x.tasks(func(t task.Record) error {
			t = wholeTask(t)
			return put(row{id: t.ID, kind: string(t.Kind), content: t.Title, author: t.CreatedBy, tags: t.Tags, createdAt: t.CreatedAt, task: t}, column.cell)
		}))
	out.Flush()
	return cmp.Or(err, out.Error())
}
