package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mesh/engine/code/outline"
)

// describe writes an outline as lines that tests can name.
func describe(file *outline.File) (lines []string) {
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	names := make([]string, len(file.Defs))
	if file.Package != "" {
		add("package %s", file.Package)
	}
	for i, def := range file.Defs {
		names[i] = def.Name
		if def.Owner != "" {
			names[i] = def.Owner + "::" + def.Name
		}
		if def.Parent != 0 {
			names[i] = names[def.Parent] + "." + names[i]
		}
		words := []string{string(def.Kind), names[i]}
		for bit, flag := range []string{"public", "abstract", "decorated", "default"} {
			if def.Flags&(1<<bit) != 0 {
				words = append(words, flag)
			}
		}
		if def.Type != "" {
			words = append(words, "=", string(def.Type))
		}
		for _, base := range def.Bases {
			words = append(words, "<", string(base))
		}
		add("%s", strings.Join(words, " "))
		add("%s: %s", names[i], def.Signature)
		add("%s @ %d-%d", names[i], def.Line, def.EndLine)
		if def.Doc != "" {
			add("%s doc %q", names[i], def.Doc)
		}
	}
	for _, in := range file.Imports {
		add("import %s|%s|%s", in.Module, in.Name, in.As)
	}
	for _, ref := range file.Refs {
		add("%s %s %s", names[ref.From], []string{"calls", "uses", "has", "inherits"}[ref.Kind], ref.Target)
	}
	return lines
}

// example is source, and lines that its description has. No line may contain what follows a "!".
type example struct{ name, source, want string }

func checkExamples(t *testing.T, path string, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			file := Parse(path, []byte(e.source))
			got := describe(file)
			if file.Partial {
				t.Error("the outline is partial")
			}
			for want := range strings.Lines(strings.TrimSpace(e.want)) {
				want = strings.TrimSpace(want)
				if banned, ok := strings.CutPrefix(want, "!"); ok {
					if slices.ContainsFunc(got, func(line string) bool { return strings.Contains(line, banned) }) {
						t.Errorf("has %s", banned)
					}
				} else if !slices.Contains(got, want) {
					t.Errorf("lacks %s", want)
				}
			}
			if t.Failed() {
				t.Log("\n" + strings.Join(slices.DeleteFunc(got, func(line string) bool { return strings.Contains(line, " @ ") }), "\n"))
			}
		})
	}
}
