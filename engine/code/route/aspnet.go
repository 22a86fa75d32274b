package route

import "strings"

// readMinimalAPI reads app.MapGet("/path", handler) and app.MapMethods("/path", methods, handler).
func (f *finder) readMinimalAPI(c call) {
	path, ok := stringLiteral(c.arg(0))
	if !ok || len(c.args) < 2 {
		return
	}
	methods := c.methods()
	if c.method == "" {
		methods = httpMethods(c.args[1])
	}
	f.addCall(c, methods, path, f.argumentHandler(c, c.lastArg()))
}

// fillASPNETTokens replaces [controller] and [action] in a path.
func fillASPNETTokens(path, class, method string) string {
	controller := strings.TrimSuffix(class, "Controller")
	action := strings.TrimSuffix(method, "Async")
	return strings.NewReplacer("[controller]", controller, "[action]", action).Replace(path)
}
