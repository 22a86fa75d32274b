package task

import (
	"fmt"
	"slices"

	"mesh/engine/internal/store"
)

// graph is what waits for what: an item for its dependencies, and a goal for its children.
type graph map[string]*node

type node struct {
	id           string
	needs, users []*node
	// The number of the last search that reached it from either end.
	forward, backward int
}

func (g graph) node(id string) *node {
	if g[id] == nil {
		g[id] = &node{id: id}
	}
	return g[id]
}

// edge says that one item waits for another.
type edge struct{ item, needs string }

func scanEdge(row store.Row) (e edge, err error) {
	err = row.Scan(&e.item, &e.needs)
	return e, err
}

func (g graph) add(e edge) {
	item := g.node(e.item)
	needed := g.node(e.needs)
	item.needs = append(item.needs, needed)
	needed.users = append(needed.users, item)
}

// storedEdges reads every dependency and every tie of a goal to a child.
func storedEdges(r store.Reader) ([]edge, error) {
	edges, err := store.All(r, scanEdge, `SELECT item, needs FROM dependencies WHERE NOT dropped
		UNION ALL SELECT parent_id, id FROM items WHERE parent_id != ''`)
	if err != nil {
		return nil, fmt.Errorf("reading the dependencies: %w", err)
	}
	return edges, nil
}

// leadingToCycles finds, in linear time, the items from which a cycle can be reached. Usually there are none.
func leadingToCycles(edges []edge) map[string]bool {
	g := graph{}
	for _, e := range edges {
		g.add(e)
	}
	waiting := map[string]int{}
	var free []*node
	for id, n := range g {
		waiting[id] = len(n.needs)
		if len(n.needs) == 0 {
			free = append(free, n)
		}
	}
	for i := 0; i < len(free); i++ {
		for _, user := range free[i].users {
			waiting[user.id]--
			if waiting[user.id] == 0 {
				free = append(free, user)
			}
		}
	}
	stuck := map[string]bool{}
	for id, count := range waiting {
		if count > 0 {
			stuck[id] = true
		}
	}
	return stuck
}

// withoutCycles returns the wanted edges, less each that would close a cycle with the fixed ones and those before it.
func withoutCycles(fixed, wanted []edge) []edge {
	stuck := leadingToCycles(slices.Concat(fixed, wanted))
	g := graph{}
	for _, e := range fixed {
		if stuck[e.needs] {
			g.add(e)
		}
	}
	var kept []edge
	for i, e := range wanted {
		if stuck[e.needs] {
			if reaches(g.node(e.needs), g.node(e.item), i+1) {
				continue
			}
			g.add(e)
		}
		kept = append(kept, e)
	}
	return kept
}

// reaches searches from both ends in turn and stops when either runs out, so adding to a long chain costs little.
func reaches(from, to *node, search int) bool {
	if from == to {
		return true
	}
	from.forward = search
	to.backward = search
	ahead := []*node{from}
	behind := []*node{to}
	for i := 0; i < len(ahead) && i < len(behind); i++ {
		for _, next := range ahead[i].needs {
			if next.backward == search {
				return true
			}
			if next.forward != search {
				next.forward = search
				ahead = append(ahead, next)
			}
		}
		for _, previous := range behind[i].users {
			if previous.forward == search {
				return true
			}
			if previous.backward != search {
				previous.backward = search
				behind = append(behind, previous)
			}
		}
	}
	return false
}
