package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"mesh/engine/code/outline"
)

// rules say how a language finds names.
type rules struct {
	family  string // languages that can use each other's names; empty for documents and manifests
	sharing sharing

	// findModule finds the file or folder that an import names. It is nil if imports name namespaces.
	findModule func(r *resolver, from int32, module string) value

	indexFiles   []string // the files that stand for their folder, without extensions
	constructor  string   // the constructor's name, unless it is named after its type
	callOperator string   // the method that runs when an instance is called

	implicitThis  bool // a method can name its type's members without this
	hiddenImports bool // a bare name may come from a place that no import shows
	extensions    bool // a member may be declared in another scope than its type
}

// The families are hashed into stored keys, so their values must not change.
const (
	cFamily      = "c"
	csharpFamily = "c#"
	goFamily     = "go"
	jsFamily     = "js"
	jvmFamily    = "jvm"
	phpFamily    = "php"
	pythonFamily = "python"
	rubyFamily   = "ruby"
	rustFamily   = "rust"
)

// sharing says which files see each other's top-level names.
type sharing uint8

const (
	inFile sharing = iota
	inFolder
	inNamespace
)

// languages gives the rules for each outline.File.Language.
func languages() map[string]*rules {
	js := &rules{
		family: jsFamily, findModule: (*resolver).javaScriptModule, indexFiles: []string{"index"},
		constructor: "constructor", hiddenImports: true,
	}
	c := &rules{family: cFamily, sharing: inNamespace, implicitThis: true, extensions: true}
	jvm := &rules{family: jvmFamily, sharing: inNamespace, implicitThis: true, hiddenImports: true, extensions: true}

	return map[string]*rules{
		"":           {}, // documents and manifests
		"C":          c,
		"C++":        c,
		"C#":         {family: csharpFamily, sharing: inNamespace, implicitThis: true, extensions: true},
		"Go":         {family: goFamily, sharing: inFolder, findModule: (*resolver).goPackage},
		"Java":       {family: jvmFamily, sharing: inNamespace, implicitThis: true},
		"JavaScript": js,
		"Kotlin":     jvm,
		"PHP":        {family: phpFamily, sharing: inNamespace, constructor: "__construct", callOperator: "__invoke"},
		"Python": {
			family: pythonFamily, findModule: (*resolver).pythonModule, indexFiles: []string{"__init__"},
			constructor: "__init__", callOperator: "__call__",
		},
		"Ruby": {
			family: rubyFamily, sharing: inNamespace, constructor: "initialize",
			implicitThis: true, hiddenImports: true, extensions: true,
		},
		"Rust": {
			family: rustFamily, findModule: (*resolver).rustModule, indexFiles: []string{"mod", "lib", "main"},
			extensions: true,
		},
		"Scala":      jvm,
		"Swift":      {family: "swift", sharing: inNamespace, constructor: "init", callOperator: "callAsFunction", implicitThis: true, extensions: true},
		"TSX":        js,
		"TypeScript": js,
	}
}

var allRules = sync.OnceValue(languages)

// rulesOf gives a language's rules, or those of documents.
func rulesOf(language string) *rules {
	return cmp.Or(allRules()[language], allRules()[""])
}

// Related reports whether code in one language can use the names of another.
func Related(a, b string) bool {
	if a == b {
		return true
	}
	all := allRules()
	return all[a] != nil && all[b] != nil && all[a].family == all[b].family
}

// IsCode is false for the languages of documents and manifests.
func IsCode(language string) bool { return rulesOf(language).isCode() }

// isCode is false for documents and manifests.
func (l *rules) isCode() bool { return l.family != "" }

// key hashes a name within the language's family, for one kind of lookup.
func (l *rules) key(kind key, name string) key { return kind.with(l.family).with(name) }

// root is the scope around all namespaces.
func (l *rules) root() key { return scopeRoot.with(l.family) }

// fileScope is the scope of a file's top-level names.
func (l *rules) fileScope(file *outline.File) key {
	switch l.sharing {
	case inNamespace:
		return l.root().child(file.Package)
	case inFile:
		return l.root().with(file.Path)
	}
	folder := l.root().with(path.Dir(file.Path))
	if file.Package == "main" || strings.HasSuffix(file.Package, "_test") { // nothing can import these
		return folder.with(file.Package)
	}
	return folder
}

// modulePath is a file's path without its extension, or the folder that it stands for.
func (l *rules) modulePath(file string) string {
	if slices.Contains([]string{".vue", ".svelte", ".astro", ".erb", ".ipynb"}, path.Ext(file)) {
		return file // it must not be taken for the module of its name beside it
	}
	file = strings.TrimSuffix(file, path.Ext(file))
	file = strings.TrimSuffix(file, ".d") // as in a.d.ts
	if slices.Contains(l.indexFiles, path.Base(file)) {
		return path.Dir(file)
	}
	return file
}

// isTarget reports whether a name in code can mean the definition.
// A namespace that any file may reopen is only a part of other names, except in Ruby, where a module is a value.
func (l *rules) isTarget(def *outline.Def) bool {
	switch def.Kind {
	case outline.Section, outline.Route, outline.Mount, outline.Service:
		return false
	case outline.Namespace:
		return l.sharing != inNamespace || l.family == rubyFamily
	}
	return true
}
