package dashboard

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"mesh/engine/code"
	"mesh/engine/code/survey"
	"mesh/engine/ops/codemap"
)

func codePage() page {
	return page{Name: "code", Title: "Code", Key: "c", view: viewCode}
}

// codeView is the whole map, a community, or what a name means. A search's results lie above any of them.
type codeView struct {
	codemap.Readiness
	Results []codeLink

	Graph     *drawing
	Pager     pager
	Atlas     survey.CommunityGraph
	Community *communityView

	*codemap.LookupReply
	Unknown   string // why the name means nothing
	Trail     []codeLink
	Relations []relation
	Lists     []codeList
}

// codeLink leads to a symbol, file or folder.
type codeLink struct{ Name, Kind, At, About, Link string }

type codeList struct {
	Title string
	Links []codeLink
	More  int
}

// Prose undoes a comment's line breaks, but for those of lists and indented code.
func (codeView) Prose(doc string) string {
	return regexp.MustCompile(`(\S)\n([\pL("'`+"`])").ReplaceAllString(doc, "$1 $2")
}

func viewCode(r *request) (any, error) {
	const patience = 700 * time.Millisecond
	var v codeView
	place, err := r.engine.Projects.Places.Locate(r.ctx, r.caller.Dir)
	if err != nil {
		return v, err
	}
	r.caller.Dir = cmp.Or(place.Root, r.caller.Dir) // the page's paths are from the top, wherever it was started
	if v.Readiness, err = r.engine.Code.Prepare(r.ctx, r.caller, patience); err != nil || !v.Ready {
		return v, err
	}
	switch {
	case r.Value("q") != "":
		v.Results, err = searchCode(r)
	case r.Value("symbol") != "":
		err = v.lookUp(r)
	default:
		err = v.chart(r)
	}
	return v, err
}

// linkTo gives the name too, since lines move and one may hold several symbols.
func linkTo(r *request, m code.Mention) codeLink {
	return codeLink{m.Name, string(m.Kind), m.At, m.Signature, r.Link("code", "symbol", m.At, "name", m.Name)}
}

func listOf(r *request, title string, some code.Some) codeList {
	list := codeList{Title: title, More: some.Total - len(some.First)}
	for _, m := range some.First {
		list.Links = append(list.Links, linkTo(r, m))
	}
	return list
}

// searchCode puts what the text names exactly before what it resembles.
func searchCode(r *request) (links []codeLink, err error) {
	const size = 20
	if exact, err := r.engine.Code.Lookup(r.ctx, r.caller, codemap.LookupRequest{Symbol: r.Value("q")}); err == nil { // most searches are no name
		links = listOf(r, "", exact.Candidates).Links
		if exact.Symbol != nil {
			links = append(links, linkTo(r, exact.Symbol.Mention))
		} else if exact.Folder != nil {
			links = append(links, codeLink{Name: exact.Folder.Path + "/", Kind: "folder", Link: r.Link("code", "symbol", exact.Folder.Path+"/")})
		}
	}
	found, err := r.engine.Code.Search(r.ctx, r.caller, codemap.SearchRequest{Query: r.Value("q"), Scope: code.Symbols, N: new(size), Linked: new(false)})
	for _, hit := range append(found.Results, found.OtherPossible...) {
		link := linkTo(r, hit.Mention)
		if link.About = cmp.Or(hit.Text, link.About); !slices.ContainsFunc(links, func(other codeLink) bool { return other.Link == link.Link }) {
			links = append(links, link)
		}
	}
	return links, err
}

func (v *codeView) lookUp(r *request) error {
	symbol, name := r.Value("symbol"), r.Value("name")
	found, err := r.engine.Code.Lookup(r.ctx, r.caller, codemap.LookupRequest{Symbol: symbol, Skip: r.number("from")})
	if name != "" && (found.Symbol == nil || found.Symbol.Name != name) {
		if named, missing := r.engine.Code.Lookup(r.ctx, r.caller, codemap.LookupRequest{Symbol: name, File: fileAt(symbol), Skip: r.number("from")}); missing == nil {
			found, err = named, nil
		}
	}
	if errors.Is(err, code.ErrUnknown) {
		v.Unknown = err.Error()
		return nil
	}
	switch v.LookupReply = &found; {
	case found.Symbol != nil:
		d := found.Symbol
		v.Trail, v.Lists = trailTo(r, fileAt(d.At)), []codeList{listOf(r, "Members", d.Members), listOf(r, "Also named so", d.AlsoNamed)}
		for i, member := range v.Lists[0].Links {
			v.Lists[0].Links[i].Name = strings.TrimPrefix(member.Name, d.Name+".")
		}
		v.drawSymbol(r, d)
	case found.Folder != nil:
		v.Trail, v.Lists = trailTo(r, found.Folder.Path), []codeList{listOf(r, "Routes", found.Folder.Routes)}
	default:
		v.Results = listOf(r, "", found.Candidates).Links
	}
	return err
}

// fileAt is the file of a file:line.
func fileAt(place string) string {
	if colon := strings.LastIndexByte(place, ':'); colon > 0 {
		return place[:colon]
	}
	return place
}

func trailTo(r *request, path string) (trail []codeLink) {
	names := strings.Split(path, "/")
	for i, name := range names {
		trail = append(trail, codeLink{Name: name, Link: r.Link("code", "symbol", "./"+strings.Join(names[:i+1], "/"))})
	}
	return trail
}
