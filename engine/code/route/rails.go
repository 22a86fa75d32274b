package route

import (
	"cmp"
	"strings"
)

// railsScope is what a block in routes.rb means for the routes in it.
type railsScope struct {
	module, controller string        // as in "admin/" and "users"
	resource           resourcePaths // of the resource around
}

// pathOn is the path for "member" or "collection".
func (s railsScope) pathOn(on string) string {
	if on == "member" {
		return s.resource.member
	}
	return s.resource.collection
}

// symbolOption is the text of an option that is a string or a symbol.
func (c call) symbolOption(name string) string { return stringOrSymbol(c.option(name)) }

func (f *finder) inRailsRoutes() bool {
	return strings.HasSuffix(f.file.Path, "routes.rb") || strings.Contains(f.file.Path, "config/routes/")
}

// readRubyRoute reads Sinatra's `get "/path" do`, and Rails's `get "path", to: "users#show"` and `get "path" => "users#show"`.
func (f *finder) readRubyRoute(c call) {
	if c.receiver != "" {
		return
	}
	left, _, _ := strings.Cut(c.arg(0), "=>")
	path := stringOrSymbol(strings.TrimSpace(left))

	isSinatra := c.block != "" && (strings.HasPrefix(path, "/") || path != "" && f.inGroup())
	if isSinatra {
		f.add(c.methods(), join(f.innermostGroup().prefix, path), c.Line, c.endLine, f.argumentHandler(c, c.block))
	} else if f.inRailsRoutes() {
		f.addRailsRoute(c, path)
	}
}

func (f *finder) addRailsRoute(c call, path string) {
	_, afterArrow, hasArrow := strings.Cut(c.arg(0), "=>")
	to := c.option("to")
	target := stringOrSymbol(cmp.Or(to, strings.TrimSpace(afterArrow)))
	if c.name == "root" { // as in root "home#index"
		c.method = "GET"
		target = cmp.Or(target, path)
		path = "/"
	}
	if path == "" {
		return
	}

	around := f.innermostGroup()
	prefix := around.prefix
	if on := c.symbolOption("on"); on != "" {
		prefix = around.rails.pathOn(on)
	}
	controller, action, hasBoth := strings.Cut(target, "#")
	if !hasBoth && to == "" && !hasArrow {
		controller, action = impliedRailsAction(c, around.rails, path)
	}
	h := railsHandler(around.rails.module, controller, action, c.Line)
	f.add(c.methods(), join(prefix, path), c.Line, c.endLine, h)
}

// impliedRailsAction works out what serves a route that names no target, from its options, its scope and its path.
func impliedRailsAction(c call, scope railsScope, path string) (controller, action string) {
	controller = cmp.Or(c.symbolOption("controller"), scope.controller)
	action = cmp.Or(c.symbolOption("action"), path)
	slash := strings.LastIndexByte(action, '/')
	if controller == "" && slash > 0 { // get "photos/search"
		return strings.TrimPrefix(action[:slash], "/"), action[slash+1:]
	}
	return controller, action
}

// railsHandler turns admin/user_posts and show into Admin::UserPostsController#show.
func railsHandler(module, controller, action string, line int32) handler {
	if controller == "" || action == "" || nameLength(action) < len(action) {
		return handler{}
	}
	if controller[0] != '/' { // a first slash leaves the module
		controller = module + controller
	}

	words := strings.NewReplacer("_", " ", "/", ". ").Replace(strings.TrimPrefix(controller, "/"))
	var camelCase strings.Builder
	for word := range strings.FieldsSeq(words) {
		camelCase.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	class := camelCase.String() + "Controller"
	return namedHandler(strings.ReplaceAll(class, ".", "::")+"#"+action, class+"()."+action, line)
}

// readRubyScope reads a namespace, scope, member or collection block.
func (f *finder) readRubyScope(c call) {
	if c.block == "" || c.receiver != "" {
		return
	}
	g := f.innermostGroup()
	name := stringOrSymbol(c.arg(0))
	if c.name == "member" || c.name == "collection" {
		g.prefix = g.rails.pathOn(c.name)
	} else {
		g.prefix = join(g.prefix, cmp.Or(c.symbolOption("path"), name))
	}

	module := c.symbolOption("module")
	if module == "" && c.name == "namespace" {
		module = name
	}
	if module != "" {
		g.rails.module += module + "/"
	}
	g.rails.controller = cmp.Or(c.symbolOption("controller"), g.rails.controller)
	f.openRubyBlock(c, g)
}

func (f *finder) openRubyBlock(c call, g group) {
	g.start = c.start
	g.end = c.chainEnd
	f.groups = append(f.groups, g)
}

// readRailsResources reads `resources :users, :posts` and `resource :profile`.
func (f *finder) readRailsResources(c call) {
	if c.receiver != "" || !f.inRailsRoutes() {
		return
	}
	for _, arg := range c.args {
		name := stringOrSymbol(arg)
		if name == "" { // the options start here
			return
		}

		g := f.railsResourceGroup(c, name)
		actions := g.rails.resource.actions("new", "create")
		if c.name == "resource" {
			actions = actions[1:] // a single resource has no index
		}
		for _, a := range filterActions(actions, c.option("only"), c.option("except")) {
			h := railsHandler(g.rails.module, g.rails.controller, a.name, c.Line)
			f.add([]string{a.method}, a.path, c.Line, c.Line, h)
		}

		if c.block != "" {
			f.openRubyBlock(c, g)
			return
		}
	}
}

// railsResourceGroup works out a resource's paths and controller, and the prefix of the routes in its block.
func (f *finder) railsResourceGroup(c call, name string) group {
	g := f.innermostGroup()
	path := join(g.prefix, cmp.Or(c.symbolOption("path"), name))
	controller := name
	if c.name == "resource" { // there is only one, so it has no id, but its controller is named in the plural
		g.rails.resource = resourcePaths{collection: path, member: path}
		g.prefix = path
		controller = plural(name)
	} else {
		id := cmp.Or(c.symbolOption("param"), "id")
		g.rails.resource = resourcePaths{collection: path, member: join(path, ":"+id)}
		g.prefix = join(path, ":"+singular(name)+"_"+id)
	}

	if module := c.symbolOption("module"); module != "" {
		g.rails.module += module + "/"
	}
	g.rails.controller = cmp.Or(c.symbolOption("controller"), controller)
	return g
}
