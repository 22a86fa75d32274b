package route

// Rails and Laravel, which name a controller's method by a string, and Sinatra.

import (
	"cmp"
	"slices"
	"strings"
)

// railsScope is what a block in routes.rb means for the routes in it.
type railsScope struct {
	module, controller string // as in "admin/" and "users"
	collection, member string // the paths of the resource around
}

type action struct{ method, name, path string }

// restActions lists what a resource has. A path that starts with a colon is a member's.
func restActions(create, store string) []action {
	return []action{
		{"GET", "index", ""}, {"POST", store, ""}, {"GET", create, create},
		{"GET", "show", ":"}, {"GET", "edit", ":edit"}, {"PATCH", "update", ":"}, {"PUT", "update", ":"}, {"DELETE", "destroy", ":"},
	}
}

// addActions adds the actions that a resource's only and except options leave.
func (f *finder) addActions(c call, actions []action, only, except string, paths railsScope, serve func(action string) handler) {
	for _, a := range actions {
		if only != "" && !slices.Contains(identifiers(only), a.name) || slices.Contains(identifiers(except), a.name) {
			continue
		}
		path := join(paths.collection, a.path)
		if rest, ok := strings.CutPrefix(a.path, ":"); ok {
			path = join(paths.member, rest)
		}
		f.add([]string{a.method}, path, c.Line, c.Line, serve(a.name))
	}
}

func (f *finder) inRails() bool {
	return strings.HasSuffix(f.file.Path, "routes.rb") || strings.Contains(f.file.Path, "config/routes/")
}

// symbol is the text of a Ruby string or symbol, or "".
func symbol(arg string) string {
	if name, ok := strings.CutPrefix(arg, ":"); ok && nameLength(name) == len(name) {
		return name
	}
	value, _ := literal(arg)
	return value
}

func (f *finder) rubyRoute(c call) {
	written, target, _ := strings.Cut(c.arg(0), "=>")
	path, around := symbol(strings.TrimSpace(written)), f.around()
	target = symbol(cmp.Or(c.option("to"), strings.TrimSpace(target)))
	switch {
	case c.receiver != "":
		return
	case c.block != "" && (strings.HasPrefix(path, "/") || path != "" && around.start >= 0): // Sinatra
		f.add(c.methods(), join(around.prefix, path), c.Line, c.endLine, f.passed(c, c.block))
		return
	case !f.inRails():
		return
	case c.name == "root":
		c.method, path, target = "GET", "/", cmp.Or(target, path)
	case path == "":
		return
	}
	prefix := around.prefix
	if on := symbol(c.option("on")); on != "" {
		prefix = around.rails.pathOf(on)
	}
	controller, action, whole := strings.Cut(target, "#")
	if !whole && c.option("to") == "" && !strings.Contains(c.arg(0), "=>") {
		controller, action = cmp.Or(symbol(c.option("controller")), around.rails.controller), cmp.Or(symbol(c.option("action")), path)
		if at := strings.LastIndexByte(action, '/'); controller == "" && at > 0 { // get "photos/search"
			controller, action = strings.TrimPrefix(action[:at], "/"), action[at+1:]
		}
	}
	f.add(c.methods(), join(prefix, path), c.Line, c.endLine, railsAction(around.rails.module, controller, action, c.Line))
}

func (s railsScope) pathOf(on string) string {
	if on == "member" {
		return s.member
	}
	return s.collection
}

