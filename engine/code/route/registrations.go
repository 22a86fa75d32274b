package route

// Routes that are declared by calls, with the handler among the arguments.

import (
	"cmp"
	"slices"
	"strings"
)

// The words by which a router is told from a client or a map, which have the same methods.
const (
	frameworks  = "gin echo chi mux fiber httprouter express koa fastify hono elysia restify polka"
	routerWords = frameworks + " app router routes route server group"
	clientWords = "client axios request requests supertest fetch agent cache map mock nock cy ky got superagent"
)

func (f *finder) onRouter(c call, handler string) bool {
	target := strings.TrimSuffix(string(c.Target), c.name)
	switch {
	case hasWord(c.receiver, clientWords) && !hasWord(c.variable, routerWords) || hasWord(c.receiver, "request supertest"):
		return false
	case hasWord(target, frameworks) || hasWord(c.receiver, routerWords) || strings.HasPrefix(c.name, "Handle"):
		return true
	case hasWord(target, clientWords) || hasWord(c.receiver, "http https"):
		return false
	}
	parameters, _, _ := strings.Cut(handler, ")")
	return hasWord(target, routerWords) || isInline(handler) && hasWord(parameters, "req request ctx context c") ||
		f.imports(frameworks) && (c.name == c.method || hasWord(lastName(c.variable), "r e g rg v") || f.prefix(c) != "")
}

// registration reads r.GET("/path", handler) and its kin in Go and JavaScript.
func (f *finder) registration(c call) {
	methods := c.methods()
	if len(c.args) >= 3 && methods == nil && !strings.Contains(c.args[0], "/") && verbs(c.args[0]) != nil {
		methods, c.args = verbs(c.args[0]), c.args[1:]
	} else if c.name == "Add" || c.name == "Match" {
		return
	}
	paths := literals(c.arg(0))
	if around := f.around(); paths == nil && len(c.args) > 0 && around.start >= 0 && hasWord(c.receiver, "route") && strings.HasSuffix(c.receiver, ")") {
		paths, c.args = []string{""}, slices.Insert(slices.Clone(c.args), 0, "") // router.route("/path").get(handler)
	}
	if first := c.arg(0); paths == nil && (c.name == "HandleFunc" || c.name == c.method || strings.Contains(first, "+") && strings.Contains(first, "/")) {
		paths = []string{spelled(first)}
	}
	written := c.arg(len(c.args) - 1)
	if f.file.Language == "Go" && f.imports("labstack") { // echo takes middleware after the handler
		written = c.arg(1)
	}
	if strings.HasPrefix(written, "{") { // Fastify's options
		written = call{args: []string{written}}.unwrapped().option("handler")
	}
	if len(c.args) < 2 || !isHandler(written) || !f.onRouter(c, written) {
		return
	}
	if methods == nil {
		methods = c.chainedMethods()
	}
	h := f.passed(c, written)
	for _, path := range paths {
		if method, rest, ok := strings.Cut(path, " "); ok && verb(method) != "" {
			methods, path = []string{verb(method)}, strings.TrimSpace(rest)
		}
		if path == "" || path == "*" || strings.IndexByte("/:<", path[0]) >= 0 || c.name == c.method && hasWord(string(c.Target), "gin") {
			f.add(methods, join(f.prefix(c), path), c.Line, c.endLine, h)
		}
	}
}

// chainedMethods reads gorilla's Methods("GET"), before or after the call.
func (c call) chainedMethods() []string {
	_, methods, _ := strings.Cut(c.lead+c.chained, "Methods(")
	methods, _, _ = strings.Cut(methods, ")")
	return verbs(methods)
}

func isHandler(arg string) bool {
	_, isString := literal(arg)
	return arg != "" && !isString && strings.IndexByte("{0123456789", arg[0]) < 0 &&
		!slices.Contains([]string{"nil", "null", "undefined", "true", "false"}, arg) && (arg[0] != '&' || strings.Contains(arg, "{"))
}

func (f *finder) group(c call) {
	prefix, ok := literal(c.arg(0))
	if !ok {
		return
	}
	f.open(c, prefix)
	// gorilla's r.Path("/path").HandlerFunc(handler)
	if strings.HasPrefix(c.name, "Path") {
		f.servedBy(c, "Handler", "HandlerFunc")
	}
}

