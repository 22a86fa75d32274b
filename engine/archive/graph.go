package archive

import (
	"cmp"
	"slices"
	"strings"

	"mesh/engine/internal/store"
	"mesh/engine/memory"
)

// entity is a node of a knowledge graph, as MeMesh and server-memory keep one.
type entity struct {
	ID           word
	Name         string
	Title        string
	Type         string
	Status       string
	CreatedAt    instant `json:"created_at"`
	Observations []string
	Tags         []string
	Relations    []relation
	Metadata     metadata
}

type relation struct {
	To      string
	Type    string
	private bool
}

func (e entity) label() string { return cmp.Or(e.Title, strings.ReplaceAll(e.Name, "_", " ")) }

// statements says each observation as a sentence that stands alone.
func (e entity) statements() []string {
	label := e.label()
	opening := strings.ToLower(strings.TrimSuffix(label, "…")) // a title may be the text, cut short
	var texts []string
	for _, observation := range e.Observations {
		if strings.TrimSpace(observation) == "" {
			continue
		}
		if !strings.HasPrefix(strings.ToLower(observation), opening) {
			observation = joined(": ", label, observation)
		}
		texts = append(texts, observation)
	}
	if texts == nil {
		return []string{joined(": ", label, e.Type)}
	}
	return texts
}

// isActivityLog reports whether the entity only records what happened in a commit or a session.
func (e entity) isActivityLog() bool {
	return slices.Contains([]string{"commit", "session-insight", "session-summary"}, e.Type)
}

func (e entity) isActive() bool { return e.Status == "" || e.Status == "active" }

// supersedes is the type of the one relation that does not become a memory.
const supersedes = "supersedes"

// graph is what an entity's memories need to know of the other entities, by name.
type graph struct {
	labels       map[string]string
	private      map[string]bool
	supersededBy map[string]string // the id of a memory
}

func newGraph(entities []located[entity]) graph {
	g := graph{labels: map[string]string{}, private: map[string]bool{}, supersededBy: map[string]string{}}
	for _, l := range entities {
		e := l.record
		g.labels[e.Name] = e.label()
		g.private[e.Name] = l.private
		for _, r := range e.Relations {
			if r.Type == supersedes && r.To != e.Name {
				g.supersededBy[r.To] = memory.IDOf(e.statements()[0])
			}
		}
	}
	return g
}

// memoriesOf makes a memory of each of an entity's observations and relations.
func (g graph) memoriesOf(e entity, private bool, author string) []memory.Record {
	r := memory.Record{
		Type:         typeOf(e.Type),
		Tags:         append([]string{e.Type}, e.Tags...),
		Author:       author,
		Pinned:       e.Metadata.pinned,
		CreatedAt:    store.Time(e.CreatedAt),
		SupersededBy: g.supersededBy[e.Name],
		Privacy:      store.Privacy{LocalOnly: private},
	}
	var memories []memory.Record
	for _, text := range e.statements() {
		r.Content = text
		memories = append(memories, r)
	}
	for _, relation := range e.Relations {
		if relation.Type == supersedes {
			continue
		}
		verb := strings.ReplaceAll(relation.Type, "_", " ")
		r.Content = joined(" ", e.label(), verb, cmp.Or(g.labels[relation.To], relation.To))
		r.LocalOnly = private || relation.private || g.private[relation.To]
		memories = append(memories, r)
	}
	return memories
}

// addEntities adds the memories of a whole graph.
func (b *Batch) addEntities(entities []located[entity], tool string) error {
	g := newGraph(entities)
	for _, l := range entities {
		e := l.record
		isDeleted := !e.isActive() && g.supersededBy[e.Name] == ""
		if isDeleted || e.isActivityLog() {
			b.LeftOut++
			continue
		}
		for _, r := range g.memoriesOf(e, l.private, tool) {
			if err := b.addMemory(r); err != nil {
				return l.place(err)
			}
		}
	}
	return nil
}
