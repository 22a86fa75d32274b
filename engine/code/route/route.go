// Package route finds the HTTP routes that a source file declares.
package route

import (
	"path"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// Limits for one file, past which it is partial.
const (
	mostCalls   = 5000
	mostRoutes  = 2000
	longestPath = 300
)

// Add appends a file's routes to its Defs, and a Ref from each to its handler.
// The file's Refs say where to look; the source has what they lack: named arguments, nesting and the names of groups.
func Add(file *outline.File, source []byte) {
	words := vocabulary()[family(file.Language)]
	if words == nil || len(file.Defs) == 0 {
		return
	}
	f := finder{file: file, groups: map[string]scope{}, marks: map[int32][]mark{}, known: map[string]bool{}}
	for _, c := range callsIn(file, source, words) {
		f.scopes = slices.DeleteFunc(f.scopes, func(s scope) bool { return s.end <= c.start })
		c.read(&f, c)
	}
	f.addMarked()
	f.addNextRoutes()
}

func family(language string) string {
	switch language {
	case "TypeScript", "TSX", "JSX":
		return "JavaScript"
	}
	return language
}

// finder reads a file's calls in the order of its text.
type finder struct {
	file   *outline.File
	uses   map[use][]outline.Ref // gathered when first needed
	scopes []scope               // the groups around the present call
	groups map[string]scope      // by the variable that holds one
	marks  map[int32][]mark      // by the Def that is decorated
	routes int
	known  map[string]bool
}

// scope is a stretch of text whose routes share a prefix.
type scope struct {
	start, end int
	prefix     string
	lastLine   int32 // on which a variable holds it
	rails      railsScope
}

func (f *finder) around() scope {
	if len(f.scopes) == 0 {
		return scope{start: -1}
	}
	return f.scopes[len(f.scopes)-1]
}

// prefix is that of the group on which a call is made, or else of the one around it.
func (f *finder) prefix(c call) string {
	around := f.around()
	if group, ok := f.groups[c.variable]; ok && group.start > around.start && c.Line <= group.lastLine {
		return group.prefix
	}
	return around.prefix
}

// open starts a group, which covers the call, those chained to it and the variable that it is given to.
func (f *finder) open(c call, prefix string) {
	group := scope{start: c.start, end: c.chainEnd, prefix: join(f.prefix(c), prefix), lastLine: 1 << 30}
	if from := f.file.Defs[c.From]; from.Kind.IsCallable() && !strings.Contains(c.assigned, ".") {
		group.lastLine = from.EndLine
	}
	if f.scopes = append(f.scopes, group); c.assigned != "" {
		f.groups[c.assigned] = group
	}
}

func (f *finder) add(methods []string, path string, line, endLine int32, h handler) {
	if len(methods) == 0 {
		methods = []string{"ANY"}
	}
	for _, method := range methods {
		if f.routes++; f.routes > mostRoutes {
			f.file.Partial = true
			return
		}
		def := outline.Def{Name: method + " " + join("", path), Kind: outline.Route, Flags: outline.Public, Line: line, EndLine: max(line, endLine)}
		if def.Signature = def.Name; h.name != "" {
			def.Signature += " -> " + h.name
		}
		for _, ref := range h.refs {
			ref.Target = f.fromOutside(ref)
			ref.From = int32(len(f.file.Defs))
			f.file.Refs = append(f.file.Refs, ref)
		}
		f.file.Defs = append(f.file.Defs, def)
	}
}

func join(prefix, path string) string {
	if prefix == "" && strings.HasPrefix(path, "^") { // a regular expression
		return path
	}
	if prefix != "" && (path == "" || path == "/") {
		return prefix
	}
	path = strings.TrimSuffix(prefix, "/") + "/" + strings.TrimPrefix(path, "/")
	return strings.ToValidUTF8(path[:min(len(path), longestPath)], "")
}

// imports reports whether the file imports a module whose name has one of the words, given with spaces between.
func (f *finder) imports(words string) bool {
	found, ok := f.known[words]
	if !ok {
		found = slices.ContainsFunc(f.file.Imports, func(i outline.Import) bool { return hasWord(i.Module, words) })
		f.known[words] = found
	}
	return found
}

// addNextRoutes reads the files that are routes by their place: Next.js's and SvelteKit's.
func (f *finder) addNextRoutes() {
	if family(f.file.Language) != "JavaScript" {
		return
	}
	name := "/" + strings.TrimSuffix(f.file.Path, path.Ext(f.file.Path))
	top := map[string]string{"route": "/app/", "+server": "/routes/"}[path.Base(name)]
	at, page := strings.LastIndex(name, top), strings.Index(name, "/pages/api/")
	for i, def := range f.file.Defs {
		switch {
		case i == 0 || def.Parent != 0 || def.Kind == outline.Route:
		case top != "" && at >= 0 && def.Flags&outline.Public != 0 && verb(def.Name) == def.Name:
			folders := slices.DeleteFunc(strings.Split(path.Dir(name[at+len(top)-1:]), "/"), func(folder string) bool {
				return strings.HasPrefix(folder, "(") // it only sorts files
			})
			f.add([]string{def.Name}, strings.Join(folders, "/"), def.Line, def.EndLine, f.declared(int32(i)))
		case page >= 0 && def.Flags&outline.Default != 0:
			f.add(nil, strings.TrimSuffix(name[page+len("/pages"):], "/index"), def.Line, def.EndLine, f.declared(int32(i)))
		}
	}
}
