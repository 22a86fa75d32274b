package dashboard

import (
	"path"

	"mesh/cmd/internal/words"
	"mesh/engine/code"
	"mesh/engine/code/history"
	"mesh/engine/ops/codemap"
)

// showImpact adds what may use the symbol or file without an edge to show for it, and the files that are likely to change with it.
func (v *codeView) showImpact(r *request, symbol *code.Detail) error {
	place := symbol.At
	if symbol.Kind == "file" { // its first line may belong to a definition
		place = fileAt(place)
	}
	impact, err := r.engine.Code.Impact(r.ctx, r.caller, codemap.ImpactRequest{Symbol: "./" + place, Depth: new(1)})
	if err != nil {
		return err
	}
	for _, ripple := range impact.ChangedWith {
		v.ChangedWith = append(v.ChangedWith, codeLink{Name: ripple.Path, About: ripple.Why, Link: r.Link("code", "symbol", "./"+ripple.Path)})
	}
	if impact.Effects == nil {
		return nil
	}

	v.Users = words.Users(impact.Effects)
	unresolved := listOf(r, "May use it", impact.Unresolved)
	for i, m := range impact.Unresolved.First {
		unresolved.Links[i].Kind = words.Place(path.Base(m.At), m.Lines)
	}
	v.Lists = append(v.Lists, unresolved)
	v.MentionedIn = codeList{Title: "Named in text or strings", More: impact.MentionedIn.Total - len(impact.MentionedIn.First)}
	for _, m := range impact.MentionedIn.First {
		v.MentionedIn.Links = append(v.MentionedIn.Links, codeLink{Name: words.Place(m.At, m.Lines)})
	}
	return nil
}

// searchCommits lists the commits whose messages match the query.
func searchCommits(r *request) ([]history.Commit, error) {
	const size = 5
	found, err := r.engine.Code.Search(r.ctx, r.caller, codemap.SearchRequest{Query: r.Value("q"), Scope: code.Commits, N: new(size)})
	return found.Commits, err
}
