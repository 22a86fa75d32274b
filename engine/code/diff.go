package code

import (
	"context"
	"fmt"
	"slices"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/git"
)

// Diffed is what a diff does to the code. The tests' own definitions are left out.
type Diffed struct {
	Files      int          `json:"files"`
	Signatures Few[Change]  `json:"public_signatures,omitzero"` // removed or changed
	GonePublic int          `json:"removed_public,omitempty"`
	AtRisk     Few[Risk]    `json:"likely_to_break,omitzero"`
	Moved      Few[Change]  `json:"moved,omitzero"`
	Edited     Few[Mention] `json:"edited,omitzero"`
	Added      Few[Mention] `json:"added,omitzero"`
	NewPublic  int          `json:"added_public,omitempty"` // they come first
	Removed    Few[Mention] `json:"removed,omitzero"`       // what was not public
	OtherFiles Few[string]  `json:"other_files,omitzero"`   // no code, or changed only in comments and layout
	Notes      []string     `json:"notes,omitempty"`
}

const shownChanges = 15

// Change is a definition that was removed, moved or given another signature.
type Change struct {
	Mention
	Before  string `json:"before,omitempty"`
	After   string `json:"after,omitempty"`
	Removed bool   `json:"removed,omitempty"` // At is where it was
	From    string `json:"from,omitempty"`    // the file that had it
}

// ImpactOfDiff tells what a diff changes, and what depends on that in the work tree and in linked repositories.
func ImpactOfDiff(ctx context.Context, g *index.Graph, linked []Linked, d git.Diff, files []git.FileChange, reach Reach) (out Impacted, err error) {
	if err := reach.check(); err != nil {
		return out, err
	}
	revisions, err := g.Revisions(ctx, d, files)
	if err != nil {
		return out, err
	}
	c := compare(revisions)
	out.Diff = c.describe(revisions)
	seeds, changed := c.seedsIn(g)
	known := findings{ofDiff: true, dangling: map[*index.Graph][]index.Edge{}, listed: map[index.Symbol]bool{}}
	risks, err := c.risks(g, linked, changed, known.dangling)
	if err != nil {
		return out, err
	}
	out.Diff.AtRisk = few(risks, shownChanges, func(r risk) Risk {
		known.listed[r.From] = true
		return r.describe()
	})
	for _, r := range risks {
		if r.From.File.IsTest() {
			known.touched = append(known.touched, r.hop)
		}
	}
	for _, s := range seeds {
		if s.File.IsTest() || s.Def().Kind == outline.Route {
			known.touched = append(known.touched, hop{Edge: index.Edge{From: s}})
		}
	}
	out.Effects, err = effectsOf(g, linked, seeds, known, reach)
	return out, err
}

// inGraph finds a definition of the diff's last end in the work tree, which may have moved on.
func inGraph(g *index.Graph, e *end) (index.Symbol, bool) {
	return g.File(e.File.Path).Counterpart(e.Symbol)
}

// seedsIn lists what the diff changes, with new signatures first. changed has the symbols that it edits or adds.
func (c *comparison) seedsIn(g *index.Graph) (seeds []index.Symbol, changed map[index.Symbol]bool) {
	changed = map[index.Symbol]bool{}
	inside := map[*index.File]bool{}
	for _, e := range c.after {
		inside[e.File] = inside[e.File] || e.N > 0 && (e.other == nil || e.edited())
	}
	for _, e := range c.after {
		if e.other != nil && !e.edited() && !e.moved() {
			continue
		}
		s, found := inGraph(g, e)
		if !found {
			continue
		}
		changed[s] = e.other == nil || e.edited()
		// A file's own lines are mostly imports, which follow from its other changes.
		if e.N > 0 && s.Def().Kind != outline.Namespace || e.N == 0 && !inside[e.File] {
			seeds = append(seeds, s)
		}
		if e.other == nil && s.Parent().Def().Kind == outline.Interface { // its implementations now lack a member
			seeds = append(seeds, s.Parent())
		}
	}
	return seeds, changed
}

