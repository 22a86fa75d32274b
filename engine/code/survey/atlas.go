package survey

import "mesh/engine/code/index"

// Atlas is all the communities and links, with enough of each to find a way into it. It is for a person, and so has no budget.
type Atlas struct {
	Territories []Territory
	Links       []Link // heaviest first
}

// Territory is a community with its places.
type Territory struct {
	Community
	Parts   []string // its folders and files, largest first, written as in a label
	Symbols []Central
}

// NewAtlas maps a whole work tree. The ids are those of the report on communities.
func NewAtlas(g *index.Graph) Atlas {
	const keys = 10
	t := newTerrain(g, ".")
	groups, links := t.divide()
	atlas, sizes, total := Atlas{Links: links}, linesByFolder(t.core), linesOf(t.core)
	for i, group := range groups {
		community := Community{ID: i + 1, Label: label(group, sizes, total), Files: len(group.files), Lines: group.lines}
		atlas.Territories = append(atlas.Territories, Territory{Community: community, Parts: partsOf(group, sizes, total)})
	}
	groupOf := placesOf(groups)
	for _, s := range t.ranking() {
		if at, found := groupOf[s.File]; found && len(atlas.Territories[at].Symbols) < keys {
			atlas.Territories[at].Symbols = append(atlas.Territories[at].Symbols, Central{s.Name(), s.Def().Kind, s.Place(), s.files})
		}
	}
	return atlas
}
