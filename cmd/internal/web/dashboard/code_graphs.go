package dashboard

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"mesh/cmd/internal/words"
	"mesh/engine/code"
	"mesh/engine/code/outline"
	"mesh/engine/code/survey"
)

// relation is one kind of edge of a symbol.
type relation struct {
	Name, Key string
	Chosen    bool

	inward, outward string
	in, out         code.Some
}

func (r relation) Total() int { return r.in.Total + r.out.Total }

func (v *codeView) drawSymbol(r *request, d *code.Detail) {
	v.Relations = []relation{
		{Name: "Calls", Key: "1", inward: "Called by", outward: "Calls", in: d.Callers, out: d.Callees},
		{Name: "Uses", Key: "2", inward: "Used by", outward: "Imports", in: d.UsedBy, out: d.Imports},
		{Name: "Inheritance", Key: "3", inward: "Extended by", outward: "Extends", in: d.ExtendedBy, out: d.Extends},
	}
	at := slices.IndexFunc(v.Relations, func(rel relation) bool { return rel.Name == r.Value("show") })
	if at < 0 {
		at = 0
		for i, rel := range v.Relations { // a function opens on its calls, and anything else on what it has most of
			if most := v.Relations[at].Total(); rel.Total() > most && (most == 0 || !d.Kind.IsCallable()) {
				at = i
			}
		}
	}
	rel := &v.Relations[at]
	rel.Chosen = true
	label := fmt.Sprintf("%s of %s", rel.Name, d.Name)
	v.Graph = new(fan(label, mentionWing(r, rel.inward, rel.in), symbolBox(d.Mention, string(d.Kind), d.Name, ""), mentionWing(r, rel.outward, rel.out)))
	shown, total := max(len(rel.in.First), len(rel.out.First)), max(rel.in.Total, rel.out.Total)
	v.Pager = r.pageOf(shown, code.EdgesPerPage, total, r.number("from")+shown < total)
}

// symbolBox moves the owner of a long name to the second line, where it is the first to be cut.
func symbolBox(m code.Mention, note, hint, link string) box {
	name := m.Name
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && m.Kind == outline.Method && words.Width(name) > longestTitle {
		name, note = name[dot+1:], name[:dot]+" · "+note
	}
	return newBox(name, note, hint, link)
}

func newWing(verb string, total int) wing {
	if total == 0 {
		return wing{caption: verb + " nothing known"}
	}
	return wing{caption: verb + " " + humanize.Comma(int64(total))}
}

func mentionWing(r *request, verb string, some code.Some) wing {
	w := newWing(verb, some.Total)
	for _, m := range some.First {
		note, hint, doubt := path.Base(m.At), fmt.Sprintf("%s %s\n%s", m.Kind, m.Name, m.At), words.Doubt(m)
		if m.Via != "" {
			hint += "\nthrough " + m.Via
		}
		if doubt != "" {
			doubt = " · " + doubt
		}
		b := symbolBox(m, note+doubt, hint+doubt, linkTo(r, m).Link)
		if doubt != "" {
			b.Class = "unsure"
		}
		w.boxes = append(w.boxes, b)
	}
	return w
}

type communityView struct {
	survey.CommunityDetail
	Name string
}

// chart draws all the communities, or the one that is asked for among its neighbours.
func (v *codeView) chart(r *request) (err error) {
	const size = 48
	if v.Atlas, err = r.engine.Code.Communities(r.ctx, r.caller); err != nil || len(v.Atlas.Communities) == 0 {
		return err
	}
	boxes := communityBoxes(r, v.Atlas.Communities)
	if id := r.number("community"); id > 0 && id <= len(boxes) {
		v.drawCommunity(r, id, boxes)
		return nil
	}
	from := min(r.number("from"), len(boxes)-1)
	to := min(from+size, len(boxes))
	var ties []tie
	drawn, reached := map[int]int{}, map[int]bool{}
	for _, link := range v.Atlas.Links {
		if min(link.From, link.To) <= from || max(link.From, link.To) > to {
			continue
		}
		t := tie{arrow{From: link.From - 1 - from, To: link.To - 1 - from}, math.Sqrt(float64(link.Weight))}
		const chief = 2 // of a community's links; the rest show when it is pointed at, unless their end has no other
		if drawn[link.From]++; drawn[link.From] > chief && reached[link.To] {
			t.Class, t.pull = "minor", t.pull/8
		} else if 3*link.Weight > v.Atlas.Links[0].Weight {
			t.Class = "heavy"
		}
		ties, reached[link.From], reached[link.To] = append(ties, t), true, true
	}
	v.Graph, v.Pager = new(lattice("The communities", boxes[from:to], ties)), r.pageOf(to-from, size, len(boxes), to < len(boxes))
	return nil
}

func communityBoxes(r *request, all []survey.CommunityDetail) (boxes []box) {
	for _, t := range all {
		note := words.Count(t.Files, "file") + " · " + words.Count(t.Lines, "line")
		b := newBox(communityName(t), note, t.Label, r.Link("code", "community", t.ID))
		if 5*t.Lines > 2*all[0].Lines {
			b.Class = "big"
		}
		boxes = append(boxes, b)
	}
	return boxes
}

// communityName is its largest part, with as many of the folders around that as fit.
func communityName(t survey.CommunityDetail) string {
	name, more := cmp.Or(strings.TrimRight(t.Parts[0], "/*"), "top folder"), ""
	if len(t.Parts) > 1 {
		more = fmt.Sprintf(" +%d", len(t.Parts)-1)
	}
	for words.Width(name+more) > longestTitle && strings.Contains(name, "/") {
		_, name, _ = strings.Cut(name, "/")
	}
	return name + more
}

func (v *codeView) drawCommunity(r *request, id int, boxes []box) {
	const size = code.EdgesPerPage
	t := v.Atlas.Communities[id-1]
	v.Community = &communityView{t, communityName(t)}
	var users, used []box
	for _, link := range v.Atlas.Links {
		if link.To == id {
			users = append(users, boxes[link.From-1])
		} else if link.From == id {
			used = append(used, boxes[link.To-1])
		}
	}
	from, total := r.number("from"), max(len(users), len(used))
	side := func(verb string, all []box) wing {
		w := newWing(verb, len(all))
		w.boxes = all[min(from, len(all)):][:max(0, min(size, len(all)-from))]
		return w
	}
	centre := boxes[id-1]
	centre.Link = ""
	v.Graph = new(fan("The neighbours of "+v.Community.Name, side("Used by", users), centre, side("Uses", used)))
	v.Pager = r.pageOf(min(size, total-from), size, total, from+size < total)

	const shownParts = 30
	keys, parts := codeList{Title: "Key symbols"}, codeList{Title: "Folders and files", More: max(0, len(t.Parts)-shownParts)}
	for _, s := range t.Symbols {
		keys.Links = append(keys.Links, linkTo(r, code.Mention{Name: s.Name, Kind: s.Kind, At: s.At}))
	}
	for _, part := range t.Parts[:len(t.Parts)-parts.More] {
		parts.Links = append(parts.Links, codeLink{Name: part, Link: r.Link("code", "symbol", "./"+strings.TrimSuffix(part, "*"))})
	}
	v.Lists = []codeList{keys, parts}
}
