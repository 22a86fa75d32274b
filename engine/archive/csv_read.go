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
	comma    rune
	line     int // of the headings
	headings []string
	columns  []int // for each of the file's, its place in row.columns, or -1
	known    int   // how many of them Mesh reads
}

// findHeader looks for the row that heads a column "content", below any title.
func findHeader(start []byte) (layout, bool) {
	const mostTitleRows = 20
	number := 0
	size := 0
	for line := range bytes.Lines(start) {
		number++
		size += len(line)
		if number > mostTitleRows || size == sniffSize {
			break
		}
		for _, comma := range ",;\t|" {
			l := layout{comma: comma, line: number}
			isMarkdownTable := comma == '|' && line[0] == '|'
			if !isMarkdownTable && l.readHeadings(line) {
				return l, true
			}
		}
	}
	return layout{}, false
}

// readHeadings reports whether a line has the heading "content".
func (l *layout) readHeadings(line []byte) bool {
	l.headings, _ = l.reader(bytes.NewReader(line)).Read() // one that is not CSV has no headings
	columns := new(row).columns()
	hasContent := false
	for _, heading := range l.headings {
		name := headingOf(heading)
		hasContent = hasContent || name == "content"
		place := indexOfColumn(columns, name)
		if place >= 0 && slices.Contains(l.columns, place) {
			place = -1 // the second of two would replace the first
		}
		if place >= 0 {
			l.known++
		}
		l.columns = append(l.columns, place)
	}
	return hasContent
}

// headingOf is Mesh's name for the column that a cell heads.
func headingOf(cell string) string {
	name := strings.Join(strings.Fields(strings.ToLower(cell)), "_")
	name = strings.ReplaceAll(name, "-", "_")
	switch name {
	case "type":
		return "memory_type"
	case "source_agent":
		return "author"
	case "local_only":
		return "private"
	}
	return name
}

func (l layout) reader(in io.Reader) *csv.Reader {
	reader := csv.NewReader(in)
	reader.Comma = l.comma
	reader.FieldsPerRecord = -1 // readRow counts the cells, with a better message
	reader.TrimLeadingSpace = l.comma != '\t'
	return reader
}

func (b *Batch) readCSV(in *bufio.Reader, l layout) error {
	b.Source = "a CSV table"
	if err := b.skipHeader(in, l); err != nil {
		return atLine(l.line, err)
	}
	limiter := &recordLimiter{in: in, separator: string(l.comma)}
	reader := l.reader(limiter)
	line := l.line
	for {
		cells, err := reader.Read()
		if limiter.refusal != nil {
			return atLine(line+1, limiter.refusal)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			return atLine(l.line+malformed.StartLine, fmt.Errorf(`%w: put the cell in quotes, and double each " in it`, malformed.Err))
		}
		if err != nil {
			return atLine(line+1, err)
		}
		limiter.endRecord()
		belowHeadings, _ := reader.FieldPos(0)
		line = l.line + belowHeadings
		if joined("", cells...) == "" || slices.Equal(cells, l.headings) { // joined exports repeat their headings
			continue
		}
		if err := b.addRow(l, cells); err != nil {
			return atLine(line, err)
		}
	}
}

// skipHeader passes over the headings, and names any title above them.
func (b *Batch) skipHeader(in *bufio.Reader, l layout) error {
	for number := 1; number <= l.line; number++ {
		line, err := in.ReadString('\n') // findHeader has seen its end
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if number < l.line && len(wordsOf(line)) > 0 {
			b.omitted.add("rows above the headings", fmt.Sprint("line ", number))
		}
	}
	return nil
}

func (b *Batch) readRow(l layout, cells []string) (*row, error) {
	if len(cells) < len(l.columns) || joined("", cells[len(l.columns):]...) != "" {
		return nil, fmt.Errorf("the row has %d cells under %d headings: it is cut short, or a cell needs quotes", len(cells), len(l.columns))
	}
	r := new(row)
	columns := r.columns()
	for i, place := range l.columns {
		private, isPrivacy := readPrivacy(l.headings[i], cells[i])
		switch {
		case isPrivacy:
			r.privacy.LocalOnly = r.privacy.LocalOnly || private
		case place >= 0:
			if err := columns[place].set(cells[i]); err != nil {
				return nil, err
			}
		case strings.TrimSpace(cells[i]) != "":
			b.omitted.add("columns that Mesh does not read", cmp.Or(strings.TrimSpace(l.headings[i]), fmt.Sprint("number ", i+1)))
		}
	}
	return r, nil
}

// nameUnusedColumns notes the cells of a row that only the other kind of record has, such as a memory's status.
func (b *Batch) nameUnusedColumns(l layout, cells []string, kind string, unused []column) {
	for i, heading := range l.headings {
		if l.columns[i] >= 0 && strings.TrimSpace(cells[i]) != "" && indexOfColumn(unused, headingOf(heading)) >= 0 {
			b.omitted.add("columns that a "+kind+" does not have", heading)
		}
	}
}

func (b *Batch) addRow(l layout, cells []string) error {
	r, err := b.readRow(l, cells)
	if err != nil {
		return err
	}
	if r.kind == "" || strings.EqualFold(r.kind, "memory") {
		b.nameUnusedColumns(l, cells, "memory", r.taskColumns())
		return b.addMemory(r.asMemory())
	}
	if kind := task.Kind(strings.ToLower(r.kind)); !slices.Contains(kind.Choices(), kind) {
		return fmt.Errorf("kind %.40q is not known: use memory, task or goal", r.kind)
	}
	b.nameUnusedColumns(l, cells, "task", r.memoryColumns())
	return b.addTask(r.asTask())
}
