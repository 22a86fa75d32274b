package archive

import (
	"slices"

	"mesh/engine/guard"
)

// Omission is one kind of thing that a file held and an import did not take.
type Omission struct {
	What  string   `json:"what"`
	Names []string `json:"names"`
	More  int      `json:"more,omitempty"` // how many others there are
}

// omissions gathers what was left out, so that none of it goes unmentioned.
type omissions struct {
	list []Omission
	seen map[[2]string]bool
}

func (o *omissions) add(what, name string) {
	const mostNames, longestName = 40, 120
	key := [2]string{what, guard.Abridged(name, 4*longestName)}
	if o.seen[key] {
		return
	}
	if o.seen == nil {
		o.seen = map[[2]string]bool{}
	}
	o.seen[key] = true

	i := slices.IndexFunc(o.list, func(known Omission) bool { return known.What == what })
	if i < 0 {
		i = len(o.list)
		o.list = append(o.list, Omission{What: what})
	}
	if len(o.list[i].Names) == mostNames {
		o.list[i].More++
		return
	}
	// The name comes from the file, and goes to a terminal.
	o.list[i].Names = append(o.list[i].Names, guard.OneLine(guard.Quoted(name, longestName)))
}
