package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/health"
	"mesh/engine/memory"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show this project's memory, hooks, sidecar and problems",
		Args:  noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			status, err := health.ReadStatus(ctx, a.engine, a.caller, a.getenv)
			if err != nil {
				return err
			}
			return a.print(status, func() { a.printStatus(status) })
		}),
	}
}

func (a *app) printStatus(s health.Status) {
	rows := [][]string{
		{"Project", s.Project().Detail},
		{"Namespace", s.Namespace},
		{"Memories", describeMemoryCounts(s.Memories)},
		{"Open tasks", strconv.Itoa(s.Tasks.Open)},
		{"Search", s.Search().Detail},
	}
	if s.Marks != (memory.MarkCounts{}) {
		marks := fmt.Sprintf("%d stale, %d to check; `mesh patterns` lists them", s.Marks.Stale, s.Marks.NeedsCheck)
		rows = append(rows, []string{"Code changed", marks})
	}
	if s.Mail > 0 {
		rows = append(rows, []string{"Mail", fmt.Sprintf("%d for you; run `mesh message poll`", s.Mail)})
	}
	if s.Code != nil {
		rows = append(rows, []string{"Code", describeCensus(*s.Code)})
	}
	for _, link := range s.Links {
		rows = append(rows, []string{"Linked", link.Root})
	}

	faultyRows := map[int]bool{}
	for _, component := range s.Components() {
		faultyRows[len(rows)] = component.State == health.Faulty
		rows = append(rows, []string{component.Name, component.Detail})
	}
	a.table(a.stdout, rows, func(row, column int, cell string) style {
		if faultyRows[row] {
			return caution
		}
		return faintLabels(row, column, cell)
	})
}

func describeMemoryCounts(counts memory.Counts) string {
	parts := []string{strconv.Itoa(counts.Current)}
	if counts.Private > 0 {
		parts = append(parts, fmt.Sprintf("%d private", counts.Private))
	}
	if counts.Quarantined > 0 {
		parts = append(parts, fmt.Sprintf("%d in quarantine for `mesh review`", counts.Quarantined))
	}
	return strings.Join(parts, " + ")
}
