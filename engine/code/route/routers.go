package route

// The routers of Go and JavaScript, on which a route is a call with a path and a handler.

import (
	"slices"
	"strings"
)

// HTTP clients and maps have the same methods as routers. These words in their names tell them apart.
const (
	frameworkWords = "gin echo chi mux fiber httprouter express koa fastify hono elysia restify polka"
	routerWords    = frameworkWords + " app router routes route server group"
	clientWords    = "client axios request requests supertest fetch agent cache map mock nock cy ky got superagent"
)

// readRouterCall reads r.GET("/path", handler) and its like.
func (f *finder) readRouterCall(c call) {
	methods := c.methods()
	if methods == nil && startsWithMethod(c.args) {
		methods = httpMethods(c.args[0])
		c.args = c.args[1:]
	} else if c.name == "Add" || c.name == "Match" { // these names are too common to mean a route without a method
		return
	}

	paths := stringLiterals(c.arg(0))
	if paths == nil && f.isChainedToRoute(c) {
		paths = []string{""} // the group has the whole path
		c.args = slices.Concat([]string{""}, c.args)
	}
	if paths == nil && hasComputedPath(c) {
		paths = []string{computedPath(c.arg(0))}
	}

	handlerText := f.handlerArgument(c)
	if len(c.args) < 2 || !mayBeHandler(handlerText) || !f.isOnRouter(c, handlerText) {
		return
	}
	if methods == nil {
		methods = c.chainedMethods()
	}
	h := f.argumentHandler(c, handlerText)
	for _, path := range paths {
		first, rest, hasSpace := strings.Cut(path, " ") // net/http's "GET /path"
		if method := httpMethod(first); hasSpace && method != "" {
			methods = []string{method}
			path = strings.TrimSpace(rest)
		}
		if isRoutePath(c, path) {
			f.addCall(c, methods, path, h)
		}
	}
}

// startsWithMethod recognises the arguments of r.Method("GET", "/path", handler).
func startsWithMethod(args []string) bool {
	return len(args) >= 3 && !strings.Contains(args[0], "/") && httpMethods(args[0]) != nil
}

// isChainedToRoute recognises the get of router.route("/path").get(handler).
func (f *finder) isChainedToRoute(c call) bool {
	return len(c.args) > 0 && f.inGroup() && hasWord(c.receiver, "route") && strings.HasSuffix(c.receiver, ")")
}

// hasComputedPath reports whether a first argument that is no string is still likely to be a path.
func hasComputedPath(c call) bool {
	first := c.arg(0)
	return c.name == "HandleFunc" || c.isUpperCaseMethod() || strings.Contains(first, "+") && strings.Contains(first, "/")
}

// isRoutePath tells a path from another string, such as a map's key. Only gin's may leave out the first slash.
func isRoutePath(c call, path string) bool {
	if path == "" || path == "*" || strings.IndexByte("/:<", path[0]) >= 0 {
		return true
	}
	return c.isUpperCaseMethod() && hasWord(string(c.Target), "gin")
}

// handlerArgument is the text of the handler that a router's call is given.
func (f *finder) handlerArgument(c call) string {
	arg := c.lastArg()
	if f.file.Language == "Go" && f.imports("labstack") { // echo takes middleware after the handler
		arg = c.arg(1)
	}
	if strings.HasPrefix(arg, "{") { // Fastify's options
		return findOption(items(arg), "handler")
	}
	return arg
}

// isOnRouter judges whether a call's receiver is a router: by its name and type, or else by the handler and the file's imports.
func (f *finder) isOnRouter(c call, handlerText string) bool {
	receiverType := strings.TrimSuffix(string(c.Target), c.name)
	switch {
	case hasWord(c.receiver, clientWords) && !hasWord(c.variable, routerWords), hasWord(c.receiver, "request supertest"):
		return false
	case hasWord(receiverType, frameworkWords), hasWord(c.receiver, routerWords), strings.HasPrefix(c.name, "Handle"):
		return true
	case hasWord(receiverType, clientWords), hasWord(c.receiver, "http https"):
		return false
	case hasWord(receiverType, routerWords):
		return true
	}

	parameters, _, _ := strings.Cut(handlerText, ")")
	if isInlineFunction(handlerText) && hasWord(parameters, "req request ctx context c") {
		return true
	}
	if !f.imports(frameworkWords) {
		return false
	}
	return c.isUpperCaseMethod() || hasWord(lastName(c.variable), "r e g rg v") || f.prefix(c) != ""
}

// readExpressRoute reads router.route("/path"), and Fastify's and hapi's server.route({method, url, handler}).
func (f *finder) readExpressRoute(c call) {
	if len(c.args) != 1 {
		f.readMount(c) // Hono's app.route("/path", other)
		return
	}
	f.readGroup(c)

	c = c.unwrapped()
	path, ok := stringLiteral(c.option("url", "path"))
	handlerText := c.option("handler")
	if ok && handlerText != "" {
		f.add(c.methods(), path, c.Line, c.endLine, f.argumentHandler(c, handlerText))
	}
}
