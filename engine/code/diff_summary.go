package code

import (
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

	Paths []string `json:"-"` // of all the changed files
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

// changeLists has a diff's definitions by what happened to them.
type changeLists struct {
	signatures, moved, edited, added, removed []*definition

	explained map[*index.Revision]bool // the files in which some definition changed
}

func (l *changeLists) add(list *[]*definition, d *definition) {
	l.explained[d.revision] = true
	if d.other != nil {
		l.explained[d.other.revision] = true
	}
	if !d.File.IsTest() && d.Def().Kind != outline.Namespace {
		*list = append(*list, d)
	}
}

func (c *comparison) summary(revisions []index.Revision) *Diffed {
	l := c.changeLists()
	for _, list := range [][]*definition{l.signatures, l.edited, l.added, l.removed} {
		slices.SortStableFunc(list, func(a, b *definition) int { return prominence(b) - prominence(a) })
	}

	summary := &Diffed{
		Files:      len(revisions),
		Signatures: few(l.signatures, shownChanges, describeSignatureChange),
		GonePublic: len(filter(l.signatures, (*definition).removed)),
		Moved:      few(l.moved, shownChanges, describeMove),
		Edited:     few(l.edited, shownChanges, (*definition).mention),
		Added:      few(l.added, shownChanges, (*definition).mention),
		NewPublic:  len(filter(l.added, (*definition).isAPI)),
		Removed:    few(l.removed, shownChanges, (*definition).mention),
	}
	summary.addOtherFiles(revisions, l.explained)
	return summary
}

func (c *comparison) changeLists() *changeLists {
	l := &changeLists{explained: map[*index.Revision]bool{}}
	for _, d := range c.before {
		switch {
		case d.removed() && (d.N == 0 || c.parentWas(d, (*definition).removed)):
			// A file is told by its definitions, and a member by its type.
		case (d.removed() || d.signatureChanged()) && d.isAPI():
			l.add(&l.signatures, d)
		case d.removed():
			l.add(&l.removed, d)
		case d.edited() && d.N > 0:
			l.add(&l.edited, d.other)
		}
		if d.moved() && (d.N == 0 || c.movedAlone(d)) {
			l.add(&l.moved, d)
		}
	}

	for _, d := range c.after {
		if d.added() && d.N > 0 && !c.parentWas(d, (*definition).added) {
			l.add(&l.added, d)
		}
	}

	// A file is listed itself only if no definition explains its change.
	for _, d := range c.after {
		if d.N == 0 && d.edited() && !l.explained[d.revision] {
			l.add(&l.edited, d)
		}
	}
	return l
}

// parentWas reports whether something happened to the type or function around a definition.
func (c *comparison) parentWas(d *definition, happened func(*definition) bool) bool {
	parent := c.bySymbol[d.Parent()]
	return parent.N > 0 && parent.Def().Kind != outline.Namespace && happened(parent)
}

// movedAlone reports whether a definition went to another file without its file or its type.
func (c *comparison) movedAlone(d *definition) bool {
	withFile := c.renamed[d.File] == d.other.File || d.File.Path == d.other.File.Path
	return !withFile && !c.parentWas(d, (*definition).moved)
}

// prominence is higher for what a reader most wants to hear of. Each trait outweighs all those after it.
func prominence(d *definition) int {
	kind := d.Def().Kind
	traits := []bool{
		d.N > 0,
		d.isAPI(),
		kind != outline.Field && kind != outline.Variable,
		d.other == nil,
		kind.IsType(),
	}
	rank := 0
	for _, has := range traits {
		rank *= 2
		if has {
			rank++
		}
	}
	return rank
}

func describeSignatureChange(d *definition) Change {
	if d.other == nil {
		return Change{Mention: d.mention(), Before: d.declaration(), Removed: true}
	}
	change := Change{Mention: d.other.mention(), Before: d.declaration(), After: d.other.declaration()}
	if change.Before == change.After {
		change.After += " (not public)"
	}
	return change
}

func describeMove(d *definition) Change {
	return Change{Mention: d.other.mention(), From: d.File.Path}
}

// addOtherFiles lists the files that no definition explains, and notes those that could not be compared.
func (d *Diffed) addOtherFiles(revisions []index.Revision, explained map[*index.Revision]bool) {
	var others []git.FileChange
	var broken []string
	for i := range revisions {
		r := &revisions[i]
		switch {
		case gainedSyntaxErrors(r):
			broken = append(broken, r.Path)
		case !explained[r]:
			others = append(others, r.FileChange)
		}
	}
	d.OtherFiles = few(others, shownChanges, describeFile)

	if len(broken) == 0 {
		return
	}
	note := "syntax errors or conflict markers hide which signatures changed in " + broken[0]
	if len(broken) > 1 {
		note += fmt.Sprintf(" and %d more", len(broken)-1)
	}
	d.Notes = append(d.Notes, note)
}

func describeFile(f git.FileChange) string {
	switch f.Status {
	case 'A':
		return f.Path + " (new)"
	case 'D':
		return f.Path + " (deleted)"
	case 'R':
		return f.Path + " (was " + f.From + ")"
	}
	return f.Path
}
