package anchor

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"sort"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/guard"
)

// file is one version of a file, split into tokens and pieces.
type file struct {
	path   string
	folder bool
	opaque bool // it is there, but is no text that Mesh reads: binary, huge or a link
	broken bool // it has syntax errors, so a definition that was not found may still be there
	isCode bool

	lines  []string
	tokens []token
	pieces []*piece

	dictionary *dictionary
}

// An outliner is index.Read, or gives the same sooner.
type outliner func(name string, content []byte) *index.File

// parseFile takes nil content for a file that could not be read.
func parseFile(name string, content []byte, d *dictionary, outlineOf outliner) *file {
	f := &file{path: name, dictionary: d}
	source, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content) // it replaces what it cannot read
	if content == nil || bytes.IndexByte(source, 0) >= 0 {
		f.opaque = true
		return f
	}
	text := strings.ReplaceAll(string(withKeysOnOwnLines(name, source)), "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	f.lines = strings.Split(text, "\n")
	f.tokens = lex(text, dialectOf(name, text))

	if isData(name) {
		f.pieces = keysOf(f)
		return f
	}
	outlined := outlineOf(name, []byte(text))
	if outlined == nil {
		f.pieces = keysOf(f)
		return f
	}
	f.isCode = !isProse(name)
	f.broken = outlined.State == index.Partial
	f.pieces = definitionsOf(f, outlined)
	return f
}

// withKeysOnOwnLines lays JSON out in one way, however it was saved.
func withKeysOnOwnLines(name string, source []byte) []byte {
	var indented bytes.Buffer
	if !strings.EqualFold(path.Ext(name), ".json") || json.Indent(&indented, source, "", "  ") != nil {
		return source
	}
	return indented.Bytes()
}

// isData reports a file that is made of keys. The code index outlines a few such, but only as services and routes.
func isData(name string) bool {
	extensions := []string{".json", ".jsonc", ".yaml", ".yml", ".toml", ".mod", ".ini", ".cfg", ".txt", ".xml"}
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

func definitionsOf(f *file, outlined *index.File) []*piece {
	var pieces []*piece
	for _, symbol := range outlined.Symbols()[1:] {
		def := symbol.Def()
		if def.Kind == outline.Namespace || def.Kind == outline.Service || def.Kind == outline.Mount {
			continue
		}
		p := &piece{
			file:     f,
			name:     symbol.Name(),
			callable: def.Kind.IsCallable() || def.Kind == outline.Route,
			isType:   def.Kind.IsType(),
			spans:    []span{{first: int(def.Line), last: int(max(def.Line, def.EndLine))}},
		}
		pieces = append(pieces, p)
	}
	return mergeNamesakes(pieces)
}

// mergeNamesakes makes one piece of the overloads of a function, or of a key that a list repeats.
func mergeNamesakes(pieces []*piece) []*piece {
	byName := map[string]*piece{}
	var merged []*piece
	for _, p := range pieces {
		if first := byName[p.name]; first != nil {
			first.spans = append(first.spans, p.spans...)
			continue
		}
		byName[p.name] = p
		merged = append(merged, p)
	}
	return merged
}

// whole is the file as one piece.
func (f *file) whole() *piece {
	return &piece{file: f, name: f.path, isFile: true, spans: []span{{first: 1, last: len(f.lines)}}}
}

// piece finds a piece by the hash of its name.
func (f *file) piece(name Hash) *piece {
	for _, p := range f.pieces {
		if hashOf(p.name) == name {
			return p
		}
	}
	return nil
}

// tokensIn gives the tokens that start on some lines.
func (f *file) tokensIn(s span) []token {
	from := sort.Search(len(f.tokens), func(i int) bool { return int(f.tokens[i].line) >= s.first })
	to := sort.Search(len(f.tokens), func(i int) bool { return int(f.tokens[i].line) > s.last })
	return f.tokens[from:max(from, to)]
}

// passage gives some lines to the guard, with those around them, since a secret's name may stand above or below it.
func (f *file) passage(spans ...span) guard.Passage {
	const margin = 4
	var lines []string
	for _, s := range spans {
		lines = append(lines, f.lines[max(0, s.first-1-margin):min(s.last+margin, len(f.lines))]...)
	}
	return guard.NewPassage(strings.Join(lines, "\n"))
}

// isPeripheral reports a file that facts are seldom about unless they say so: a test, an example or a document.
func isPeripheral(name string) bool {
	if (&index.File{Path: name}).IsTest() || isProse(name) {
		return true
	}
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if slices.Contains([]string{"example", "examples", "playground", "docs", "vendor", "node_modules", "fixtures", "testdata", "bench", "benchmarks", "locales"}, folder) {
			return true
		}
	}
	return strings.Contains(path.Base(name), "lock.") || strings.HasSuffix(name, ".lock") || strings.HasSuffix(name, ".sum")
}
