package route

import "strings"

// readRustRoute reads axum's route("/path", get(a).post(b)) and actix's route("/path", web::get().to(a)).
// Within a resource, actix's has no path.
func (f *finder) readRustRoute(c call) {
	path, hasPath := stringLiteral(c.arg(0))
	if len(c.args) == 0 || !hasPath && !f.inGroup() {
		return
	}
	var methods []string
	for name, args := range chainedCalls(c.lastArg(), "Rust") {
		name = strings.TrimSuffix(name, "_service")
		if httpMethod(name) != "" || name == "any" {
			methods = httpMethods(name)
		} else if name != "to" {
			continue
		}
		if len(args) == 1 {
			f.addCall(c, methods, path, f.argumentHandler(c, args[0]))
		}
	}
}

// readRustScope reads axum's nest("/prefix", router), and actix's scope("/prefix") and resource("/path").
func (f *finder) readRustScope(c call) {
	path, ok := stringLiteral(c.arg(0))
	if !ok {
		return
	}
	if c.name == "nest" { // only its arguments are below the prefix; its result is the outer router
		c.chainEnd -= len(c.chained)
		c.assignedTo = ""
	}
	f.openGroup(c, path)
	if c.name == "nest" && !strings.HasPrefix(c.arg(1), "Router::") {
		f.addMount(c, f.innermostGroup().prefix, 0, f.routersIn(c, c.arg(1)))
	}
	if c.name == "resource" {
		f.addChainedHandlers(c, "to")
	}
}
