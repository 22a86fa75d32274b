package route

import (
	"math"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// group is a stretch of text whose routes share a prefix.
type group struct {
	start, end int // offsets in the text
	prefix     string
	lastLine   int32 // the last on which the variable that holds the group is in scope
	rails      railsScope
}

// innermostGroup is the group around the current call. Outside any, it is an empty one that starts before the text.
func (f *finder) innermostGroup() group {
	if !f.inGroup() {
		return group{start: -1}
	}
	return f.groups[len(f.groups)-1]
}

func (f *finder) inGroup() bool { return len(f.groups) > 0 }

// prefix is that of the group on which a call is made, or else of the one around it.
func (f *finder) prefix(c call) string {
	around := f.innermostGroup()
	held, ok := f.groupByVariable[c.variable]
	if ok && held.start > around.start && c.Line <= held.lastLine {
		return held.prefix
	}
	return around.prefix
}

// openGroup starts a group that covers a call, the calls chained to it, and the variable that it is assigned to.
func (f *finder) openGroup(c call, prefix string) {
	g := group{start: c.start, end: c.chainEnd, prefix: join(f.prefix(c), prefix), lastLine: math.MaxInt32}
	caller := f.file.Defs[c.From]
	isLocal := caller.Kind.IsCallable() && !strings.Contains(c.assignedTo, ".")
	if isLocal {
		g.lastLine = caller.EndLine
	}

	f.groups = append(f.groups, g)
	if c.assignedTo != "" {
		f.groupByVariable[c.assignedTo] = g
	}
}

func (f *finder) closeGroupsBefore(offset int) {
	f.groups = slices.DeleteFunc(f.groups, func(g group) bool { return g.end <= offset })
}

// readGroup reads r.Group("/prefix") and its like.
func (f *finder) readGroup(c call) {
	prefix, ok := stringLiteral(c.arg(0))
	if !ok {
		return
	}
	f.openGroup(c, prefix)
	if c.name == "Route" { // chi's, which may be given a function by name
		f.addMount(c, f.innermostGroup().prefix, 0, f.routersIn(c, c.arg(1)))
	}
	if strings.HasPrefix(c.name, "Path") { // gorilla's r.Path("/path").HandlerFunc(handler)
		f.addChainedHandlers(c, "Handler", "HandlerFunc")
	}
}

// readNewRouter reads a router that is made with a prefix, as in APIRouter(prefix="/users").
func (f *finder) readNewRouter(c call) {
	prefix := firstStringLiteral(c.unwrapped().option("prefix", "url_prefix"))
	if prefix == "" {
		return
	}
	f.openGroup(c, prefix)
	if made := f.file.Defs[c.From]; made.Kind == outline.Variable { // other files may add routes to it
		f.addMount(c, prefix, outline.OwnPrefix, []outline.Expr{outline.Expr(made.Name)})
	}
}

// addChainedHandlers makes a route of the group just opened, for each chained call that has one of the names.
func (f *finder) addChainedHandlers(c call, names ...string) {
	c.endLine += int32(strings.Count(c.chained, "\n"))
	for name, args := range chainedCalls(c.chained, f.file.Language) {
		if len(args) == 1 && slices.Contains(names, name) {
			f.add(c.chainedMethods(), f.innermostGroup().prefix, c.Line, c.endLine, f.argumentHandler(c, args[0]))
		}
	}
}
