package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
)

// truthScore counts verdicts against labels.
type truthScore struct {
	falseFacts, falseFlagged, falseStale int
	trueFacts, trueFlagged, trueStale    int
	notRecalled                          int
}

func scoreOutcomes(outcomes []outcome) truthScore {
	var s truthScore
	for _, o := range outcomes {
		facts := &s.falseFacts
		flagged := &s.falseFlagged
		stale := &s.falseStale
		if o.Holds {
			facts = &s.trueFacts
			flagged = &s.trueFlagged
			stale = &s.trueStale
		}
		*facts++
		if o.flagged() {
			*flagged++
		}
		if o.Stale {
			*stale++
		}
		if !o.recalled() {
			s.notRecalled++
		}
	}
	return s
}

// kinds names the rows of the table that a fact counts in.
func (f labelledFact) kinds() []string {
	kinds := []string{"with files"}
	if len(f.Files) == 0 {
		kinds = []string{"without files"}
	}
	if f.Kind != "" {
		kinds = append(kinds, f.Kind)
	}
	return kinds
}

func printScores(out io.Writer, outcomes []outcome) error {
	byKind := map[string][]outcome{"all": outcomes}
	for _, o := range outcomes {
		for _, kind := range o.kinds() {
			byKind[kind] = append(byKind[kind], o)
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "kind\tfalse flagged\tfalse called stale\ttrue called stale\ttrue flagged\tnot recalled")
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		s := scoreOutcomes(byKind[kind])
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%d\n", kind,
			outOf(s.falseFlagged, s.falseFacts), outOf(s.falseStale, s.falseFacts),
			outOf(s.trueStale, s.trueFacts), outOf(s.trueFlagged, s.trueFacts), s.notRecalled)
	}
	return table.Flush()
}

func outOf(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%d/%d (%.0f%%)", part, whole, 100*float64(part)/float64(whole))
}

// mistake names what Mesh got wrong about a fact, if anything.
func (o outcome) mistake() string {
	switch {
	case !o.recalled():
		return "not recalled"
	case !o.Holds && !o.flagged():
		return "missed"
	case o.Holds && o.Stale:
		return "true, called stale"
	case o.Holds && o.flagged():
		return "true, needs check"
	}
	return ""
}

func printMistakes(out io.Writer, outcomes []outcome) {
	sorted := slices.SortedStableFunc(slices.Values(outcomes), func(a, b outcome) int {
		return strings.Compare(a.mistake(), b.mistake())
	})
	for _, o := range sorted {
		if o.mistake() == "" {
			continue
		}
		fmt.Fprintf(out, "\n%s: %s\n", o.mistake(), o.Text)
		if len(o.Files) > 0 {
			fmt.Fprintf(out, "  files: %s\n", strings.Join(o.Files, ", "))
		}
		fmt.Fprintf(out, "  label: %s\n", o.Reason)
		if o.flagged() {
			fmt.Fprintf(out, "  mesh:  %s\n", strings.TrimSpace(o.StaleReason+" "+string(o.NeedsCheck)))
		}
	}
}
