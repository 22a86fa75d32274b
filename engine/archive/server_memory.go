package archive

// graphLine is a line of server-memory's file: an entity or, if it has From, a relation.
type graphLine struct {
	Type         string
	Name         string
	EntityType   string
	Observations []string

	From         string
	To           string
	RelationType string
}

// readServerMemory reads the JSONL of the MCP reference server, server-memory.
func (b *Batch) readServerMemory(d *decoder) error {
	b.Source = "a server-memory graph"
	var entities []located[entity]
	indexOf := map[string]int{}
	addEntity := func(e entity, from located[graphLine]) {
		indexOf[e.Name] = len(entities)
		entities = append(entities, located[entity]{record: e, place: from.place, private: from.private})
	}

	var relations []located[graphLine]
	err := decodeEach(b, d.lines, func(l located[graphLine]) error {
		line := l.record
		if line.From != "" {
			relations = append(relations, l)
		} else {
			addEntity(entity{Name: line.Name, Type: line.EntityType, Observations: line.Observations}, l)
		}
		return nil
	})
	if err != nil {
		return err
	}

	for _, l := range relations {
		line := l.record
		if _, known := indexOf[line.From]; !known {
			addEntity(entity{Name: line.From}, l)
		}
		from := &entities[indexOf[line.From]].record
		from.Relations = append(from.Relations, relation{To: line.To, Type: line.RelationType, private: l.private})
	}
	return b.addEntities(entities, "server-memory")
}
