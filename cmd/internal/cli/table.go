package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"mesh/cmd/internal/words"
	"mesh/engine/guard"
)

// cellStyler styles a table's cells. A nil one leaves them plain.
type cellStyler func(row, column int, cell string) style

// faintLabels styles a table whose first column names the second.
func faintLabels(_, column int, _ string) style {
	if column == 0 {
		return faint
	}
	return plain
}

// colourStates styles a table that has states in one column.
func colourStates(states int) cellStyler {
	return func(_, column int, cell string) style {
		if column == states {
			return styleOfState(cell)
		}
		return plain
	}
}

// withHeader styles a table whose first row names the columns. The other rows are styled by rest, which may be nil.
func withHeader(rest cellStyler) cellStyler {
	return func(row, column int, cell string) style {
		if row == 0 {
			return strong
		}
		if rest == nil {
			return plain
		}
		return rest(row, column, cell)
	}
}

// table prints rows with their columns aligned.
func (a *app) table(w io.Writer, rows [][]string, styleOf cellStyler) {
	rows = rowsOf(rows, cleanRow)
	widths := columnWidths(rows)
	coloured := styleOf != nil && a.coloured(w)
	for r, row := range rows {
		cells := slices.Clone(row)
		for i, cell := range row {
			if coloured {
				cells[i] = styleOf(r, i, cell).apply(cell, true)
			}
			if i < len(row)-1 {
				cells[i] += strings.Repeat(" ", widths[i]-words.Width(cell))
			}
		}
		fmt.Fprintln(w, strings.Join(cells, "  "))
	}
}

// cleanRow drops empty cells at the end, and the control characters by which stored text could drive the terminal.
func cleanRow(row []string) []string {
	for i, cell := range row {
		row[i] = guard.OneLine(cell)
	}
	for len(row) > 0 && row[len(row)-1] == "" {
		row = row[:len(row)-1]
	}
	return row
}

// columnWidths does not count the last cell of a row, which may run past its column.
func columnWidths(rows [][]string) []int {
	var widths []int
	for _, row := range rows {
		for i := range len(row) - 1 {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], words.Width(row[i]))
		}
	}
	return widths
}

func rowsOf[T any](items []T, cells func(T) []string) [][]string {
	rows := make([][]string, len(items))
	for i, item := range items {
		rows[i] = cells(item)
	}
	return rows
}

func (a *app) printHeading(title string) { a.printf("\n%s\n", a.paint(strong, title)) }

func (a *app) printSection(title string, rows [][]string) {
	if len(rows) > 0 {
		a.printHeading(title)
		a.table(a.stdout, rows, nil)
	}
}

// countedHeading is the heading of a list that may have been cut short.
func countedHeading(heading string, shown, total int) string {
	if shown < total {
		return fmt.Sprintf("%s (%d of %d)", heading, shown, total)
	}
	return heading
}

func oneCell(text string) []string { return []string{text} }

// printFields aligns labels with their values, and leaves out those that have none.
func (a *app) printFields(fields [][]string) {
	a.table(a.stdout, slices.DeleteFunc(fields, func(field []string) bool { return field[1] == "" }), faintLabels)
}
