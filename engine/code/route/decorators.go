package route

// Routes that are declared by decorators, annotations and attributes.

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const (
	maxDecorators = 16 // on one Def
	maxPaths      = 16 // in one decorator, or on one class
)

// decorator is what one decorator says of a class or function.
type decorator struct {
	name           string
	methods, paths []string
	line           int32
	isClient       bool // it describes the routes of another program
}

// readDecorator notes a decorator. It becomes a route in addDecoratedRoutes, once all are known.
func (f *finder) readDecorator(c call) {
	if len(f.decorators[c.From]) >= maxDecorators {
		return
	}
	paths := decoratorPaths(c)
	f.decorators[c.From] = append(f.decorators[c.From], decorator{
		name:     c.name,
		methods:  c.methods(),
		paths:    paths[:min(len(paths), maxPaths)],
		line:     c.Line,
		isClient: c.isUpperCaseMethod() && len(c.args) > 0, // Retrofit's @GET("path")
	})
}

func decoratorPaths(c call) []string {
	arg := c.option("value", "path", "template", "rule", "uri")
	if arg == "" && !isOption(c.arg(0)) {
		arg = c.arg(0)
	}
	paths := stringLiterals(arg)
	switch {
	case paths != nil || arg == "":
		return paths
	case strings.HasPrefix(arg, "{"): // NestJS's @Controller({path: "users"})
		return stringLiterals(findOption(items(arg), "path"))
	}
	return []string{computedPath(arg)}
}

func (f *finder) readClientDecorator(c call) {
	f.decorators[c.From] = append(f.decorators[c.From], decorator{isClient: true})
}

// readDecoratorInController reads one that means a route only in a class that is decorated too.
func (f *finder) readDecoratorInController(c call) {
	class := f.file.Defs[c.From].Parent
	if len(f.decorators[class]) > 0 {
		f.readDecorator(c)
	}
}

// readDecoratorWithPath reads one whose name is too common to mean a route without a path: @patch is also a mock.
func (f *finder) readDecoratorWithPath(c call) {
	path, ok := stringLiteral(cmp.Or(c.option("path", "rule"), c.arg(0)))
	if !ok || path != "" && path[0] != '/' {
		return
	}
	methods := c.methods()
	if f.file.Language == "Rust" && c.method == "" { // #[route("/a", method = "GET", method = "PUT")]
		methods = httpMethods(strings.Join(c.args[1:], ","))
	} else if methods == nil {
		methods = []string{"GET"}
	}
	f.addCall(c, methods, path, f.definedHandler(c.From))
}

// addDecoratedRoutes makes routes of the decorators that have been noted.
func (f *finder) addDecoratedRoutes() {
	for _, at := range slices.Sorted(maps.Keys(f.decorators)) {
		def := f.file.Defs[at]
		if def.Kind.IsCallable() || f.isInvokablePHPClass(at) {
			f.addRoutesOf(at)
		}
	}
}

// addRoutesOf combines a handler's decorators with each other and with those of its class.
func (f *finder) addRoutesOf(at int32) {
	def := f.file.Defs[at]
	own := f.decorators[at]
	ofClass := f.decorators[def.Parent]
	isClient := func(d decorator) bool { return d.isClient }
	if slices.ContainsFunc(own, isClient) || slices.ContainsFunc(ofClass, isClient) {
		return
	}

	var prefixes []string
	for _, d := range ofClass {
		prefixes = append(prefixes, d.paths...)
	}
	inCSharp := f.file.Language == "C#"
	for _, d := range mergeDecorators(own) {
		// Without any path, ASP.NET goes by a convention, and JAX-RS by another class.
		isJAXRS := d.name == httpMethod(d.name)
		if d.paths == nil && prefixes == nil && (inCSharp || isJAXRS) {
			continue
		}
		for _, path := range f.joinAll(prefixes, d.paths) {
			if inCSharp {
				path = fillASPNETTokens(path, f.file.Defs[def.Parent].Name, def.Name)
			}
			f.add(d.methods, path, d.line, d.line, f.definedHandler(at))
		}
	}
}

// isInvokablePHPClass reports whether a class is itself a handler: it has __invoke, and no member with a route of its own.
func (f *finder) isInvokablePHPClass(class int32) bool {
	defs := f.file.Defs
	if f.file.Language != "PHP" || !defs[class].Kind.IsType() {
		return false
	}
	invokable := false
	for at := class + 1; int(at) < len(defs) && defs[at].Parent >= class; at++ {
		if len(f.decorators[at]) > 0 {
			return false
		}
		if defs[at].Name == "__invoke" {
			invokable = true
		}
	}
	return invokable
}

// mergeDecorators pairs those that have only a method, like @GET, with those that have only a path.
func mergeDecorators(decorators []decorator) []decorator {
	var methods []string
	for _, d := range decorators {
		if d.paths == nil {
			methods = append(methods, d.methods...)
		}
	}
	pathOnly := func(d decorator) bool { return d.methods == nil && d.paths != nil }
	if methods == nil || !slices.ContainsFunc(decorators, pathOnly) {
		return decorators
	}

	var merged []decorator
	for _, d := range decorators {
		if pathOnly(d) {
			d.methods = methods
		}
		if d.paths != nil {
			merged = append(merged, d)
		}
	}
	return merged
}

// joinAll joins each prefix with each path.
func (f *finder) joinAll(prefixes, paths []string) []string {
	if prefixes == nil {
		prefixes = []string{""}
	}
	if paths == nil {
		paths = []string{""}
	}
	var joined []string
	for _, path := range paths {
		// In ASP.NET, a path that starts with / or ~/ ignores the prefix.
		absolute := strings.TrimPrefix(path, "~")
		if f.file.Language == "C#" && strings.HasPrefix(absolute, "/") {
			joined = append(joined, absolute)
			continue
		}
		for _, prefix := range prefixes[:min(len(prefixes), maxPaths)] {
			joined = append(joined, join(prefix, path))
		}
	}
	return joined
}
