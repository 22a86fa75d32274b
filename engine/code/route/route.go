// Package route finds the HTTP routes that a source file declares.
//
// frameworks.go lists the calls and decorators that may declare a route, each with the function that reads it.
package route

import (
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// Limits for one file. One with more calls or routes is marked as partial, and a longer path is cut short.
const (
	maxCalls     = 5000
	maxRoutes    = 2000
	maxPathBytes = 300
)

// Add appends a file's routes to its Defs, and a Ref from each to its handler.
// The file's Refs say where to look; the source has what they lack: named arguments, nesting and the names of groups.
func Add(file *outline.File, source []byte) {
	keywords := keywordsByLanguage()[family(file.Language)]
	if keywords == nil || len(file.Defs) == 0 {
		return
	}

	f := finder{
		file:            file,
		groupByVariable: map[string]group{},
		decorators:      map[int32][]decorator{},
		importCache:     map[string]bool{},
	}
	for _, c := range findCalls(file, source, keywords) {
		f.closeGroupsBefore(c.start)
		f.router = f.routerOf(c)
		c.read(&f, c)
	}
	f.router = ""
	f.addDecoratedRoutes()
	f.addFileRoutes()
}

// family is the language under which frameworks.go lists another's frameworks.
func family(language string) string {
	switch language {
	case "TypeScript", "TSX", "JSX":
		return "JavaScript"
	}
	return language
}

// finder reads a file's calls in the order of its text, and adds the routes that they declare.
type finder struct {
	file   *outline.File
	routes int    // how many have been found
	router string // the one that the current call is on

	groups          []group // those around the current call, outermost first
	groupByVariable map[string]group
	decorators      map[int32][]decorator // by the Def that is decorated

	refCache    map[refKey][]outline.Ref // built on first use
	importCache map[string]bool          // the answers of imports
}

// addCall adds the route that a call declares, below the prefix of its group.
func (f *finder) addCall(c call, methods []string, path string, h handler) {
	f.add(methods, join(f.prefix(c), path), c.Line, c.endLine, h)
}

// add adds a route for each method, or one for any method if none is given.
func (f *finder) add(methods []string, path string, line, endLine int32, h handler) {
	if len(methods) == 0 {
		methods = []string{"ANY"}
	}
	for _, method := range methods {
		f.routes++
		if f.routes > maxRoutes {
			f.file.Partial = true
			return
		}

		name := method + " " + join("", path)
		def := outline.Def{Name: name, Signature: name, Kind: outline.Route, Flags: outline.Public, Line: line, EndLine: max(line, endLine)}
		if h.name != "" {
			def.Signature += " -> " + h.name
		}
		f.belongTo(f.router, line)
		for _, ref := range h.refs {
			ref.Target = f.targetWithoutThis(ref)
			ref.From = int32(len(f.file.Defs))
			f.file.Refs = append(f.file.Refs, ref)
		}
		f.file.Defs = append(f.file.Defs, def)
	}
}

// imports reports whether the file imports a module whose name has one of the words, which are separated by spaces.
func (f *finder) imports(words string) bool {
	found, cached := f.importCache[words]
	if !cached {
		found = slices.ContainsFunc(f.file.Imports, func(i outline.Import) bool { return hasWord(i.Module, words) })
		f.importCache[words] = found
	}
	return found
}

// join puts one slash between a prefix and a path.
func join(prefix, path string) string {
	if prefix == "" && strings.HasPrefix(path, "^") { // a regular expression
		return path
	}
	if prefix != "" && (path == "" || path == "/") {
		return prefix
	}
	joined := strings.TrimSuffix(prefix, "/") + "/" + strings.TrimPrefix(path, "/")
	return strings.ToValidUTF8(joined[:min(len(joined), maxPathBytes)], "")
}
