package archive

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"mesh/engine/internal/store"
	"mesh/engine/memory"
)

// entity is a node of a knowledge graph, as MeMesh and server-memory keep one.
type entity struct {
	ID           word
	Name, Title  string
	Type         string
	Status       string
	CreatedAt    instant `json:"created_at"`
	Observations []string
	Tags         []string
	Relations    []relation
	Metadata     metadata
}

// metadata is an object in an export, and its JSON text in a database.
type metadata struct{ pinned bool }

func (m *metadata) UnmarshalJSON(raw []byte) error {
	return parsed(raw, &m.pinned, func(text string) (bool, error) {
		var fields struct{ Pin bool }
		return json.Unmarshal([]byte(text), &fields) == nil && fields.Pin, nil // MeMesh too reads past what is malformed
	})
}

type relation struct {
	To, Type string
	private  bool
}

func (e entity) label() string { return cmp.Or(e.Title, strings.ReplaceAll(e.Name, "_", " ")) }

// statements says each observation as a sentence that stands alone.
func (e entity) statements() (texts []string) {
	for _, observation := range e.Observations {
		switch {
		case strings.TrimSpace(observation) == "":
		case strings.HasPrefix(strings.ToLower(observation), strings.ToLower(strings.TrimSuffix(e.label(), "…"))): // a title may be the text, cut short
			texts = append(texts, observation)
		default:
			texts = append(texts, joined(": ", e.label(), observation))
		}
	}
	if texts == nil {
		return []string{joined(": ", e.label(), e.Type)}
	}
	return texts
}

// addEntities makes a memory of each observation and each relation.
func (b *Batch) addEntities(entities []located[entity], tool string) error {
	const supersedes = "supersedes"
	labels, heirs := map[string]string{}, map[string]string{}
	private := map[string]bool{}
	for _, located := range entities {
		e := located.record
		private[e.Name] = located.private
		labels[e.Name] = e.label()
		for _, r := range e.Relations {
			if r.Type == supersedes && r.To != e.Name {
				heirs[r.To] = memory.IDOf(e.statements()[0])
			}
		}
	}
	for _, located := range entities {
		e := located.record
		if slices.Contains([]string{"commit", "session-insight", "session-summary"}, e.Type) || cmp.Or(e.Status, "active") != "active" && heirs[e.Name] == "" {
			b.LeftOut++
			continue
		}
		r := memory.Record{Type: typeOf(e.Type), Tags: append([]string{e.Type}, e.Tags...), Author: tool,
			Pinned: e.Metadata.pinned, CreatedAt: store.Time(e.CreatedAt), SupersededBy: heirs[e.Name]}
		r.LocalOnly = located.private
		for _, text := range e.statements() {
			r.Content = text
			if err := b.addMemory(r); err != nil {
				return located.place(err)
			}
		}
		for _, relation := range e.Relations {
			if relation.Type == supersedes {
				continue
			}
			r.Content = joined(" ", e.label(), strings.ReplaceAll(relation.Type, "_", " "), cmp.Or(labels[relation.To], relation.To))
			r.LocalOnly = located.private || relation.private || private[relation.To]
			if err := b.addMemory(r); err != nil {
				return located.place(err)
			}
		}
	}
	return nil
}

// readGraph reads the JSONL of the MCP reference server, server-memory.
func (b *Batch) readGraph(d *decoder) error {
	b.Source = "a server-memory graph"
	type line struct {
		Type, Name, EntityType string
		Observations           []string
		From, To, RelationType string
	}
	var entities []located[entity]
	var relations []located[line]
	err := scan(b, d.lines, func(l located[line]) error {
		if r := l.record; r.From != "" {
			relations = append(relations, l)
		} else {
			entities = append(entities, located[entity]{entity{Name: r.Name, Type: r.EntityType, Observations: r.Observations}, l.place, l.private})
		}
		return nil
	})
	places := map[string]int{}
	for i, e := range entities {
		places[e.record.Name] = i
	}
	for _, l := range relations {
		if _, known := places[l.record.From]; !known {
			places[l.record.From], entities = len(entities), append(entities, located[entity]{entity{Name: l.record.From}, l.place, l.private})
		}
		from := &entities[places[l.record.From]].record
		from.Relations = append(from.Relations, relation{l.record.To, l.record.RelationType, l.private})
	}
	return cmp.Or(err, b.addEntities(entities, "server-memory"))
}

func (b *Batch) readMeMesh(db database) error {
	var entities []located[entity]
	if err := gather(b, db.table("entities"), &entities); err != nil {
		return err
	}
	byID := map[word]*entity{}
	for i := range entities {
		byID[entities[i].record.ID] = &entities[i].record
	}
	type detail struct {
		Entity       word   `json:"entity_id"`
		From         word   `json:"from_entity_id"`
		To           word   `json:"to_entity_id"`
		Relation     string `json:"relation_type"`
		Content, Tag string
	}
	for _, table := range []string{"observations", "tags", "relations"} {
		err := each(b, db.table(table), func(d detail, _ bool) error {
			switch e := byID[cmp.Or(d.Entity, d.From)]; {
			case e == nil:
			case d.Content != "":
				e.Observations = append(e.Observations, d.Content)
			case d.Tag != "":
				e.Tags = append(e.Tags, d.Tag)
			case byID[d.To] != nil:
				e.Relations = append(e.Relations, relation{To: byID[d.To].Name, Type: d.Relation})
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return b.addEntities(entities, "memesh")
}
