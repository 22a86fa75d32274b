package route

import (
	"cmp"
	"strings"
)

// isOnLaravelRouter also knows the variables that Lumen and Slim use.
func isOnLaravelRouter(c call) bool {
	first, _, _ := strings.Cut(c.receiver, ".")
	return first == "Route" || first == "$router" || first == "$app" || first == "$group"
}

// readLaravelGroup reads Route::prefix('admin') and Route::group(['prefix' => 'admin'], ...).
func (f *finder) readLaravelGroup(c call) {
	prefix := firstStringLiteral(c.unwrapped().option("prefix"))
	if prefix == "" {
		prefix = stringOrSymbol(c.arg(0))
	}
	if prefix != "" && isOnLaravelRouter(c) {
		f.openGroup(c, prefix)
	}
}

// readLaravelRoute reads Route::get('path', handler) and its like.
func (f *finder) readLaravelRoute(c call) {
	methods := c.methods()
	if c.name == "match" && len(c.args) > 2 { // Route::match(['get', 'post'], 'path', handler)
		methods = httpMethods(c.args[0])
		c.args = c.args[1:]
	}
	path, ok := stringLiteral(c.arg(0))
	if !ok || len(c.args) < 2 || !isOnLaravelRouter(c) {
		return
	}

	switch c.name {
	case "view":
		f.addCall(c, []string{"GET"}, path, handler{})
	case "resource", "apiResource":
		f.addLaravelResource(c, join(f.prefix(c), path))
	default:
		f.addCall(c, methods, path, f.laravelHandler(c, "__invoke"))
	}
}

func (f *finder) addLaravelResource(c call, path string) {
	only := laravelResourceOption(c, "only")
	except := laravelResourceOption(c, "except")
	if c.name == "apiResource" { // it has no forms
		except += " create edit"
	}
	paths := resourcePaths{collection: path, member: join(path, "{"+singular(lastName(path))+"}")}
	for _, a := range filterActions(paths.actions("create", "store"), only, except) {
		f.add([]string{a.method}, a.path, c.Line, c.Line, f.laravelHandler(c, a.name))
	}
}

// laravelResourceOption is the text that follows the name in ['only' => [...]] or ->only(...).
func laravelResourceOption(c call, name string) string {
	_, rest, _ := strings.Cut(c.arg(2)+c.chained, name)
	end := strings.IndexAny(rest, ")]")
	if end < 0 {
		return ""
	}
	return rest[:end]
}

// laravelHandler reads [Users::class, 'show'], 'Users@show', a closure, or Users::class, which takes the default action.
func (f *finder) laravelHandler(c call, defaultAction string) handler {
	arg := c.args[1]
	text := firstStringLiteral(arg)
	class, _, namesClass := strings.Cut(strings.TrimLeft(arg, "["+whiteSpace), "::class")
	if namesClass && !isInlineFunction(arg) {
		return phpMethodHandler(class, cmp.Or(text, defaultAction), c.Line)
	}
	if class, action, ok := strings.Cut(text, "@"); ok {
		return phpMethodHandler(class, action, c.Line)
	}
	return f.argumentHandler(c, arg)
}

func phpMethodHandler(class, method string, line int32) handler {
	class = strings.TrimPrefix(class, `\`)
	class = strings.ReplaceAll(class, `\`, ".")
	return namedHandler(lastName(class)+"::"+method, class+"()."+method, line)
}
