package archive

import (
	"cmp"
	"encoding/json"
)

// metadata is an object in an export, and its JSON text in a database.
type metadata struct{ pinned bool }

func (m *metadata) UnmarshalJSON(raw []byte) error {
	return unmarshalWith(raw, &m.pinned, func(text string) (bool, error) {
		var fields struct{ Pin bool }
		isValid := json.Unmarshal([]byte(text), &fields) == nil // MeMesh too reads past what is malformed
		return isValid && fields.Pin, nil
	})
}

// memeshDetail is a row of MeMesh's observations, tags or relations.
type memeshDetail struct {
	Entity   word `json:"entity_id"`
	Content  string
	Tag      string
	From     word   `json:"from_entity_id"`
	To       word   `json:"to_entity_id"`
	Relation string `json:"relation_type"`
}

func (b *Batch) readMeMesh(db database) error {
	b.Source = "a MeMesh database"
	var entities []located[entity]
	if err := gather(b, db.table("entities"), &entities); err != nil {
		return err
	}
	byID := map[word]*entity{}
	for i := range entities {
		e := &entities[i].record
		byID[e.ID] = e
	}

	for _, table := range []string{"observations", "tags", "relations"} {
		err := each(b, db.table(table), func(d memeshDetail, _ bool) error {
			d.addTo(byID)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return b.addEntities(entities, "memesh")
}

// addTo gives the detail to its entity, if that exists.
func (d memeshDetail) addTo(entities map[word]*entity) {
	e := entities[cmp.Or(d.Entity, d.From)]
	if e == nil {
		return
	}
	switch {
	case d.Content != "":
		e.Observations = append(e.Observations, d.Content)
	case d.Tag != "":
		e.Tags = append(e.Tags, d.Tag)
	case entities[d.To] != nil:
		e.Relations = append(e.Relations, relation{To: entities[d.To].Name, Type: d.Relation})
	}
}
