package dashboard

import (
	"mesh/engine/code"
	"mesh/engine/code/history"
	"mesh/engine/ops/codemap"
)

// changedWith lists the files that are likely to change with the symbol or file at a place.
func changedWith(r *request, symbol *code.Detail) ([]codeLink, error) {
	place := symbol.At
	if symbol.Kind == "file" { // its first line may belong to a definition
		place = fileAt(place)
	}
	impact, err := r.engine.Code.Impact(r.ctx, r.caller, codemap.ImpactRequest{Symbol: "./" + place, Depth: new(1)})
	if err != nil {
		return nil, err
	}
	var links []codeLink
	for _, ripple := range impact.ChangedWith {
		links = append(links, codeLink{Name: ripple.Path, About: ripple.Why, Link: r.Link("code", "symbol", "./"+ripple.Path)})
	}
	return links, nil
}

// searchCommits lists the commits whose messages match the query.
func searchCommits(r *request) ([]history.Commit, error) {
	const size = 5
	found, err := r.engine.Code.Search(r.ctx, r.caller, codemap.SearchRequest{Query: r.Value("q"), Scope: code.Commits, N: new(size)})
	return found.Commits, err
}
