package dashboard

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"mesh/cmd/internal/words"
	"mesh/engine/code"
	"mesh/engine/code/survey"
)

type communityView struct {
	survey.CommunityDetail
	Name string
}

// showCommunities draws all the communities, or the one that is asked for among its neighbours.
// A community's id is its index plus one.
func (v *codeView) showCommunities(r *request) error {
	const size = 48
	codeMap, err := r.engine.Code.Communities(r.ctx, r.caller)
	if err != nil {
		return err
	}
	v.CodeMap = codeMap
	if len(codeMap.Communities) == 0 {
		return nil
	}
	boxes := communityBoxes(r, codeMap.Communities)
	if id := r.number("community"); id > 0 && id <= len(boxes) {
		v.drawCommunity(r, id, boxes)
		return nil
	}

	from := min(r.number("from"), len(boxes)-1)
	to := min(from+size, len(boxes))
	v.Graph = new(layOutGrid("The communities", boxes[from:to], communityEdges(codeMap, from, to)))
	v.Pager = r.pageOf(to-from, size, len(boxes), to < len(boxes))
	return nil
}

// communityEdges returns the edges among Communities[from:to]. The links come heaviest first.
// Past a community's first few, an edge is minor and shows only on hover, unless its target has no other.
func communityEdges(codeMap survey.CommunityGraph, from, to int) []edge {
	const maxMajorEdges = 2
	var edges []edge
	outgoing := map[int]int{}
	hasEdge := map[int]bool{}
	for _, link := range codeMap.Links {
		isOnPage := min(link.From, link.To) > from && max(link.From, link.To) <= to
		if !isOnPage {
			continue
		}
		e := edge{arrow: arrow{From: link.From - 1 - from, To: link.To - 1 - from}, weight: math.Sqrt(float64(link.Weight))}
		outgoing[link.From]++
		if outgoing[link.From] > maxMajorEdges && hasEdge[link.To] {
			e.Class = "minor"
			e.weight /= 8
		} else if 3*link.Weight > codeMap.Links[0].Weight {
			e.Class = "heavy"
		}
		edges = append(edges, e)
		hasEdge[link.From] = true
		hasEdge[link.To] = true
	}
	return edges
}

func communityBoxes(r *request, communities []survey.CommunityDetail) []box {
	var boxes []box
	for _, c := range communities {
		note := words.Count(c.Files, "file") + " · " + words.Count(c.Lines, "line")
		b := newBox(communityName(c), note, c.Label, r.Link("code", "community", c.ID))
		if 5*c.Lines > 2*communities[0].Lines { // over 40% of the largest
			b.Class = "big"
		}
		boxes = append(boxes, b)
	}
	return boxes
}

// communityName is the path of its largest part, less as many leading folders as it takes to fit.
func communityName(c survey.CommunityDetail) string {
	name := cmp.Or(strings.TrimRight(c.Parts[0], "/*"), "top folder")
	more := ""
	if len(c.Parts) > 1 {
		more = fmt.Sprintf(" +%d", len(c.Parts)-1)
	}
	for words.Width(name+more) > maxTitleWidth && strings.Contains(name, "/") {
		_, name, _ = strings.Cut(name, "/")
	}
	return name + more
}

func (v *codeView) drawCommunity(r *request, id int, boxes []box) {
	const size = code.EdgesPerPage
	community := v.CodeMap.Communities[id-1]
	v.Community = &communityView{CommunityDetail: community, Name: communityName(community)}
	v.Lists = communityLists(r, community)

	var users, used []box
	for _, link := range v.CodeMap.Links {
		if link.To == id {
			users = append(users, boxes[link.From-1])
		} else if link.From == id {
			used = append(used, boxes[link.To-1])
		}
	}
	from := r.number("from")
	left := newFanSide("Used by", len(users))
	left.boxes = window(users, from, size)
	right := newFanSide("Uses", len(used))
	right.boxes = window(used, from, size)
	centre := boxes[id-1]
	centre.Link = ""
	v.Graph = new(layOutFan("The neighbours of "+v.Community.Name, left, centre, right))

	total := max(len(users), len(used))
	v.Pager = r.pageOf(min(size, total-from), size, total, from+size < total)
}

func communityLists(r *request, c survey.CommunityDetail) []codeList {
	symbols := codeList{Title: "Key symbols"}
	for _, s := range c.Symbols {
		symbols.Links = append(symbols.Links, linkTo(r, code.Mention{Name: s.Name, Kind: s.Kind, At: s.At}))
	}

	const maxParts = 30
	parts := codeList{Title: "Folders and files", More: max(0, len(c.Parts)-maxParts)}
	for _, part := range window(c.Parts, 0, maxParts) {
		link := r.Link("code", "symbol", "./"+strings.TrimSuffix(part, "*"))
		parts.Links = append(parts.Links, codeLink{Name: part, Link: link})
	}
	return []codeList{symbols, parts}
}
