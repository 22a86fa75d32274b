package survey

import (
	"path"
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// nameGroup is the names that are expected to look alike.
type nameGroup struct{ language, kind string }

func (g nameGroup) String() string { return g.language + " " + g.kind }

// styledName is a name whose form shows a style.
type styledName struct {
	index.Symbol
	name  string
	style nameStyle
}

// styledNames groups the names in all of the repository's own code.
func (sc *scope) styledNames() map[nameGroup][]styledName {
	u := usageOf(sc.Graph)
	byGroup := map[nameGroup][]styledName{}
	for _, f := range sc.users {
		if strings.HasSuffix(f.Path, ".d.ts") { // it describes others' code
			continue
		}
		for _, s := range f.Symbols() {
			group, name := classifyName(s)
			if group.kind != "" && name.style != noStyle && !u.isNamedByOthers(s) {
				byGroup[group] = append(byGroup[group], name)
			}
		}
	}
	return byGroup
}

// isNamedByOthers reports whether a method's name may be set by a type that it overrides, or by whatever its object is handed to.
func (u usage) isNamedByOthers(s index.Symbol) bool {
	if s.Def().Kind != outline.Method {
		return false
	}
	return len(u.bases[s]) > 0 || s.IsConstructor() || isProtocol(s) || isInValue(s) ||
		s.File.Language != "Go" && styleOf(s.Def().Name) != nativeStyle(s.File) && u.hasForeignBase(s.Parent(), 0)
}

// nativeStyle is what a language's own library calls its methods. A subclass of others' code that departs from it seldom had the choice.
func nativeStyle(f *index.File) nameStyle {
	switch f.Language {
	case "Python", "Ruby", "Rust", "C", "C++":
		return snakeCase
	case "C#":
		return pascalCase
	}
	return camelCase
}

// classifyName gives a group with no kind for what follows no convention. Fields, for one, mirror outside formats.
func classifyName(s index.Symbol) (nameGroup, styledName) {
	def := s.Def()
	group := nameGroup{language: s.File.Language}
	name := styledName{Symbol: s, name: def.Name}
	switch {
	case s.N == 0:
		group.kind = "files"
		name.name, _, _ = strings.Cut(path.Base(s.File.Path), ".")
	case def.Kind.IsType() && def.Kind != outline.Alias:
		group.kind = "types"
	case def.Kind == outline.Function:
		group.kind = "functions"
	case def.Kind == outline.Method:
		group.kind = "methods"
	case def.Kind == outline.Variable:
		group.kind = "variables"
	default:
		return group, name
	}

	name.style = styleOf(name.name)
	isCapital := name.style == pascalCase
	switch {
	case group.language == "Go" && s.N > 0 && (isCapital || name.style == camelCase):
		name.style = mixedCaps
	case isCapital && group.kind == "variables": // it holds a class
		name.style = noStyle
	case isCapital && group.kind == "functions" && (isJavaScript(s.File.Language) || def.Flags&outline.Decorated != 0): // a component or constructor
		name.style = noStyle
	case s.N == 0 && name.style != kebabCase && name.style != snakeCase && isJavaScript(s.File.Language) && definesName(s.File, name.name):
		name.style = noStyle // it is called after what it exports
	}
	if group.language == "TSX" && s.N > 0 {
		group.language = "TypeScript"
	}
	return group, name
}

func definesName(f *index.File, name string) bool {
	return slices.ContainsFunc(f.Outline().Defs, func(def outline.Def) bool { return strings.EqualFold(def.Name, name) })
}
