package index

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mesh/engine/code/document"
	"mesh/engine/code/layout"
	"mesh/engine/code/outline"
	"mesh/engine/stamp"
)

// File is one version of a source file. It never changes.
type File struct {
	Path     string
	Language string
	State    State
	Lines    int

	id         int32
	stamp      stamp.Stamp
	sum        int64
	labels     []label // for each definition
	links      []link
	repeats    []repeat
	unresolved []unresolvedName
	encoded    []byte
	outline    func() *outline.File
	texts      []Text // only of a file that is not in the index
}

// label is what a scan needs of a definition, which spares it decoding the outline.
type label struct {
	name uint32 // the hash of its name in lower case
	key  uint32 // identifies it in each version of the file
}

// Text is a definition's signature and doc. They are stored apart, since few questions need them.
type Text struct{ Signature, Doc string }

// Read outlines a file that is not on disk, such as a committed version. It is nil if there is nothing to outline.
func Read(name string, content []byte) *File {
	parsed, state := parse(name, content)
	if parsed == nil {
		return nil
	}
	f := &File{Path: name, State: state, texts: textsOf(parsed)}
	f.setParsed(parsed)
	return f
}

// Read is the function Read for a caller that needs no Texts. It does not parse the version that the graph has.
func (g *Graph) Read(name string, content []byte) *File {
	if f := g.File(name); f != nil && f.Size() > 0 && f.sum == sumOf(content) {
		return f
	}
	return Read(name, content)
}

// setParsed fills in the file from its outline.
func (f *File) setParsed(parsed *outline.File) {
	f.Language = parsed.Language
	f.Lines = int(parsed.Defs[0].EndLine)
	f.labels = labelsOf(parsed.Defs)
	f.setOutline(layout.Encode(*parsed, outlineLayout))
}

// labelsOf gives each definition a key that is made of its name, owner, kind and parent, so that it outlasts a move within the file.
func labelsOf(defs []outline.Def) []label {
	labels := make([]label, len(defs))
	taken := make(map[uint32]bool, len(defs))
	for i, def := range defs {
		key := hash(def.Name) ^ 3*hash(def.Owner) ^ 5*hash(string(def.Kind))
		key += 31 * labels[def.Parent].key
		for taken[key] { // an overload
			key++
		}
		taken[key] = true
		labels[i] = label{name: nameHash(def.Name), key: key}
	}
	return labels
}

func nameHash(name string) uint32 { return hash(strings.ToLower(name)) }

func textsOf(parsed *outline.File) []Text {
	texts := make([]Text, len(parsed.Defs))
	for i, def := range parsed.Defs {
		texts[i] = Text{def.Signature, def.Doc}
	}
	return texts
}

// setOutline keeps an encoded outline, to decode when it is first asked for.
func (f *File) setOutline(encoded []byte) {
	name := f.Path
	language := f.Language
	f.encoded = encoded
	f.outline = sync.OnceValue(func() *outline.File {
		decoded := layout.Decode(encoded, outlineLayout)
		decoded.Path = name
		decoded.Language = language
		return &decoded
	})
}

// Outline is the file's definitions and imports, without Signatures, Docs and Refs. It is nil for a file that was skipped.
func (f *File) Outline() *outline.File {
	if f == nil || len(f.labels) == 0 {
		return nil
	}
	return f.outline()
}

// Size is how many definitions it has, with itself.
func (f *File) Size() int { return len(f.labels) }

// Symbols lists the file's definitions, the file itself first.
func (f *File) Symbols() []Symbol {
	symbols := make([]Symbol, len(f.labels))
	for i := range symbols {
		symbols[i] = Symbol{f, int32(i)}
	}
	return symbols
}

// Counterpart finds in this file the definition that s is in another version of it.
func (f *File) Counterpart(s Symbol) (Symbol, bool) { return f.find(s.File.labels[s.N].key, s.N) }

// find returns the definition with a key. It looks first at the place where it is likely to be.
func (f *File) find(key uint32, likely int32) (Symbol, bool) {
	if f == nil {
		return Symbol{}, false
	}
	if int(likely) >= len(f.labels) || f.labels[likely].key != key {
		likely = int32(slices.IndexFunc(f.labels, func(l label) bool { return l.key == key }))
	}
	return Symbol{f, likely}, likely >= 0
}

// IsTest reports whether the file is a test.
func (f *File) IsTest() bool { return IsTest(f.Path) }

// IsChangelog reports whether the file is a document that lists what each release changed.
func (f *File) IsChangelog() bool {
	if !document.IsProse(f.Language) {
		return false
	}
	stem, _, _ := strings.Cut(strings.ToLower(path.Base(f.Path)), ".")
	switch stem {
	case "news", "release-notes", "release_notes", "releasenotes", "change-log", "change_log":
		return true
	}
	return strings.HasPrefix(stem, "changelog") || stem == "changes"
}

// IsTest reports whether a path is that of a test, by the names that each language's tools look for.
func IsTest(name string) bool {
	dir, base := path.Split(name)
	return isTestFolder(dir) || isTestName(base)
}

func isTestFolder(dir string) bool {
	for folder := range strings.SplitSeq(strings.ToLower(dir), "/") {
		afterLastDot := folder[strings.LastIndexByte(folder, '.')+1:] // as in Shop.Tests
		switch afterLastDot {
		case "test", "tests", "__tests__", "spec", "testdata", "androidtest", "e2e":
			return true
		}
	}
	return false
}

func isTestName(base string) bool {
	stem, _, _ := strings.Cut(base, ".")
	if stem == "test" || stem == "tests" || stem == "conftest" || strings.HasPrefix(stem, "test_") {
		return true
	}
	for _, suffix := range []string{"_test", "_spec", "_unittest", "Test", "Tests"} {
		if strings.HasSuffix(stem, suffix) {
			return true
		}
	}
	return strings.Contains(base, ".test.") || strings.Contains(base, ".spec.")
}