// servedBy makes a route of the group just opened, if one of the calls chained to it gives a handler.
func (f *finder) servedBy(c call, names ...string) {
	c.endLine += int32(strings.Count(c.chained, "\n"))
	for name, args := range newScanner(c.chained, f.file.Language).links() {
		if len(args) == 1 && slices.Contains(names, name) {
			f.add(c.chainedMethods(), f.around().prefix, c.Line, c.endLine, f.passed(c, args[0]))
		}
	}
}

func (f *finder) router(c call) {
	if prefix := firstLiteral(c.unwrapped().option("prefix", "url_prefix")); prefix != "" {
		f.open(c, prefix)
	}
}

// expressRoute reads router.route("/path"), and Fastify's and hapi's server.route({method, url, handler}).
func (f *finder) expressRoute(c call) {
	if len(c.args) != 1 {
		return
	}
	f.group(c)
	c = c.unwrapped()
	if path, ok := literal(c.option("url", "path")); ok && c.option("handler") != "" {
		f.add(c.methods(), path, c.Line, c.endLine, f.passed(c, c.option("handler")))
	}
}

// urlRule reads Django's path("users/", view) and Flask's add_url_rule.
func (f *finder) urlRule(c call) {
	path, ok := literal(c.arg(0))
	view := cmp.Or(c.option("view", "view_func"), c.arg(1))
	if !isHandler(view) {
		view = c.arg(2)
	}
	switch {
	case !ok || !strings.HasPrefix(c.name, "add_") && !f.imports("django"):
	case strings.HasPrefix(view, "include("):
		f.open(c, path)
	case isHandler(view):
		view, _, _ = strings.Cut(view, ".as_view(")
		h := f.passed(c, view)
		if h.refs == nil && h.name != "" {
			h = named(h.name, h.name, c.Line)
		}
		f.add(c.methods(), join(f.prefix(c), path), c.Line, c.endLine, h)
	}
}

func (f *finder) minimalAPI(c call) {
	if path, ok := literal(c.arg(0)); ok && len(c.args) >= 2 {
		methods := c.methods()
		if c.method == "" {
			methods = verbs(c.args[1])
		}
		h := f.passed(c, c.args[len(c.args)-1])
		f.add(methods, join(f.prefix(c), path), c.Line, c.endLine, h)
	}
}

func (f *finder) ktor(c call) {
	path := c.typed // a class that stands for a path
	if name, _ := keyed(c.arg(0)); path == "" && name == "" {
		path = spelled(c.arg(0))
	}
	switch {
	case c.block == "" || c.receiver != "" || !f.imports("routing"):
	case c.name == "route" && verbs(c.arg(1)) == nil:
		f.open(c, path)
	default:
		f.add(append(c.methods(), verbs(c.arg(1))...), join(f.prefix(c), path), c.Line, c.endLine, f.passed(c, c.block))
	}
}

// rustRoute reads axum's route("/path", get(a).post(b)) and actix's route("/path", web::get().to(a)).
func (f *finder) rustRoute(c call) {
	path, ok := literal(c.arg(0))
	if len(c.args) == 0 || !ok && f.around().start < 0 {
		return
	}
	var methods []string
	for name, args := range newScanner(c.args[len(c.args)-1], "Rust").links() {
		name = strings.TrimSuffix(name, "_service")
		if verb(name) != "" || name == "any" {
			methods = verbs(name)
		} else if name != "to" {
			continue
		}
		if len(args) == 1 {
			f.add(methods, join(f.prefix(c), path), c.Line, c.endLine, f.passed(c, args[0]))
		}
	}
}

func (f *finder) rustScope(c call) {
	path, ok := literal(c.arg(0))
	if !ok {
		return
	}
	if c.name == "nest" { // the calls chained to it are outside
		c.chainEnd, c.assigned = c.chainEnd-len(c.chained), ""
	}
	f.open(c, path)
	if c.name == "resource" {
		f.servedBy(c, "to")
	}
}
