package dashboard

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"mesh/engine/code"
	"mesh/engine/code/history"
	"mesh/engine/code/survey"
	"mesh/engine/lazy"
	"mesh/engine/ops/codemap"
)

func codePage() page {
	return page{Name: "code", Title: "Code", Key: "c", view: viewCode}
}

// codeView is the whole map, a community, or what a name means. A search's results lie above any of them.
type codeView struct {
	codemap.Readiness
	Results  []codeLink
	Commits  []history.Commit // that match the search
	ToWorkOn []codeLink       // the files for the query, read as a task

	Report *reportView

	Graph        *drawing
	Pager        pager
	CodeMap      survey.CommunityGraph
	Community    *communityView
	Introduction codemap.Introduction // below the whole map

	*codemap.LookupReply
	Unknown     string // why the name means nothing
	Breadcrumbs []codeLink
	Relations   []relation
	Lists       []codeList
	ChangedWith []codeLink
	MentionedIn codeList
	Users       string // what it means that the symbol has no dependents
}

// codeLink leads to a symbol, file or folder.
type codeLink struct {
	Name  string
	Kind  string
	At    string // file:line
	About string
	Link  string
}

// wrappedLine matches a line break in the middle of a paragraph.
var wrappedLine = lazy.Regexp("(\\S)\n([\\pL(\"'`])")

type codeList struct {
	Title string
	Links []codeLink
	More  int
}

// Prose undoes a comment's line breaks, except those of lists and indented code.
func (codeView) Prose(doc string) string { return wrappedLine().ReplaceAllString(doc, "$1 $2") }

func viewCode(r *request) (any, error) {
	const maxWait = 700 * time.Millisecond // for the index; after that the page shows its progress
	place, err := r.engine.Projects.Places.Locate(r.ctx, r.caller.Dir)
	if err != nil {
		return nil, err
	}
	// The page's paths start at the project's root, wherever the dashboard was started.
	r.caller.Dir = cmp.Or(place.Root, r.caller.Dir)
	readiness, err := r.engine.Code.Prepare(r.ctx, r.caller, maxWait)
	if err != nil {
		return nil, err
	}
	view := codeView{Readiness: readiness}
	if !view.Ready {
		return view, nil
	}

	switch {
	case r.Value("q") != "":
		err = view.showSearch(r)
	case r.Value("symbol") != "":
		err = view.showSymbol(r)
	case r.Value("report") != "":
		view.showReport(r)
	default:
		err = view.showMap(r)
	}
	return view, err
}

func (v *codeView) showMap(r *request) (err error) {
	if err := v.showCommunities(r); err != nil {
		return err
	}
	if v.Community == nil {
		v.Introduction, err = r.engine.Code.Introduce(r.ctx, r.caller)
	}
	return err
}

// linkTo puts the name in the link as well as the line, since lines move and one may hold several symbols.
func linkTo(r *request, m code.Mention) codeLink {
	return codeLink{
		Name:  m.Name,
		Kind:  string(m.Kind),
		At:    m.At,
		About: m.Signature,
		Link:  r.Link("code", "symbol", m.At, "name", m.Name),
	}
}

func listOf(r *request, title string, some code.Some) codeList {
	list := codeList{Title: title, More: some.Total - len(some.First)}
	for _, m := range some.First {
		list.Links = append(list.Links, linkTo(r, m))
	}
	return list
}

func (v *codeView) showSearch(r *request) (err error) {
	v.Results, err = searchCode(r)
	if err != nil {
		return err
	}
	v.Commits, err = searchCommits(r)
	if err != nil {
		return err
	}
	v.ToWorkOn, err = searchFiles(r)
	return err
}

// searchFiles lists the files to work on. One that the code map cannot show has no link.
func searchFiles(r *request) ([]codeLink, error) {
	const size = 5
	if len(strings.Fields(r.Value("q"))) < 2 { // one word is a name, not a task
		return nil, nil
	}
	found, err := r.engine.Code.Search(r.ctx, r.caller, codemap.SearchRequest{Query: r.Value("q"), Scope: code.Files, N: new(size)})
	if err != nil {
		return nil, err
	}
	var links []codeLink
	for _, file := range found.Files {
		link := codeLink{Name: file.Path, About: file.Why}
		if file.Outlined {
			link.Link = r.Link("code", "symbol", "./"+file.Path)
		}
		links = append(links, link)
	}
	return links, nil
}

// searchCode lists what the query names exactly, and then what it resembles.
func searchCode(r *request) ([]codeLink, error) {
	const size = 20
	query := r.Value("q")
	links := exactMatches(r, query)
	found, err := r.engine.Code.Search(r.ctx, r.caller, codemap.SearchRequest{
		Query:  query,
		Scope:  code.Symbols,
		N:      new(size),
		Linked: new(false),
	})
	if err != nil {
		return nil, err
	}
	for _, hit := range slices.Concat(found.Results, found.OtherPossible) {
		link := linkTo(r, hit.Mention)
		link.About = cmp.Or(hit.Text, link.About)
		isListed := slices.ContainsFunc(links, func(other codeLink) bool { return other.Link == link.Link })
		if !isListed {
			links = append(links, link)
		}
	}
	return links, nil
}

func exactMatches(r *request, query string) []codeLink {
	exact, err := r.engine.Code.Lookup(r.ctx, r.caller, codemap.LookupRequest{Symbol: query})
	if err != nil {
		return nil // most queries name nothing
	}
	links := listOf(r, "", exact.Candidates).Links
	if exact.Symbol != nil {
		links = append(links, linkTo(r, exact.Symbol.Mention))
	} else if exact.Folder != nil {
		path := exact.Folder.Path + "/"
		links = append(links, codeLink{Name: path, Kind: "folder", Link: r.Link("code", "symbol", path)})
	}
	return links
}
