package route

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

const mostMarks = 16 // on one Def, and paths in one

// mark is what one decorator says of a class or function.
type mark struct {
	name           string
	methods, paths []string
	line           int32
	client         bool // the routes are another program's
}

func (f *finder) mark(c call) {
	written := c.option("value", "path", "template", "rule", "uri")
	if name, _ := keyed(c.arg(0)); name == "" {
		written = cmp.Or(written, c.arg(0))
	}
	m := mark{name: c.name, methods: c.methods(), paths: literals(written), line: c.Line}
	switch {
	case strings.HasPrefix(written, "{") && m.paths == nil:
		m.paths = literals(call{args: []string{written}}.unwrapped().option("path"))
	case written != "" && m.paths == nil:
		m.paths = []string{spelled(written)}
	}
	m.client = c.name == c.method && len(c.args) > 0 // Retrofit's @GET("path")
	if m.paths = m.paths[:min(len(m.paths), mostMarks)]; len(f.marks[c.From]) < mostMarks {
		f.marks[c.From] = append(f.marks[c.From], m)
	}
}

func (f *finder) client(c call) { f.marks[c.From] = append(f.marks[c.From], mark{client: true}) }

func (f *finder) inController(c call) {
	if len(f.marks[f.file.Defs[c.From].Parent]) > 0 {
		f.mark(c)
	}
}

// withPath reads a decorator whose name is too common to mean a route without a path: @patch is also a mock.
func (f *finder) withPath(c call) {
	path, ok := literal(cmp.Or(c.option("path", "rule"), c.arg(0)))
	if !ok || path != "" && path[0] != '/' {
		return
	}
	methods := c.methods()
	if f.file.Language == "Rust" && c.method == "" {
		methods = verbs(strings.Join(c.args[1:], ","))
	} else if methods == nil {
		methods = []string{"GET"}
	}
	f.add(methods, join(f.prefix(c), path), c.Line, c.endLine, f.declared(c.From))
}

// addMarked joins the decorators of each method with each other and with those of its class.
func (f *finder) addMarked() {
	for _, at := range slices.Sorted(maps.Keys(f.marks)) {
		def, own := f.file.Defs[at], f.marks[at]
		class := f.marks[def.Parent]
		if f.file.Language == "PHP" && def.Kind.IsType() && f.invokable(at) {
			def.Kind = outline.Method
		}
		if !def.Kind.IsCallable() || slices.ContainsFunc(slices.Concat(own, class), func(m mark) bool { return m.client }) {
			continue
		}
		var prefixes []string
		for _, m := range class {
			prefixes = append(prefixes, m.paths...)
		}
		for _, m := range merged(own) {
			if m.paths == nil && prefixes == nil && (f.file.Language == "C#" || m.name == verb(m.name)) {
				continue // a convention or another class decides its path
			}
			for _, path := range f.joinAll(prefixes, m.paths) {
				controller := strings.TrimSuffix(f.file.Defs[def.Parent].Name, "Controller")
				if f.file.Language == "C#" {
					path = strings.NewReplacer("[controller]", controller, "[action]", strings.TrimSuffix(def.Name, "Async")).Replace(path)
				}
				f.add(m.methods, path, m.line, m.line, f.declared(at))
			}
		}
	}
}

// invokable reports whether a PHP class is itself a handler.
func (f *finder) invokable(class int32) bool {
	found := false
	for at := class + 1; int(at) < len(f.file.Defs) && f.file.Defs[at].Parent >= class; at++ {
		if len(f.marks[at]) > 0 {
			return false
		}
		found = found || f.file.Defs[at].Name == "__invoke"
	}
	return found
}

// merged pairs a decorator that has only a method, like @GET, with those that have only a path.
func merged(marks []mark) []mark {
	var methods []string
	for _, m := range marks {
		if m.paths == nil {
			methods = append(methods, m.methods...)
		}
	}
	pathOnly := func(m mark) bool { return m.methods == nil && m.paths != nil }
	if methods == nil || !slices.ContainsFunc(marks, pathOnly) {
		return marks
	}
	var whole []mark
	for _, m := range marks {
		if pathOnly(m) {
			m.methods = methods
		}
		if m.paths != nil {
			whole = append(whole, m)
		}
	}
	return whole
}

func (f *finder) joinAll(prefixes, paths []string) (joined []string) {
	if prefixes == nil {
		prefixes = []string{""}
	}
	if paths == nil {
		paths = []string{""}
	}
	for _, path := range paths {
		if absolute := strings.TrimPrefix(path, "~"); f.file.Language == "C#" && strings.HasPrefix(absolute, "/") {
			joined = append(joined, absolute)
			continue
		}
		for _, prefix := range prefixes[:min(len(prefixes), mostMarks)] {
			joined = append(joined, join(prefix, path))
		}
	}
	return joined
}
