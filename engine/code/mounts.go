package code

import (
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// These bound the paths of a route whose router is mounted many times, or on itself.
const (
	maxMountDepth = 8
	maxPrefixes   = 16
)

// mounts joins routes to the prefixes below which their routers are mounted. The index has each as its own file spells it.
type mounts struct {
	*index.Graph
	ofRouter map[index.Symbol][]index.Symbol
	routers  map[index.Symbol]index.Symbol // of each route and mount in the files that were read
	read     map[*index.File]bool
}

func mountsIn(g *index.Graph) *mounts {
	return &mounts{Graph: g, ofRouter: map[index.Symbol][]index.Symbol{}, routers: map[index.Symbol]index.Symbol{}, read: map[*index.File]bool{}}
}

// routerOf finds the router that a route or mount is on.
func (m *mounts) routerOf(s index.Symbol) (index.Symbol, bool) {
	if !m.read[s.File] {
		m.read[s.File] = true
		for e := range m.Edges(s.File) {
			if e.Kind == outline.Belongs && !e.Ambiguous {
				m.routers[e.From] = e.To
			}
		}
	}
	router, found := m.routers[s]
	return router, found
}

// mountsOf lists a router's own prefix, which is empty or one mount, and where it is mounted. Tests' mounts count only for tests.
func (m *mounts) mountsOf(router index.Symbol) (own index.Symbol, outer []index.Symbol) {
	all, known := m.ofRouter[router]
	if !known {
		for _, e := range m.Into([]index.Symbol{router}) {
			if e.Kind == outline.Uses && e.From.Def().Kind == outline.Mount && isSure(e) && (router.File.IsTest() || !e.From.File.IsTest()) {
				all = append(all, e.From)
			}
		}
		m.ofRouter[router] = all
	}
	for _, mount := range all {
		if mount.Def().Flags&outline.OwnPrefix != 0 {
			own = mount
		} else {
			outer = append(outer, mount)
		}
	}
	return own, outer
}

// paths gives each whole path of a route or mount, which its own file spells as path. The mounts that led to it are inside.
func (m *mounts) paths(s index.Symbol, path string, inside []index.Symbol) []string {
	router, found := m.routerOf(s)
	if !found || len(inside) == maxMountDepth {
		return []string{path}
	}
	own, outer := m.mountsOf(router)
	prefix := ""
	if own.File != nil {
		prefix = strings.TrimSuffix(own.Def().Name, "/")
	}
	if own.File == s.File { // the file has joined the two
		path = strings.TrimPrefix(path, prefix)
	}

	var paths []string
	for _, mount := range outer {
		if slices.Contains(inside, mount) || len(paths) >= maxPrefixes {
			continue
		}
		below := joinPath(prefix, path)
		if mount.Def().Flags&outline.ReplacesPrefix != 0 {
			below = path
		}
		for _, above := range m.paths(mount, mount.Def().Name, append(inside, mount)) {
			paths = append(paths, joinPath(above, below))
		}
	}
	if paths == nil {
		return []string{joinPath(prefix, path)}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// joinPath puts one slash between a prefix and a path. Either may be one of Django's regular expressions.
func joinPath(prefix, path string) string {
	switch {
	case prefix == "" || prefix == "/":
		return path
	case path == "" || path == "/":
		return prefix
	}
	return strings.TrimSuffix(prefix, "/") + "/" + strings.TrimLeft(path, "/^")
}

// names gives a route's name with each of its whole paths. Any other symbol has its one name.
func (m *mounts) names(s index.Symbol) []string {
	if !isRoute(s) {
		return []string{s.Name()}
	}
	method, path, _ := strings.Cut(s.Def().Name, " ")
	names := m.paths(s, path, nil)
	for i, whole := range names {
		names[i] = method + " " + whole
	}
	return names
}

// mention is the function of that name, but gives a route its whole path.
func (m *mounts) mention(s index.Symbol) Mention {
	mentioned := mention(s)
	if isRoute(s) {
		mentioned.Name = m.names(s)[0]
	}
	return mentioned
}

// routesNamed finds the routes that have a name such as "GET /users/{id}" once their prefixes are joined.
// Failing that, it finds those that may have it, because their path starts with a computed part such as <settings.API>.
func (m *mounts) routesNamed(name string) []index.Symbol {
	method, path, _ := strings.Cut(name, " ")
	if !strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "^") {
		return nil
	}
	path = strings.TrimSuffix(path, "/")

	var exact, possible []index.Symbol
	for _, f := range m.Files {
		for _, s := range filter(f.Symbols(), isRoute) {
			for _, whole := range m.names(s) {
				itsMethod, itsPath, _ := strings.Cut(strings.TrimSuffix(whole, "/"), " ")
				_, known, _ := strings.Cut(itsPath, ">")
				switch {
				case !strings.EqualFold(itsMethod, method) && itsMethod != "ANY":
				case itsPath == path:
					exact = append(exact, s)
				case strings.HasPrefix(itsPath, "/<") && known != "" && strings.HasSuffix(path, known):
					possible = append(possible, s)
				}
			}
		}
	}
	if exact == nil {
		return slices.Compact(possible)
	}
	// A route for the method itself comes before one for any.
	return prefer(slices.Compact(exact), func(s index.Symbol) bool { return !strings.HasPrefix(s.Def().Name, "ANY ") })
}
