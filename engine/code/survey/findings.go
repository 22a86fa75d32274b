package survey

import (
	"fmt"

	"mesh/engine/guard"
)

// Findings is the places of which a report says the same thing.
type Findings struct {
	About  string    `json:"about"`
	Total  int       `json:"total"`
	Places []Finding `json:"places,omitempty"`
}

// Finding is one place.
type Finding struct {
	At   string `json:"at"` // a file, or file:line
	Note string `json:"note,omitempty"`
}

func (f *Findings) add(at, note string) {
	f.Places = append(f.Places, Finding{At: at, Note: note})
	f.Total++
}

func placeOf[N int | int32](file string, line N) string { return fmt.Sprintf("%s:%d", file, line) }

// quoted makes some of the repository's text fit to show.
func quoted(text string) string {
	const longest = 200
	return guard.OneLine(guard.Quoted(text, longest))
}

// listing is a report of some groups, which share the budget evenly. It drops those that are empty.
func listing(start Map, groups []Findings) draft {
	groups = without(groups, func(g Findings) bool { return g.Total == 0 })
	total := totalOf(groups)
	return func(n int) Map {
		m := start
		shown := 0
		for i, group := range head(groups, n) {
			group.Places = head(group.Places, n-i)
			shown += len(group.Places)
			m.Findings = append(m.Findings, group)
		}
		if shown < total {
			m.LeftOut = []string{count(total-shown, "place")}
		}
		return m
	}
}

func totalOf(groups []Findings) (total int) {
	for _, group := range groups {
		total += group.Total
	}
	return total
}
