package resolve

import (
	"path"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// rules are what sets a language apart.
type rules struct {
	family       string // languages that can use each other's names
	sharing      sharing
	locate       func(r *resolver, from int32, module string) value // finds what an import names; nil if it names a namespace
	indexes      []string                                           // the stems of files that stand for their folder
	constructor  string                                             // its name, if not that of its type
	callOperator string                                             // the method that runs when an instance is called
	bareMembers  bool                                               // a method names its type's members without this
	open         bool                                               // a bare name may come from a place that no import shows
	farOwners    bool                                               // an Owner may be declared in another scope
}

// sharing says which files see each other's top-level names.
type sharing uint8

const (
	private sharing = iota
	inFolder
	inNamespace
)

func languages() map[string]*rules {
	script := &rules{family: "js", locate: (*resolver).scriptModule, indexes: []string{"index"}, constructor: "constructor", open: true}
	c := &rules{family: "c", sharing: inNamespace, bareMembers: true, farOwners: true}
	jvm := &rules{family: "jvm", sharing: inNamespace, bareMembers: true, open: true, farOwners: true}
	return map[string]*rules{
		"Go":         {family: "go", sharing: inFolder, locate: (*resolver).goPackage},
		"Python":     {family: "python", locate: (*resolver).pythonModule, indexes: []string{"__init__"}, constructor: "__init__", callOperator: "__call__"},
		"Rust":       {family: "rust", locate: (*resolver).rustModule, indexes: []string{"mod", "lib", "main"}, farOwners: true},
		"Java":       {family: "jvm", sharing: inNamespace, bareMembers: true},
		"C#":         {family: "c#", sharing: inNamespace, bareMembers: true, farOwners: true},
		"Ruby":       {family: "ruby", sharing: inNamespace, constructor: "initialize", bareMembers: true, open: true, farOwners: true},
		"PHP":        {family: "php", sharing: inNamespace, constructor: "__construct", callOperator: "__invoke"},
		"JavaScript": script, "TypeScript": script, "TSX": script,
		"C": c, "C++": c,
		"Kotlin": jvm, "Scala": jvm,
		"": {}, // documents and manifests
	}
}

// Related reports whether code in one language can use the names of another.
func Related(a, b string) bool {
	if a == b {
		return true
	}
	all := languages()
	return all[a] != nil && all[b] != nil && all[a].family == all[b].family
}

// root is the scope around all namespaces.
func (l *rules) root() key { return scopeRoot.with(l.family) }

// home is the scope of a file's top-level names.
func (l *rules) home(file *outline.File) key {
	switch {
	case l.sharing == inNamespace:
		return l.root().child(file.Package)
	case l.sharing == private:
		return l.root().with(file.Path)
	case file.Package == "main" || strings.HasSuffix(file.Package, "_test"): // nothing imports these
		return l.root().with(path.Dir(file.Path)).with(file.Package)
	}
	return l.root().with(path.Dir(file.Path))
}

// modulePath is a file's path without its extension, or the folder that it stands for.
func (l *rules) modulePath(file string) string {
	file = strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), ".d")
	if slices.Contains(l.indexes, path.Base(file)) {
		return path.Dir(file)
	}
	return file
}

// everyday reports whether builtin types have a member of this name, so that a unique definition proves nothing.
func everyday(name string) bool {
	const names = " add addall addeventlistener all any append apply arg args asref assert asstr at back begin bind build bytes call cancel catch charat clear clone close" +
		" collect compare compareto concat contains containskey copy count create data decode default delete dispose done each emit empty" +
		" encode end endswith entries equal equals err error exec execute exists expect extend fetch filter finally find first firstordefault flatmap flush" +
		" fmt fold foreach format from front get getclass gethashcode getkey getmessage getname getorelse gettype getvalue group has hash hashcode" +
		" hasnext head id includes index indexof info init insert inspect into invoke isa isempty isfile isnone items iter iterator join key keys last len" +
		" length less list load lock log lower map match matches max merge message min mkstring name new next now of off on once open parse path" +
		" peek pop preventdefault print printf println push pushback put read readline reduce reject remove replace reset resolve respondto reverse run search seek" +
		" select send set shift size slice sort splice split start startswith stop str stream string strip sub substring sum swap take" +
		" test text then toa toarray toh toi toint tojson tolist tolong tos tostring tosym trim type unlock unwrap update upper use value valueof values" +
		" wait warn where write writeline writeln zip "
	return strings.Contains(names, " "+strings.ToLower(strings.ReplaceAll(strings.TrimRight(name, "?!"), "_", ""))+" ")
}

// ofCollection is a member that collections have in many languages, as a function.
func ofCollection(collection value, name string) value {
	switch strings.ToLower(name) {
	case "get", "get_mut", "at", "first", "firstordefault", "single", "last", "pop", "shift", "peek", "poll", "next", "find", "front", "back", "head":
		return listOf(collection.items[0])
	case "iter", "iter_mut", "into_iter", "iterator", "values", "filter", "where", "slice", "stream", "tolist", "rev", "reverse":
		return listOf(collection)
	}
	return listOf(value{})
}

// passesThrough reports whether a method of a pointer, option or lock gives the value inside, which is all that an Expr shows.
func passesThrough(name string) bool {
	switch name {
	case "unwrap", "expect", "clone", "as_ref", "as_mut", "borrow", "borrow_mut", "lock", "map_err", "context", "with_context", "ok", "dup":
		return true
	}
	return false
}