func (c *comparison) describe(revisions []index.Revision) *Diffed {
	var signatures, moved, edited, added, removed []*end
	told := map[*index.Revision]bool{}
	list := func(into *[]*end, e *end) {
		if told[e.revision] = true; e.other != nil {
			told[e.other.revision] = true
		}
		if !e.File.IsTest() && e.Def().Kind != outline.Namespace {
			*into = append(*into, e)
		}
	}
	// A member goes without saying when the same befalls the type around it.
	with := func(e *end, befalls func(*end) bool) bool {
		parent := c.ends[e.Parent()]
		return parent.N > 0 && parent.Def().Kind != outline.Namespace && befalls(parent)
	}
	for _, e := range c.before {
		switch {
		case e.removed() && (e.N == 0 || with(e, (*end).removed)):
		case e.removed() && isAPI(e.Symbol), e.resigned() && isAPI(e.Symbol):
			list(&signatures, e)
		case e.removed():
			list(&removed, e)
		case e.edited() && e.N > 0:
			list(&edited, e.other)
		}
		if e.moved() && (e.N == 0 || c.renamed[e.File] != e.other.File && e.File.Path != e.other.File.Path && !with(e, (*end).moved)) {
			list(&moved, e)
		}
	}
	for _, e := range c.after {
		if e.other == nil && e.N > 0 && !with(e, func(parent *end) bool { return parent.other == nil }) {
			list(&added, e)
		}
	}
	for _, e := range c.after {
		if e.N == 0 && e.edited() && !told[e.revision] {
			list(&edited, e)
		}
	}
	for _, ends := range [][]*end{signatures, edited, added, removed} {
		slices.SortStableFunc(ends, func(a, b *end) int { return prominence(b) - prominence(a) })
	}
	named := func(e *end) Mention { return mention(e.Symbol) }
	out := &Diffed{
		Files: len(revisions), Signatures: few(signatures, shownChanges, signatureChange), Moved: few(moved, shownChanges, move),
		Edited: few(edited, shownChanges, named), Added: few(added, shownChanges, named), Removed: few(removed, shownChanges, named),
	}
	out.NewPublic = len(only(added, func(e *end) bool { return isAPI(e.Symbol) }))
	out.GonePublic = len(only(signatures, (*end).removed))
	out.noteFiles(revisions, told)
	return out
}

// prominence puts first what a reader most wants to hear of.
func prominence(e *end) (rank int) {
	kind := e.Def().Kind
	for _, applies := range []bool{e.N > 0, isAPI(e.Symbol), kind != outline.Field && kind != outline.Variable, e.other == nil, kind.IsType()} {
		if rank *= 2; applies {
			rank++
		}
	}
	return rank
}

func signatureChange(e *end) Change {
	if e.other == nil {
		return Change{Mention: mention(e.Symbol), Before: e.text(), Removed: true}
	}
	change := Change{Mention: mention(e.other.Symbol), Before: e.text(), After: e.other.text()}
	if change.Before == change.After {
		change.After += " (not public)"
	}
	return change
}

func move(e *end) Change { return Change{Mention: mention(e.other.Symbol), From: e.File.Path} }

func (d *Diffed) noteFiles(revisions []index.Revision, told map[*index.Revision]bool) {
	var others []git.FileChange
	var broken []string
	for i := range revisions {
		if r := &revisions[i]; isBroken(r) {
			broken = append(broken, r.Path)
		} else if !told[r] {
			others = append(others, r.FileChange)
		}
	}
	d.OtherFiles = few(others, shownChanges, func(f git.FileChange) string {
		return f.Path + map[byte]string{'A': " (new)", 'D': " (deleted)", 'R': " (was " + f.From + ")"}[f.Status]
	})
	if len(broken) > 1 {
		broken[0] += fmt.Sprintf(" and %d more", len(broken)-1)
	}
	if len(broken) > 0 {
		d.Notes = append(d.Notes, "syntax errors or conflict markers hide which signatures changed in "+broken[0])
	}
}
