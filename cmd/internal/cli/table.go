package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"mesh/cmd/internal/words"
	"mesh/engine/guard"
)

// look styles a table's cells. A nil one leaves them plain.
type look func(row, column int, cell string) style

// labelled is the look of a table whose first column names the second.
func labelled(_, column int, _ string) style {
	if column == 0 {
		return faint
	}
	return plain
}

// stateIn is the look of a table that has states in one column.
func stateIn(states int) look {
	return func(_, column int, cell string) style {
		if column == states {
			return styleOfState(cell)
		}
		return plain
	}
}

// headed is the look of a table whose first row names the columns.
func headed(rest look) look {
	return func(row, column int, cell string) style {
		if row == 0 {
			return strong
		} else if rest == nil {
			return plain
		}
		return rest(row, column, cell)
	}
}

// table aligns rows of cells. Stored text cannot leave its cell, nor drive the terminal.
func (a *app) table(w io.Writer, rows [][]string, styleOf look) {
	var widths []int
	for r, row := range rows {
		for i, cell := range row {
			row[i] = guard.OneLine(cell)
		}
		for len(row) > 0 && row[len(row)-1] == "" {
			row = row[:len(row)-1]
		}
		rows[r] = row
		for i := range len(row) - 1 { // a row's last cell may run past its column
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], words.Width(row[i]))
		}
	}
	coloured := styleOf != nil && a.coloured(w)
	for r, row := range rows {
		cells := slices.Clone(row)
		for i, cell := range row {
			if coloured {
				cells[i] = styleOf(r, i, cell).on(cell, true)
			}
			if i < len(row)-1 {
				cells[i] += strings.Repeat(" ", widths[i]-words.Width(cell))
			}
		}
		fmt.Fprintln(w, strings.Join(cells, "  "))
	}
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

// partOf is the heading of a list that may have been cut short.
func partOf(heading string, shown, total int) string {
	if shown < total {
		return fmt.Sprintf("%s (%d of %d)", heading, shown, total)
	}
	return heading
}

func alone(text string) []string { return []string{text} }

// printFields aligns labels with their values, and leaves out those that have none.
func (a *app) printFields(fields [][]string) {
	a.table(a.stdout, slices.DeleteFunc(fields, func(field []string) bool { return field[1] == "" }), labelled)
}
