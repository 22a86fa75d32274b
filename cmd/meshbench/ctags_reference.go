package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"mesh/cmd/internal/scratch"
)

// definition is a function, method or type, as either side reports it.
type definition struct {
	Name, Kind, Language, File string
	Line                       int
}

// comparedKinds are ctags' words for functions, methods and types, by its names for languages.
func comparedKinds() map[string]string {
	return map[string]string{
		"C":          "function struct union enum typedef",
		"C++":        "function class struct union enum typedef",
		"C#":         "method class struct interface enum", // its typedefs are imports
		"Go":         "func methodSpec struct interface type talias",
		"Java":       "method class interface enum annotation",
		"JavaScript": "function generator method getter setter class",
		"Kotlin":     "method class interface object typealias",
		"PHP":        "function class interface trait",
		"Python":     "function member class",
		"Ruby":       "method singletonMethod class module",
		"Rust":       "function method struct enum interface typedef",
		"Scala":      "method type",
		"TypeScript": "function generator method class interface enum alias",
	}
}

// scalaParser stands in for the one that ctags lacks: a line that starts with a defining keyword, after any
// annotations and modifiers. Unlike the grammar's own tags, it also sees what the grammar fails to parse.
func scalaParser() []string {
	const start = `--regex-Scala=/^[ \t]*(@[^ ]+ +|(abstract|case|final|implicit|infix|inline|opaque|open|override|package|` +
		`private|protected|sealed|transparent)(\[[A-Za-z0-9_]+\])? +)*`
	const name = " +([A-Za-z_$][A-Za-z0-9_$]*(_=)?|`[^`]+`|[-+*\\/\\\\<>=!&|^%~?:#@]+)/"
	return []string{
		"--langdef=Scala",
		"--map-Scala=+.scala",
		"--kinddef-Scala=m,method,methods",
		"--kinddef-Scala=t,type,types",
		start + "(def)" + name + `\5/m/`,
		start + "(class|object|trait|enum|type)" + name + `\5/t/`,
	}
}

// ctagsDefinitions runs ctags over every tracked file.
func ctagsDefinitions(w scratch.World, ctags string) ([]definition, error) {
	files, err := w.Run("git", "ls-files", "-z")
	if err != nil {
		return nil, err
	}
	kinds := comparedKinds()
	args := slices.Concat([]string{"--options=NONE"}, scalaParser(), []string{
		"--languages=" + strings.Join(slices.Collect(maps.Keys(kinds)), ","),
		"--map-TypeScript=+.tsx",
		"--output-format=json",
		"--fields=NFKlnEP",
		"--pattern-length-limit=0",
		"--sort=no",
		"--links=no",
		"-L",
		"-",
	})
	out, err := w.Feed(strings.ReplaceAll(files, "\x00", "\n"), ctags, args...)
	if err != nil {
		return nil, err
	}
	var found []definition
	for line := range strings.Lines(out) {
		var t tag
		if err := json.Unmarshal([]byte(line), &t); err != nil {
			return nil, err
		}
		if t.Language == "C#" { // IList.Add implements Add
			t.Name = t.Name[strings.LastIndex(t.Name, ".")+1:]
		}
		if t.declaresItsName() && slices.Contains(strings.Fields(kinds[t.Language]), t.Kind) {
			found = append(found, definition{Name: t.Name, Kind: t.Kind, Language: t.Language, File: t.Path, Line: t.Line})
		}
	}
	return found, nil
}

// tag is a line of ctags' output. Its pattern holds the line of source.
type tag struct {
	Name, Kind, Language, Path, Extras, Pattern string
	Line                                        int
}

// declaresItsName is false for what is anonymous, and for two things that ctags always takes for something else.
func (t tag) declaresItsName() bool {
	switch t.Language + " " + t.Kind {
	case "Kotlin method": // or a lambda, perhaps named after its parameter
		return t.Name != "<lambda>" && strings.Contains(t.Pattern, "fun ")
	case "TypeScript alias": // or `import type A`, or a name that an alias only mentions
		return strings.Contains(t.Pattern, "type "+t.Name) && strings.ContainsAny(t.Pattern, "=<")
	}
	return !strings.Contains(t.Extras, "anonymous")
}
