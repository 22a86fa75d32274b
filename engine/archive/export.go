package archive

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"mesh/engine/choice"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// Format is a kind of file that Mesh exports.
type Format string

const (
	JSON     Format = "json"
	Markdown Format = "markdown"
	CSV      Format = "csv"
)

// Choices lists the formats.
func (Format) Choices() []Format { return []Format{JSON, Markdown, CSV} }

// FormatFor is the format that was asked for, or else the one that a file's name suggests.
func FormatFor(path string, asked Format) (Format, error) {
	suggested := JSON
	switch strings.ToLower(filepath.Ext(strings.TrimSuffix(path, ".age"))) {
	case ".md", ".markdown":
		suggested = Markdown
	case ".csv":
		suggested = CSV
	}
	err := choice.Pick("format", &asked, suggested)
	return asked, err
}

// Exported counts what an export holds, and what it left out.
type Exported struct {
	Memories    int `json:"memories"`
	Tasks       int `json:"tasks"`
	Private     int `json:"left_out_private"`
	Quarantined int `json:"left_out_quarantined"`
}

// export counts the records as a format takes them.
type export struct {
	Target
	out Exported
}

// memories visits the memories that still hold.
func (x *export) memories(visit func(memory.Record) error) error {
	return x.Memories.Export(false, counting(&x.out.Memories, visit))
}

func (x *export) supersededMemories(visit func(memory.Record) error) error {
	return x.Memories.Export(true, counting(&x.out.Memories, visit))
}

func (x *export) tasks(visit func(task.Record) error) error {
	return x.Tasks.Export(counting(&x.out.Tasks, visit))
}

func counting[T any](count *int, visit func(T) error) func(T) error {
	return func(record T) error {
		*count++
		return visit(record)
	}
}

func (x *export) countLeftOut() error {
	scan := func(row store.Row) error { return row.Scan(&x.out.Private, &x.out.Quarantined) }
	return store.Each(x.DB, scan, `SELECT count(*) FILTER (WHERE private), count(*) FILTER (WHERE quarantined AND NOT private)
		FROM (SELECT private, quarantined FROM memories UNION ALL SELECT private, quarantined FROM items)`)
}

// Export writes all that may leave this machine, a few rows at a time.
func (t Target) Export(to io.Writer, format Format) (Exported, error) {
	x := &export{Target: t}
	if err := x.countLeftOut(); err != nil {
		return Exported{}, fmt.Errorf("counting what is left out: %w", err)
	}

	write := writeJSON
	switch format {
	case Markdown:
		write = writeMarkdown
	case CSV:
		write = writeCSV
	}
	w := bufio.NewWriter(to)
	if err := write(w, x); err != nil {
		return x.out, err
	}
	return x.out, w.Flush()
}
