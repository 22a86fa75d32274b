package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// What is measured, as the table heads it.
const (
	toInitialize  = "spawn to initialize, ms"
	toFirstRecall = "spawn to first recall, ms"
	recallTime    = "recall, ms"
	learnTime     = "learn, ms"
	briefTime     = "brief as a process, ms"
	resident      = "resident memory, MB"
	onDisk        = "disk, MB"
)

// print gives medians, and for each peer the ratio to Mesh, which is the first participant.
func (t *trial) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	printRow := func(head string, cell func(*participant) string) {
		cells := []string{head}
		for _, p := range t.participants {
			cells = append(cells, cell(p))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	printRow(fmt.Sprintf("\n%d memories", len(t.stored)), func(p *participant) string { return p.name })
	for _, row := range []string{toInitialize, toFirstRecall, recallTime, learnTime, briefTime, resident, onDisk} {
		printRow(row, func(p *participant) string { return p.cell(row, t.participants[0]) })
	}
	printRow("replies with the query's source", func(p *participant) string {
		return fmt.Sprintf("%.0f%%", 100*ratio(p.found, p.asked))
	})
	return table.Flush()
}

func (p *participant) cell(row string, mesh *participant) string {
	if len(p.samples[row]) == 0 {
		return "none"
	}
	if p == mesh {
		return fmt.Sprintf("%.1f", p.median(row))
	}
	return fmt.Sprintf("%.1f (%.1fx)", p.median(row), p.median(row)/mesh.median(row))
}

func (p *participant) median(row string) float64 { return percentile(p.samples[row], 0.5) }
