package survey

import "mesh/engine/code/index"

// CommunityGraph is all the communities and links, with enough of each to find a way into it. It is for a person, and so has no budget.
type CommunityGraph struct {
	Communities []CommunityDetail
	Links       []Link // heaviest first
}

// CommunityDetail is a community with its places.
type CommunityDetail struct {
	Community
	Parts   []string // its folders and files, largest first, written as in a label
	Symbols []Central
}

// NewCommunityGraph maps a whole work tree. The ids are those of the report on communities.
func NewCommunityGraph(g *index.Graph) CommunityGraph {
	const keys = 10
	t := newTerrain(g, ".")
	groups, links := t.divide()
	atlas, sizes, total := CommunityGraph{Links: links}, linesByFolder(t.core), linesOf(t.core)
	for i, group := range groups {
		community := Community{ID: i + 1, Label: label(group, sizes, total), Files: len(group.files), Lines: group.lines}
		atlas.Communities = append(atlas.Communities, CommunityDetail{Community: community, Parts: partsOf(group, sizes, total)})
	}
	groupOf := placesOf(groups)
	for _, s := range t.ranking() {
		if at, found := groupOf[s.File]; found && len(atlas.Communities[at].Symbols) < keys {
			atlas.Communities[at].Symbols = append(atlas.Communities[at].Symbols, Central{s.Name(), s.Def().Kind, s.Place(), s.files})
		}
	}
	return atlas
}
