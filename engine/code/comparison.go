package code

import (
	"cmp"
	"path"
	"slices"

	"mesh/engine/code/document"
	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// comparison pairs the definitions before a diff with those after it.
type comparison struct {
	before, after []*definition // in the order of their files
	bySymbol      map[index.Symbol]*definition
	renamed       map[*index.File]*index.File
}

// definition is a symbol on one side of a diff.
type definition struct {
	index.Symbol
	revision  *index.Revision
	name      string // empty for a file
	signature string // without what a formatter may change
	digest    int64
	other     *definition // the same one on the other side, or nil
}

func compare(revisions []index.Revision) *comparison {
	c := &comparison{bySymbol: map[index.Symbol]*definition{}, renamed: map[*index.File]*index.File{}}
	for i := range revisions {
		r := &revisions[i]
		c.before = append(c.before, c.definitionsIn(r, r.Before)...)
		c.after = append(c.after, c.definitionsIn(r, r.After)...)
	}

	// From the surest likeness to the weakest. Overloads find each other by signature before they go by order.
	c.pairBy(sameFile | sameKind | sameSignature | sameBody)
	c.pairBy(sameFile | sameKind | sameSignature)
	c.pairBy(sameLanguage | sameKind | sameSignature | sameBody)
	c.pairBy(sameFile | sameKind)
	c.pairBy(sameFile)
	c.pairBy(sameLanguage | sameKind | sameSignature)
	c.pairBy(sameFolder | sameLanguage | sameKind)

	c.findRenames()
	return c
}

func (c *comparison) definitionsIn(r *index.Revision, v *index.Version) []*definition {
	// A file that is still there but has no outline, such as one that grew too large, has lost no definitions.
	lostOutline := r.After == nil && r.Status != 'D' && r.Status != 'R'
	if v == nil || lostOutline || !isCode(v.File) {
		return nil
	}

	var definitions []*definition
	for _, s := range v.Symbols() {
		d := &definition{Symbol: s, revision: r, digest: v.Digests[s.N]}
		if s.N > 0 {
			d.name = s.Name()
			d.signature = index.NormalSignature(v.Text(s.N).Signature)
		}
		definitions = append(definitions, d)
		c.bySymbol[s] = d
	}
	return definitions
}

// isCode is false of documents and manifests, but true of a description of an API.
func isCode(f *index.File) bool {
	if !document.Reads(f.Path) {
		return true
	}
	return slices.ContainsFunc(f.Outline().Defs[1:], func(d outline.Def) bool {
		return d.Kind != outline.Section && d.Kind != outline.Service
	})
}

// likeness is what two definitions must share, besides their name, to be paired.
type likeness uint8

const (
	sameFile likeness = 1 << iota
	sameFolder
	sameLanguage
	sameKind
	sameSignature
	sameBody
)

// pairKey is equal for definitions that have a likeness.
type pairKey struct {
	name, place, language, signature string
	kind                             outline.Kind
	digest                           int64
}

func (l likeness) keyOf(d *definition) pairKey {
	key := pairKey{name: d.name}
	if l&sameFile != 0 {
		key.place = d.revision.Path
	}
	if l&sameFolder != 0 {
		key.place = path.Dir(d.File.Path)
	}
	if l&sameLanguage != 0 {
		key.language = d.File.Language
	}
	if l&sameKind != 0 {
		key.kind = d.Def().Kind
	}
	if l&sameSignature != 0 {
		key.signature = d.signature
	}
	if l&sameBody != 0 {
		key.digest = d.digest
	}
	return key
}

// pairBy pairs, in order, the definitions that are still single and have a likeness.
func (c *comparison) pairBy(l likeness) {
	single := map[pairKey][]*definition{}
	for _, d := range c.after {
		if d.other == nil {
			key := l.keyOf(d)
			single[key] = append(single[key], d)
		}
	}
	for _, d := range c.before {
		if d.other != nil {
			continue
		}
		key := l.keyOf(d)
		if alike := single[key]; len(alike) > 0 && mayPair(d, alike[0]) {
			pair(d, alike[0])
			single[key] = alike[1:]
		}
	}
}

func pair(before, after *definition) {
	before.other = after
	after.other = before
}

// mayPair keeps apart what is alike only by chance. Files and namespaces do not move to another file, nor does a test become code.
func mayPair(a, b *definition) bool {
	if a.revision == b.revision {
		return true
	}
	return a.N > 0 && a.Def().Kind != outline.Namespace && a.File.IsTest() == b.File.IsTest()
}

// findRenames notes the renames that git saw. It also pairs a deleted file with a new one that
// has most of its definitions, which git cannot do while the new one is untracked.
func (c *comparison) findRenames() {
	type move struct{ from, to *index.File }
	moved := map[move]int{}
	for _, d := range c.before {
		if d.other == nil {
			continue
		}
		from, to := d.File, d.other.File
		switch {
		case d.N == 0 && d.revision.Status == 'R':
			c.renamed[from] = to
		case d.revision.Status == 'D' && d.other.revision.Status == 'A':
			moved[move{from, to}]++
			isMost := 2*moved[move{from, to}] >= max(from.Size(), to.Size())
			oldFile := c.bySymbol[index.Symbol{File: from}]
			newFile := c.bySymbol[index.Symbol{File: to}]
			if isMost && oldFile.other == nil && newFile.other == nil {
				c.renamed[from] = to
				pair(oldFile, newFile)
			}
		}
	}
}

func gainedSyntaxErrors(r *index.Revision) bool {
	return r.Before != nil && r.After != nil && r.Before.State != index.Partial && r.After.State == index.Partial
}

// added is asked of a definition after the diff.
func (d *definition) added() bool { return d.other == nil }

// removed is asked of a definition before the diff. New syntax errors, such as a conflict's markers, may only be hiding it.
func (d *definition) removed() bool { return d.other == nil && !gainedSyntaxErrors(d.revision) }

func (d *definition) moved() bool {
	if d.other == nil {
		return false
	}
	return d.File.Path != d.other.File.Path || d.File.Outline().Package != d.other.File.Outline().Package
}

func (d *definition) signatureChanged() bool {
	if d.other == nil || d.N == 0 || gainedSyntaxErrors(d.revision) {
		return false
	}
	// With the same digest, only a comment in the signature differs. A field may have no digest of its own.
	codeChanged := d.digest != d.other.digest || d.Def().Kind == outline.Field
	return d.signature != d.other.signature && codeChanged || d.IsPublic() != d.other.IsPublic()
}

func (d *definition) edited() bool {
	return d.other != nil && (d.digest != d.other.digest || d.signatureChanged())
}

// isAPI reports whether other packages can reach the definition.
func (d *definition) isAPI() bool {
	for s := d.Symbol; s.N > 0 && s.Def().Kind != outline.Namespace; s = s.Parent() {
		if !s.IsPublic() {
			return false
		}
	}
	return !d.File.IsTest()
}

// declaration is the signature as it was written, or else the name.
func (d *definition) declaration() string {
	v := d.revision.After
	if v == nil || v.File != d.File {
		v = d.revision.Before
	}
	return cmp.Or(v.Text(d.N).Signature, d.name)
}

func (d *definition) mention() Mention { return mention(d.Symbol) }

// inWorkTree finds a definition from after the diff in the work tree, which may have changed since.
func (d *definition) inWorkTree(g *index.Graph) (index.Symbol, bool) {
	return g.File(d.File.Path).Counterpart(d.Symbol)
}
