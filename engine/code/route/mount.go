package route

// Routers that are mounted on others. The two may be in different files, so this only notes what each route and mount belongs to.

import (
	"cmp"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// routerOf names what stands for the router on which a call is made: a variable outside any function, or else the function.
func (f *finder) routerOf(c call) string {
	around := c.From
	if c.Kind == outline.Decorates {
		around = f.file.Defs[around].Parent
	}
	def := f.file.Defs[around]
	variable, _, _ := strings.Cut(c.variable, ".")
	isLocal := !strings.HasPrefix(string(c.Target), variable+".") // a Target has what a local holds, and not its name
	isNew := strings.Contains(c.receiver, "Router()") || strings.HasPrefix(c.receiver, "Router.new()")
	switch {
	case variable != "" && !isLocal && !isNew:
		return c.variable
	case def.Kind.IsCallable() || def.Kind == outline.Variable:
		return f.qualifiedName(around)
	case f.imports("django"): // as in urlpatterns += [...]
		return "urlpatterns"
	}
	return ""
}

func (f *finder) qualifiedName(at int32) string {
	def := f.file.Defs[at]
	switch {
	case def.Owner != "":
		return def.Owner + "." + def.Name
	case def.Parent > 0:
		return f.qualifiedName(def.Parent) + "." + def.Name
	}
	return def.Name
}

// belongTo says that the Def which is added next is on a router.
func (f *finder) belongTo(router string, line int32) {
	if router != "" {
		f.file.Refs = append(f.file.Refs, outline.Ref{From: int32(len(f.file.Defs)), Line: line, Kind: outline.Belongs, Target: outline.Expr(router)})
	}
}

// addMount adds a mount of some routers below a path.
func (f *finder) addMount(c call, path string, flags outline.Flags, routers []outline.Expr) {
	if len(routers) == 0 || f.routes >= maxRoutes {
		return
	}
	f.routes++
	if flags&outline.OwnPrefix == 0 {
		f.belongTo(f.router, c.Line)
	}
	for _, router := range routers {
		f.file.Refs = append(f.file.Refs, outline.Ref{From: int32(len(f.file.Defs)), Line: c.Line, Kind: outline.Uses, Target: router})
	}
	name := join("", path)
	f.file.Defs = append(f.file.Defs, outline.Def{
		Name: name, Signature: name + " -> " + string(routers[0]), Kind: outline.Mount, Flags: flags, Line: c.Line, EndLine: max(c.Line, c.endLine),
	})
}

// routersIn gives what an argument may mean as a router: users.router, routes(db), router.routes() or require("./users").
func (f *finder) routersIn(c call, arg string) []outline.Expr {
	name, rest, _ := strings.Cut(strings.ReplaceAll(arg, "::", "."), "(")
	name = strings.TrimPrefix(name, "await ")
	if name == "require" || name == "import" {
		module, _, _ := strings.Cut(rest, ")")
		return []outline.Expr{outline.Expr(outline.NameOfModule(firstStringLiteral(module)) + ".default")}
	}
	parts := identifiers(name)
	if !mayBeHandler(arg) || isInlineFunction(arg) || strings.Join(parts, ".") != name {
		return nil
	}

	if family(f.file.Language) == "JavaScript" {
		name = strings.TrimSuffix(name, ".routes") // Koa's
		return []outline.Expr{outline.Expr(name), outline.Expr(name + ".default")}
	}
	// The parser's own reference sees through local variables.
	if ref, found := likeliestRef(f.refsTo(lastName(name), c.From), c, arg); found {
		return []outline.Expr{f.targetWithoutThis(ref)}
	}
	return []outline.Expr{outline.Expr(name)}
}

// readMount reads app.use("/users", router), r.Mount("/users", routes()) and their like. Express needs no path.
func (f *finder) readMount(c call) {
	if !hasWord(c.receiver+" "+string(c.Target), routerWords+" api r") && !f.imports(frameworkWords+" fastapi starlette") {
		return
	}
	paths := stringLiterals(c.arg(0))
	args := c.args[min(1, len(c.args)):]
	if paths == nil && len(c.args) == 1 && (!strings.Contains(c.arg(0), "(") || hasWord(c.arg(0), "require router routes")) {
		paths = []string{""}
		args = c.args
	}

	var routers []outline.Expr
	for _, arg := range args {
		routers = append(routers, f.routersIn(c, arg)...)
	}
	for _, path := range paths {
		if path == "" || path[0] == '/' {
			f.addMount(c, join(f.prefix(c), path), 0, routers)
		}
	}
}

// readMountWithOption reads FastAPI's include_router, Flask's register_blueprint and Fastify's register.
func (f *finder) readMountWithOption(c call) {
	options := c.args
	if c.name == "register" {
		options = items(c.arg(1))
	}
	prefix := findOption(options, "prefix", "url_prefix")
	if c.name == "register" && prefix == "" && !f.imports("fastify") {
		return
	}
	var flags outline.Flags
	if c.name == "register_blueprint" && prefix != "" {
		flags = outline.ReplacesPrefix
	}
	router := cmp.Or(c.option("router", "blueprint"), c.arg(0))
	f.addMount(c, join(f.prefix(c), computedPath(prefix)), flags, f.routersIn(c, router))
}

// readInclude reads Django's include of a module's name, of a list of patterns, or of either with an app's name.
func (f *finder) readInclude(c call, view string) {
	for _, args := range chainedCalls(view, "Python") {
		if len(args) == 0 {
			return
		}
		included, _, _ := strings.Cut(strings.TrimPrefix(args[0], "("), ",")
		routers := f.routersIn(c, included)
		if module, ok := stringLiteral(included); ok {
			name := outline.NameOfModule(module)
			f.file.Imports = append(f.file.Imports, outline.Import{Module: module, As: name, Line: c.Line})
			routers = []outline.Expr{outline.Expr(name)}
		}
		if len(routers) == 1 {
			routers = append(routers, routers[0]+".urlpatterns")
		}
		f.addMount(c, f.innermostGroup().prefix, 0, routers)
		return
	}
}

// readPassedGroup reads a Go call that hands a group to a function, as in users.Register(api.Group("/users")).
func (f *finder) readPassedGroup(c call) {
	for _, arg := range c.args {
		variable, rest, isNew := strings.Cut(arg, ".Group(")
		onGroup := c
		onGroup.variable = variable
		prefix := f.prefix(onGroup)
		if isNew {
			first, _, _ := strings.Cut(strings.TrimSuffix(rest, ")"), ",")
			prefix = join(prefix, firstStringLiteral(first))
		}
		_, isGroup := f.groupByVariable[variable]
		isRouterOfBlock := f.inGroup() && slices.Contains([]string{"r", "router"}, arg) // chi's Route("/a", func(r chi.Router) {...})
		if prefix != "" && (isNew || isGroup || isRouterOfBlock) {
			f.router = f.qualifiedName(c.From)
			f.addMount(c, prefix, 0, []outline.Expr{c.Target})
			return
		}
	}
}

// makersOfGroups finds the Go functions that make a group of routes, by their places in Defs.
func makersOfGroups(file *outline.File) map[int32]bool {
	makers := map[int32]bool{}
	for _, ref := range file.Refs {
		name := lastName(string(ref.Target))
		if file.Language == "Go" && ref.Kind == outline.Calls && (name == "Group" || name == "Route") {
			makers[ref.From] = true
		}
	}
	return makers
}