func railsAction(module, controller, action string, line int32) handler {
	if controller == "" || action == "" || nameLength(action) < len(action) {
		return handler{}
	}
	if controller[0] != '/' {
		controller = module + controller
	}
	var class strings.Builder
	for word := range strings.FieldsSeq(strings.NewReplacer("_", " ", "/", ". ").Replace(strings.TrimPrefix(controller, "/"))) {
		class.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	name := class.String() + "Controller"
	return named(strings.ReplaceAll(name, ".", "::")+"#"+action, name+"()."+action, line)
}

func (f *finder) rubyScope(c call) {
	if c.block == "" || c.receiver != "" {
		return
	}
	s, name := f.around(), symbol(c.arg(0))
	s.start, s.end = c.start, c.chainEnd
	module := symbol(c.option("module"))
	switch c.name {
	case "member", "collection":
		s.prefix = s.rails.pathOf(c.name)
	case "namespace":
		module = cmp.Or(module, name)
		fallthrough
	default:
		s.prefix = join(s.prefix, cmp.Or(symbol(c.option("path")), name))
	}
	if s.rails.controller = cmp.Or(symbol(c.option("controller")), s.rails.controller); module != "" {
		s.rails.module += module + "/"
	}
	f.scopes = append(f.scopes, s)
}

func (f *finder) railsResources(c call) {
	for _, arg := range c.args {
		name, s := symbol(arg), f.around()
		if name == "" || c.receiver != "" || !f.inRails() {
			return
		}
		actions, path := restActions("new", "create"), join(s.prefix, cmp.Or(symbol(c.option("path")), name))
		id := cmp.Or(symbol(c.option("param")), "id")
		s.rails.collection, s.rails.member, s.prefix = path, join(path, ":"+id), join(path, ":"+singular(name)+"_"+id)
		if c.name == "resource" { // there is one, and its controller is still named for many
			actions, s.rails.member, s.prefix, name = actions[1:], path, path, plural(name)
		}
		if module := symbol(c.option("module")); module != "" {
			s.rails.module += module + "/"
		}
		s.rails.controller = cmp.Or(symbol(c.option("controller")), name)
		f.addActions(c, actions, c.option("only"), c.option("except"), s.rails, func(action string) handler {
			return railsAction(s.rails.module, s.rails.controller, action, c.Line)
		})
		if s.start, s.end = c.start, c.chainEnd; c.block != "" {
			f.scopes = append(f.scopes, s)
			return
		}
	}
}

// singular and plural know only the regular forms.
func singular(name string) string {
	if stem, ok := strings.CutSuffix(name, "ies"); ok {
		return stem + "y"
	}
	return strings.TrimSuffix(name, "s")
}

func plural(name string) string {
	if stem, ok := strings.CutSuffix(name, "y"); ok && strings.TrimRight(stem, "aeiou") == stem {
		return stem + "ies"
	}
	return strings.TrimSuffix(name, "s") + "s"
}

func onRouteFacade(c call) bool {
	first, _, _ := strings.Cut(c.receiver, ".")
	return slices.Contains([]string{"Route", "$router", "$app", "$group"}, first)
}

func (f *finder) laravelGroup(c call) {
	if prefix := cmp.Or(firstLiteral(c.unwrapped().option("prefix")), symbol(c.arg(0))); prefix != "" && onRouteFacade(c) {
		f.open(c, prefix)
	}
}

func (f *finder) laravel(c call) {
	methods := c.methods()
	if c.name == "match" && len(c.args) > 2 {
		methods, c.args = verbs(c.args[0]), c.args[1:]
	}
	path, ok := literal(c.arg(0))
	if !ok || len(c.args) < 2 || !onRouteFacade(c) {
		return
	}
	path = join(f.prefix(c), path)
	switch c.name {
	case "view":
		f.add([]string{"GET"}, path, c.Line, c.endLine, handler{})
	case "resource", "apiResource":
		option := func(name string) string {
			_, rest, _ := strings.Cut(c.arg(2)+c.chained, name)
			return rest[:max(0, strings.IndexAny(rest, ")]"))]
		}
		except := option("except")
		if c.name == "apiResource" {
			except += " create edit"
		}
		paths := railsScope{collection: path, member: join(path, "{"+singular(lastName(path))+"}")}
		f.addActions(c, restActions("create", "store"), option("only"), except, paths, func(action string) handler {
			return f.laravelAction(c, action)
		})
	default:
		f.add(methods, path, c.Line, c.endLine, f.laravelAction(c, "__invoke"))
	}
}

// laravelAction reads [Users::class, 'show'], 'Users@show' and Users::class.
func (f *finder) laravelAction(c call, action string) handler {
	written := c.args[1]
	class, _, ok := strings.Cut(strings.TrimLeft(written, "[ \t\r\n"), "::class")
	if text := firstLiteral(written); ok && !isInline(written) {
		action = cmp.Or(text, action)
	} else if class, action, ok = strings.Cut(text, "@"); !ok {
		return f.passed(c, written)
	}
	class = strings.ReplaceAll(strings.TrimPrefix(class, `\`), `\`, ".")
	return named(lastName(class)+"::"+action, class+"()."+action, c.Line)
}
