package survey

import "mesh/engine/code/index"

// CommunityGraph is all the communities and links. It is for a person to browse, and so has no budget.
type CommunityGraph struct {
	Communities []CommunityDetail
	Links       []Link // heaviest first
}

// CommunityDetail is a community with its folders, files and central symbols.
type CommunityDetail struct {
	Community
	Parts   []string // its folders and files, largest first, written as in a label
	Symbols []Central
}

// NewCommunityGraph maps a whole work tree. The ids are those of the report on communities.
func NewCommunityGraph(g *index.Graph) CommunityGraph {
	const symbolsPerCommunity = 10
	sc := newScope(g, ".")
	groups, links := sc.findCommunities()

	labels := newLabeller(sc.core)
	var details []CommunityDetail
	for i, group := range groups {
		details = append(details, CommunityDetail{Community: describeCommunity(i, group, labels), Parts: labels.parts(group)})
	}

	groupOf := regionIndexes(groups)
	for _, c := range sc.ranking() {
		at, found := groupOf[c.File]
		if found && len(details[at].Symbols) < symbolsPerCommunity {
			details[at].Symbols = append(details[at].Symbols, c.describe(c.Name()))
		}
	}
	return CommunityGraph{Communities: details, Links: links}
}
