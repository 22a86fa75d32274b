package archive

import (
	"bufio"
	"encoding/csv"

	"mesh/engine/memory"
	"mesh/engine/task"
)

// byteOrderMark makes Excel read a file as UTF-8.
const byteOrderMark = "\uFEFF"

func writeCSV(w *bufio.Writer, x *export) error {
	if _, err := w.WriteString(byteOrderMark); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	if err := out.Write(csvHeadings()); err != nil {
		return err
	}

	writeMemory := func(m memory.Record) error { return out.Write(cellsOf(memoryRow(m))) }
	if err := x.memories(writeMemory); err != nil {
		return err
	}
	if err := x.supersededMemories(writeMemory); err != nil {
		return err
	}
	writeTask := func(t task.Record) error { return out.Write(cellsOf(taskRow(wholeTask(t)))) }
	if err := x.tasks(writeTask); err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

func csvHeadings() []string {
	var headings []string
	for _, c := range new(row).columns() {
		headings = append(headings, c.name)
	}
	return headings
}

func cellsOf(r row) []string {
	var cells []string
	for _, c := range r.columns() {
		cells = append(cells, c.cell())
	}
	return cells
}
