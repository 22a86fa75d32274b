package survey

import (
	"context"
	"maps"
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/code/resolve"
)

// fileImport is one of a file's imports, with the file that it names.
type fileImport struct {
	outline.Import
	from *index.File
	to   *index.File // nil for a module from outside
}

// importsAmong resolves the imports of some files, which must be in order of their paths. It passes over tests.
func importsAmong(files []*index.File) (imports []fileImport) {
	outlines := make([]*outline.File, len(files))
	for i, f := range files {
		outlines[i] = f.Outline()
	}
	program := resolve.NewProgram(outlines)
	for i, f := range files {
		if isDocument(f) || f.IsTest() {
			continue
		}
		for _, d := range program.Dependencies(int32(i)) {
			found := fileImport{Import: d.Import, from: f}
			if d.File >= 0 {
				found.to = files[d.File]
			}
			imports = append(imports, found)
		}
	}
	return imports
}

// makes reports whether a change wrote an import, or moved the file that has it. Without a change, every import counts.
func (c *Change) makes(i fileImport) bool {
	return c.adds(i.from.Path, int(i.Line), int(i.Line)) || c.formerPath(i.from.Path) != i.from.Path
}

// formerFiles is the work tree's files as they were before a change, and the text of those that differ.
func (c *Change) formerFiles(ctx context.Context, g *index.Graph) (files []*index.File, texts map[string]string, err error) {
	byPath := map[string]*index.File{}
	for _, f := range g.Files {
		if !c.touches(f.Path) {
			byPath[f.Path] = f
		}
	}
	texts = map[string]string{}
	err = c.eachFormer(ctx, func(name string, content []byte) {
		if f := index.Read(name, content); f != nil {
			byPath[name] = f
			texts[name] = string(content)
		}
	})
	files = slices.SortedFunc(maps.Values(byPath), func(a, b *index.File) int { return strings.Compare(a.Path, b.Path) })
	return files, texts, err
}

func isJavaScript(language string) bool {
	return slices.Contains([]string{"JavaScript", "TypeScript", "TSX", "Vue", "Svelte", "Astro"}, language)
}
