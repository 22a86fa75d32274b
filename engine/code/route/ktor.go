package route

// readKtorRoute reads get("/path") { }, get<Resource> { } and route("/prefix") { }.
func (f *finder) readKtorRoute(c call) {
	if c.block == "" || c.receiver != "" || !f.imports("routing") {
		return
	}
	path := c.typeArgs // a class that stands for a path
	if path == "" && !isOption(c.arg(0)) {
		path = computedPath(c.arg(0))
	}

	givenMethods := httpMethods(c.arg(1)) // as in route("/path", HttpMethod.Get)
	if c.name == "route" && givenMethods == nil {
		f.openGroup(c, path)
		return
	}
	methods := append(c.methods(), givenMethods...)
	f.addCall(c, methods, path, f.argumentHandler(c, c.block))
}
