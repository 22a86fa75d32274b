package route

import (
	"testing"

	"mesh/engine/code/outline"
)

func FuzzAdd(f *testing.F) {
	for i, e := range examples {
		f.Add(uint8(i), e.source)
	}
	f.Fuzz(func(t *testing.T, like uint8, source string) {
		file := withRoutes(examples[int(like)%len(examples)].path, source)
		for _, def := range file.Defs {
			if def.Kind == outline.Route && (def.Name == "" || def.Line < 1 || int(def.Parent) >= len(file.Defs)) {
				t.Errorf("a route is %+v", def)
			}
		}
	})
}
