package code

import (
	"slices"

	"mesh/engine/code/fit"
)

// This file says what a reply can lose when it is too long. A list of uses keeps an item, so that none looks empty.

// part is the list as fit shortens it, which leaves its total as it is.
func (f *Few[T]) part(name string, weight fit.Weight) fit.Part {
	return fit.List(name, &f.First, weight)
}

// Parts lists what can be shortened.
func (f *Found) Parts() []fit.Part {
	switch {
	case f.Symbol != nil:
		return f.Symbol.parts()
	case f.Folder != nil:
		return f.Folder.parts()
	}
	return f.candidateParts()
}

func (a *Ambiguity) candidateParts() []fit.Part {
	return []fit.Part{
		a.Candidates.part("candidates", fit.Outline).AtLeast(2),
		fit.Details("signatures", a.Candidates.First, signatureOf, fit.Useful),
	}
}

func (d *Detail) parts() []fit.Part {
	slices.SortStableFunc(d.Members.First, func(a, b Mention) int { return a.obscurity - b.obscurity })
	return append(linesParts(d.Callers, d.UsedBy, d.Unresolved),
		fit.Text("doc", &d.Doc, fit.Useful),
		d.Members.part("members", fit.Outline).AtLeast(1),
		fit.Details("signatures", d.Members.First, signatureOf, fit.Chief),
		d.Callers.part("callers", fit.Chief).AtLeast(1),
		d.Extends.part("extends", fit.Chief).AtLeast(1),
		d.ExtendedBy.part("extended_by", fit.Useful).AtLeast(1),
		d.UsedBy.part("used_by", fit.Useful).AtLeast(1),
		d.Unresolved.part("unresolved", fit.Useful).AtLeast(1),
		d.Callees.part("callees", fit.Useful),
		fit.List("overloads", &d.Overloads, fit.Useful),
		d.Imports.part("imports", fit.Aside),
		fit.List("ambiguous_calls", &d.AmbiguousCall, fit.Useful),
		d.AlsoNamed.part("also_named", fit.Aside),
	)
}

// linesPart keeps one place with hundreds of uses from taking all the room.
func linesPart(lines *[]int32) fit.Part {
	const firstLines = 10
	return fit.List("lines", lines, fit.Chief).AtLeast(firstLines)
}

func linesParts(lists ...Some) (parts []fit.Part) {
	for _, list := range lists {
		for i := range list.First {
			parts = append(parts, linesPart(&list.First[i].Lines))
		}
	}
	return parts
}

func signatureOf(m *Mention) *string {
	if m.Signature == "" {
		return nil
	}
	return &m.Signature
}

func (folder *Folder) parts() []fit.Part {
	symbolsOf := func(e *Entry) *[]string {
		if len(e.Symbols) == 0 {
			return nil
		}
		return &e.Symbols
	}
	return []fit.Part{
		fit.Text("doc", &folder.Doc, fit.Useful),
		fit.CountedList("entries", &folder.Entries, &folder.Unlisted, fit.Outline).AtLeast(1),
		fit.Details("symbols", folder.Entries, symbolsOf, fit.Chief),
		folder.Routes.part("routes", fit.Aside),
	}
}

// Parts lists what can be shortened.
func (i *Impacted) Parts() []fit.Part {
	parts := i.candidateParts()
	if i.Diff != nil {
		parts = append(parts, i.Diff.parts()...)
	}
	if i.Effects != nil {
		parts = append(parts, i.effectParts()...)
	}
	const likeliestFiles = 5
	return append(parts, fit.List("changed_with", &i.ChangedWith, fit.Useful).AtLeast(likeliestFiles))
}

func (e *Effects) effectParts() []fit.Part {
	const nearestTests = 5
	parts := linesParts(e.Dependents, e.Unresolved)
	for i := range e.MentionedIn.First {
		parts = append(parts, linesPart(&e.MentionedIn.First[i].Lines))
	}
	return append(parts,
		e.Dependents.part("dependents", fit.Chief).AtLeast(1),
		fit.CountedList("tests", &e.Tests, &e.MoreTests, fit.Chief).AtLeast(nearestTests),
		e.Dependencies.part("dependencies", fit.Chief).AtLeast(1),
		e.Unresolved.part("unresolved", fit.Useful).AtLeast(1),
		fit.CountedList("routes", &e.Routes, &e.MoreRoutes, fit.Useful).AtLeast(1),
		e.MentionedIn.part("mentioned_in", fit.Aside).AtLeast(1),
	)
}

func (d *Diffed) parts() []fit.Part {
	var parts []fit.Part
	for i := range d.AtRisk.First {
		parts = append(parts, linesPart(&d.AtRisk.First[i].Lines))
	}
	return append(parts,
		d.AtRisk.part("likely_to_break", fit.Chief).AtLeast(1),
		d.Signatures.part("public_signatures", fit.Useful).AtLeast(1),
		d.Edited.part("edited", fit.Aside),
		d.Moved.part("moved", fit.Aside),
		d.Removed.part("removed", fit.Aside),
		d.Added.part("added", fit.Aside),
		d.OtherFiles.part("other_files", fit.Aside),
	)
}
