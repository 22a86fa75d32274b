package survey

import (
	"slices"
	"sort"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"mesh/engine/code/fit"
)

// draft is a report that can be cut to any length: the larger n, the more whole items it shows.
type draft func(n int) Map

// fit finds the longest version within a budget. If even the shortest is too long, it drops lines from the end of the summary.
func (d draft) fit(tokens int, envelope any) Map {
	tooLong := func(m Map) bool { return fit.Tokens([]any{m, envelope}) > tokens }

	// Each step of n adds at least a token, so n is below the budget.
	firstTooLong := sort.Search(tokens, func(n int) bool { return tooLong(d(n)) })
	m := d(max(0, firstTooLong-1))
	for len(m.Summary) > 0 && tooLong(m) {
		m.Summary = m.Summary[:len(m.Summary)-1]
	}
	return m
}

// withWarnings adds some lines to the summary.
func (d draft) withWarnings(lines []string) draft {
	return func(n int) Map {
		m := d(n)
		m.Summary = slices.Concat(m.Summary, lines)
		return m
	}
}

// justSummary is a report of one line.
func justSummary(line string) draft {
	return func(int) Map { return Map{Summary: []string{line}} }
}

// truncate gives the first n items, and notes in the map how many that leaves out.
func truncate[T any](m *Map, items []T, n int, noun string) []T {
	if len(items) > n {
		m.LeftOut = append(m.LeftOut, count(len(items)-n, noun))
	}
	return head(items, n)
}

func head[T any](items []T, n int) []T { return items[:min(len(items), n)] }

// count writes a number with its noun, as in "1,200 lines".
func count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}
