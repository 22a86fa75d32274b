package archive

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"mesh/engine/task"
)

// layout is how a CSV file is arranged.
type layout struct {
	comma   rune
	line    int   // of the headings
	columns []int // for each of the file's, its place in row.columns, or -1
	known   int
}

// findHeader looks for the row that heads a column "content", below any title.
func findHeader(start []byte) (layout, bool) {
	const mostTitleRows = 20
	columns, number := new(row).columns(), 0
	for line := range bytes.Lines(start) {
		if number++; number > mostTitleRows {
			break
		}
		for _, comma := range ",;\t|" {
			l, found := layout{comma: comma, line: number}, false
			cells, _ := l.reader(bytes.NewReader(line)).Read() // one that is not CSV has no headings
			for _, cell := range cells {
				name := headingOf(cell)
				place := slices.IndexFunc(columns, func(c column) bool { return c.name == name })
				if l.columns, found = append(l.columns, place), found || name == "content"; place >= 0 {
					l.known++
				}
			}
			if found && (comma != '|' || line[0] != '|') { // not a Markdown table
				return l, true
			}
		}
	}
	return layout{}, false
}

func headingOf(cell string) string {
	name := strings.ReplaceAll(strings.Join(strings.Fields(strings.ToLower(cell)), "_"), "-", "_")
	return cmp.Or(map[string]string{"type": "memory_type", "source_agent": "author", "local_only": "private"}[name], name)
}

func (l layout) reader(in io.Reader) *csv.Reader {
	reader := csv.NewReader(in)
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = l.comma, -1, l.comma != '\t'
	return reader
}

func (b *Batch) readCSV(in *bufio.Reader, l layout) error {
	b.Source = "a CSV table"
	for range l.line {
		_, _ = in.ReadBytes('\n') // findHeader has seen these
	}
	reader, line := l.reader(in), l.line
	for {
		cells, err := reader.Read()
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			return atLine(l.line+malformed.StartLine, fmt.Errorf(`%w: put the cell in quotes, and double each " in it`, malformed.Err))
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return atLine(line+1, err)
		}
		line, _ = reader.FieldPos(0)
		if line += l.line; joined("", cells...) != "" {
			if err := b.addRow(l, cells); err != nil {
				return atLine(line, err)
			}
		}
	}
}

func (b *Batch) addRow(l layout, cells []string) error {
	if len(cells) < len(l.columns) || joined("", cells[len(l.columns):]...) != "" {
		return fmt.Errorf("the row has %d cells under %d headings: it is cut short, or a cell needs quotes", len(cells), len(l.columns))
	}
	var r row
	columns := r.columns()
	for i, place := range l.columns {
		if place >= 0 {
			if err := columns[place].set(cells[i]); err != nil {
				return err
			}
		}
	}
	if r.kind == "" || strings.EqualFold(r.kind, "memory") {
		m := r.memory
		m.ID, m.Content, m.Author, m.Tags, m.CreatedAt, m.Privacy = r.id, r.content, r.author, r.tags, r.createdAt, r.privacy
		return b.addMemory(m)
	}
	if kind := task.Kind(strings.ToLower(r.kind)); !slices.Contains(kind.Choices(), kind) {
		return fmt.Errorf("kind %.40q is not known: use memory, task or goal", r.kind)
	}
	t := r.task
	t.ID, t.Kind, t.Title, t.CreatedBy, t.Tags, t.CreatedAt, t.Privacy = r.id, task.Kind(r.kind), r.content, r.author, r.tags, r.createdAt, r.privacy
	return b.addTask(t)
}
