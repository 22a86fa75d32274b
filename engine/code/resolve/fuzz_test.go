package resolve_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"mesh/engine/code/outline"
)

// One file of a program is replaced. Every edge must lead to a definition, and be the same each time.
func FuzzResolve(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.txtar") // the pattern is valid
	programs := make([][]*outline.File, len(paths))
	for p, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for i, file := range archive.Files {
			programs[p] = append(programs[p], parserFor(file.Name)(file.Name, file.Data))
			f.Add(uint8(p), uint8(i), file.Data)
		}
	}
	f.Fuzz(func(t *testing.T, program, file uint8, source []byte) {
		files := slices.Clone(programs[int(program)%len(programs)])
		at := int(file) % len(files)
		if files[at] = parserFor(files[at].Path)(files[at].Path, source); files[at] == nil {
			return
		}
		if first, second := describe(files), describe(files); !slices.Equal(first, second) {
			t.Errorf("first %q, then %q", first, second)
		}
	})
}
