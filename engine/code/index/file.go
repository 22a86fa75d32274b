package index

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mesh/engine/code/outline"
)

// File is one version of a source file. It never changes.
type File struct {
	Path     string
	Language string
	State    State
	Lines    int

	id      int32
	stamp   stamp
	sum     int64
	labels  []label // for each definition
	links   []link
	encoded []byte
	outline func() *outline.File
	texts   []Text // only of a file that is not in the index
}

// label is what a scan needs of a definition, which spares it decoding the outline.
type label struct {
	name uint32 // in lower case
	key  uint32 // the same in each version of the file
}

// Text is what a definition says of itself.
type Text struct{ Signature, Doc string }

// Read outlines a file that is not on disk, such as a committed version. It is nil if there is nothing to outline.
func Read(name string, content []byte) *File {
	parsed, state := parse(name, content)
	if parsed == nil {
		return nil
	}
	f := &File{Path: name, State: state, texts: textsOf(parsed)}
	f.describe(parsed)
	return f
}

func (f *File) describe(parsed *outline.File) {
	f.Language, f.Lines, f.labels = parsed.Language, int(parsed.Defs[0].EndLine), make([]label, len(parsed.Defs))
	f.setOutline(encode(*parsed, outlineLayout))
	taken := make(map[uint32]bool, len(parsed.Defs))
	for i, def := range parsed.Defs {
		key := hash(def.Name) ^ 3*hash(def.Owner) ^ 5*hash(string(def.Kind)) + 31*f.labels[def.Parent].key
		for taken[key] { // an overload
			key++
		}
		f.labels[i], taken[key] = label{nameHash(def.Name), key}, true
	}
}

func nameHash(name string) uint32 { return hash(strings.ToLower(name)) }

func textsOf(parsed *outline.File) []Text {
	texts := make([]Text, len(parsed.Defs))
	for i, def := range parsed.Defs {
		texts[i] = Text{def.Signature, def.Doc}
	}
	return texts
}

func (f *File) setOutline(encoded []byte) {
	name, language := f.Path, f.Language
	f.encoded, f.outline = encoded, sync.OnceValue(func() *outline.File {
		decoded := decode(encoded, outlineLayout)
		decoded.Path, decoded.Language = name, language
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

func (f *File) find(key uint32, likely int32) (Symbol, bool) {
	if f == nil {
		return Symbol{}, false
	}
	if int(likely) >= len(f.labels) || f.labels[likely].key != key {
		likely = int32(slices.IndexFunc(f.labels, func(l label) bool { return l.key == key }))
	}
	return Symbol{f, likely}, likely >= 0
}

// IsTest goes by the names that each language's tools look for.
func (f *File) IsTest() bool {
	dir, base := path.Split(f.Path)
	stem, _, _ := strings.Cut(base, ".")
	for folder := range strings.SplitSeq(strings.ToLower(dir), "/") {
		switch folder[strings.LastIndexByte(folder, '.')+1:] {
		case "test", "tests", "__tests__", "spec", "testdata", "androidtest", "e2e":
			return true
		}
	}
	return stem == "test" || stem == "tests" || stem == "conftest" || strings.HasPrefix(stem, "test_") ||
		strings.Contains(base, ".test.") || strings.Contains(base, ".spec.") ||
		slices.ContainsFunc([]string{"_test", "_spec", "_unittest", "Test", "Tests"}, func(suffix string) bool { return strings.HasSuffix(stem, suffix) })
}
