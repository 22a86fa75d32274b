package code

import (
	"cmp"
	"path"
	"slices"

	"mesh/engine/code/document"
	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// end is a definition at one end of a diff.
type end struct {
	index.Symbol
	revision        *index.Revision
	name, signature string
	digest          int64
	other           *end // the same definition at the other end
}

// comparison is the definitions at both ends of a diff, in the order of their files.
type comparison struct {
	before, after []*end
	ends          map[index.Symbol]*end
	renamed       map[*index.File]*index.File
}

func compare(revisions []index.Revision) *comparison {
	c := &comparison{ends: map[index.Symbol]*end{}, renamed: map[*index.File]*index.File{}}
	for i := range revisions {
		r := &revisions[i]
		c.before, c.after = append(c.before, c.endsOf(r, r.Before)...), append(c.after, c.endsOf(r, r.After)...)
	}
	type key struct {
		place, name, detail string
		kind                outline.Kind
		digest              int64
	}
	// From the surest likeness to the weakest. Overloads find each other by signature before they go by order.
	for _, keyOf := range []func(*end) key{
		func(e *end) key { return key{e.revision.Path, e.name, e.signature, e.Def().Kind, e.digest} },
		func(e *end) key { return key{e.revision.Path, e.name, e.signature, e.Def().Kind, 0} },
		func(e *end) key { return key{e.File.Language, e.name, e.signature, e.Def().Kind, e.digest} },
		func(e *end) key { return key{e.revision.Path, e.name, "", e.Def().Kind, 0} },
		func(e *end) key { return key{place: e.revision.Path, name: e.name} },
		func(e *end) key { return key{e.File.Language, e.name, e.signature, e.Def().Kind, 0} },
		func(e *end) key { return key{path.Dir(e.File.Path), e.name, e.File.Language, e.Def().Kind, 0} },
	} {
		waiting := map[key][]*end{}
		for _, e := range c.after {
			if e.other == nil {
				waiting[keyOf(e)] = append(waiting[keyOf(e)], e)
			}
		}
		for _, e := range c.before {
			if k := keyOf(e); e.other == nil && len(waiting[k]) > 0 && mayPair(e, waiting[k][0]) {
				e.other, waiting[k] = waiting[k][0], waiting[k][1:]
				e.other.other = e
			}
		}
	}
	c.findRenames()
	return c
}

// mayPair keeps apart what is alike only by chance: a file, a namespace or a test is not found again in another file's code.
func mayPair(a, b *end) bool {
	return a.revision == b.revision || a.N > 0 && a.Def().Kind != outline.Namespace && a.File.IsTest() == b.File.IsTest()
}

func (c *comparison) endsOf(r *index.Revision, v *index.Version) (ends []*end) {
	if v == nil || !isCode(v.File) || r.Status != 'D' && r.After == nil && r.Status != 'R' {
		return nil
	}
	for _, s := range v.Symbols() {
		e := &end{Symbol: s, revision: r, digest: v.Digests[s.N]}
		if s.N > 0 {
			e.name, e.signature = s.Name(), index.NormalSignature(v.Text(s.N).Signature)
		}
		ends, c.ends[s] = append(ends, e), e
	}
	return ends
}

// isCode is false of documents and manifests, but true of a description of an API.
func isCode(f *index.File) bool {
	return !document.Reads(f.Path) || slices.ContainsFunc(f.Outline().Defs[1:], func(d outline.Def) bool { return d.Kind != outline.Section && d.Kind != outline.Service })
}

// findRenames also pairs a deleted file with a new one that has most of its definitions, as git cannot while that is untracked.
func (c *comparison) findRenames() {
	votes := map[[2]*index.File]int{}
	for _, e := range c.before {
		switch {
		case e.other == nil:
		case e.N == 0 && e.revision.Status == 'R':
			c.renamed[e.File] = e.other.File
		case e.revision.Status == 'D' && e.other.revision.Status == 'A':
			files := [2]*index.File{e.File, e.other.File}
			old, now := c.ends[index.Symbol{File: e.File}], c.ends[index.Symbol{File: e.other.File}]
			if votes[files]++; 2*votes[files] >= max(e.File.Size(), e.other.File.Size()) && old.other == nil && now.other == nil {
				c.renamed[e.File], old.other, now.other = e.other.File, now, old
			}
		}
	}
}

// removed is false in a file that has gained syntax errors, such as a conflict's markers, since they may only hide it.
func (e *end) removed() bool { return e.other == nil && !isBroken(e.revision) }

func isBroken(r *index.Revision) bool {
	return r.After != nil && r.After.State == index.Partial && r.Before != nil && r.Before.State != index.Partial
}

func (e *end) moved() bool {
	return e.other != nil && (e.File.Path != e.other.File.Path || e.File.Outline().Package != e.other.File.Outline().Package)
}

func (e *end) resigned() bool {
	return e.other != nil && e.N > 0 && !isBroken(e.revision) &&
		(e.signature != e.other.signature && (e.digest != e.other.digest || e.Def().Kind == outline.Field) || e.IsPublic() != e.other.IsPublic())
}

func (e *end) edited() bool { return e.other != nil && (e.digest != e.other.digest || e.resigned()) }

func (e *end) text() string {
	v := e.revision.After
	if v == nil || v.File != e.File {
		v = e.revision.Before
	}
	return cmp.Or(v.Text(e.N).Signature, e.name)
}

// isAPI reports whether other packages can reach a symbol.
func isAPI(s index.Symbol) bool {
	for ; s.N > 0 && s.Def().Kind != outline.Namespace; s = s.Parent() {
		if !s.IsPublic() {
			return false
		}
	}
	return !s.File.IsTest()
}
