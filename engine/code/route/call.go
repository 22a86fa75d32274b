package route

import (
	"cmp"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// call is a call or decorator as it is written.
type call struct {
	outline.Ref
	keyword
	name     string
	args     []string
	typeArgs string // with their angle brackets
	block    string // the one that follows its arguments, in Ruby and Kotlin
	chained  string // the calls that are made on its result

	receiverText string // what it is called on, as written: "app.Use(log)."
	receiver     string // the same without arguments: "app.Use()"
	variable     string // the same up to the first call: "app"
	assignedTo   string // the variable that gets the result

	start, chainEnd int // the offsets of its name, and of the end of the chained calls
	endLine         int32
}

// findCalls reads the calls that are named by one of the keywords, in the order of the text.
func findCalls(file *outline.File, source []byte, keywords map[keywordKey]keyword) []call {
	type nameOnLine struct {
		line int32
		name string
	}
	seen := map[nameOnLine]bool{}
	var text *scanner // most files never need one
	var calls []call
	makesGroups := makersOfGroups(file)

	for _, ref := range file.Refs {
		name := lastName(string(ref.Target))
		kw, ok := keywords[keywordKey{name, ref.Kind}]
		if !ok && ref.Kind == outline.Calls && makesGroups[ref.From] {
			kw = keyword{read: (*finder).readPassedGroup}
		} else if !ok {
			continue
		}
		if text == nil {
			text = newScanner(string(source), file.Language)
		}

		// Some Refs stand for every use of their name in a Def, so the rest of that Def is searched too.
		last := ref.Line
		if ref.Kind == outline.Uses {
			last = max(last, file.Defs[ref.From].EndLine)
		}
		for ; ref.Line <= last && !seen[nameOnLine{ref.Line, name}]; ref.Line++ {
			seen[nameOnLine{ref.Line, name}] = true
			for _, start := range text.find(name, ref.Line) {
				c := call{Ref: ref, keyword: kw, name: name, start: start}
				if len(calls) < maxCalls && text.readCall(&c) {
					calls = append(calls, c)
				}
			}
		}
	}

	if len(calls) == maxCalls || text != nil && text.exhausted() {
		file.Partial = true
	}
	slices.SortStableFunc(calls, func(a, b call) int { return cmp.Compare(a.start, b.start) })
	return calls
}

// arg is the argument at an index, or "".
func (c call) arg(i int) string {
	if i < 0 || i >= len(c.args) {
		return ""
	}
	return c.args[i]
}

func (c call) lastArg() string { return c.arg(len(c.args) - 1) }

// option is the value of the first argument that has one of the names, or "".
func (c call) option(names ...string) string { return findOption(c.args, names...) }

// unwrapped treats the fields of the first argument, such as {prefix: "/a"}, as the call's arguments.
func (c call) unwrapped() call {
	if isBracketed(c.arg(0)) {
		c.args = items(c.arg(0))
	}
	return c
}

// isUpperCaseMethod reports whether the call's name is an HTTP method in capitals, as in r.GET.
func (c call) isUpperCaseMethod() bool { return c.name == c.method }

// methods are the HTTP methods that the call's name or options give.
func (c call) methods() []string {
	if c.method != "" {
		return []string{c.method}
	}
	return httpMethods(c.option("method", "methods", "via"))
}

// chainedMethods reads gorilla's Methods("GET"), before or after the call.
func (c call) chainedMethods() []string {
	_, after, _ := strings.Cut(c.receiverText+c.chained, "Methods(")
	args, _, _ := strings.Cut(after, ")")
	return httpMethods(args)
}
