package route

import (
	"cmp"
	"strings"
)

// readURLRule reads Django's path("users/", view), and add_url_rule and add_api_route in Flask and FastAPI.
func (f *finder) readURLRule(c call) {
	path, ok := stringLiteral(c.arg(0))
	if !ok {
		return
	}
	if !strings.HasPrefix(c.name, "add_") && !f.imports("django") { // path and url are common names
		return
	}

	view := cmp.Or(c.option("view", "view_func"), c.arg(1))
	if !mayBeHandler(view) { // Flask takes the endpoint's name first
		view = c.arg(2)
	}
	if strings.HasPrefix(view, "include(") {
		f.openGroup(c, path)
		f.readInclude(c, view)
		return
	}
	if !mayBeHandler(view) {
		return
	}

	view, _, _ = strings.Cut(view, ".as_view(")
	h := f.argumentHandler(c, view)
	if h.refs == nil && h.name != "" {
		h = namedHandler(h.name, h.name, c.Line)
	}
	f.addCall(c, c.methods(), path, h)
}
