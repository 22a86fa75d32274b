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
	word
	name     string
	args     []string
	typed    string // its type arguments, with their brackets
	block    string // the one that follows its arguments
	receiver string // what it is called on, without arguments: "app.Use()"
	variable string // the receiver up to its first call: "app"
	assigned string // the variable that gets the result
	lead     string // the receiver as it is written
	chained  string // the calls that are made on its result

	start, chainEnd int
	endLine         int32
}

// callsIn reads the calls that have one of the names, in the order of the text.
func callsIn(file *outline.File, source []byte, words map[wordKey]word) (calls []call) {
	var text *scanner
	type place struct {
		line int32
		name string
	}
	seen := map[place]bool{}
	for _, ref := range file.Refs {
		name := lastName(string(ref.Target))
		word, ok := words[wordKey{name, ref.Kind}]
		if !ok {
			continue
		}
		if text == nil {
			text = newScanner(string(source), file.Language)
		}
		last := ref.Line
		// Of these, a Def's Refs have only the first.
		if ref.Kind == outline.Uses || file.Language == "Go" && !ref.Every && (word.method == "" || word.method == name) {
			last = max(last, file.Defs[ref.From].EndLine)
		}
		for ; ref.Line <= last && !seen[place{ref.Line, name}]; ref.Line++ {
			seen[place{ref.Line, name}] = true
			for _, start := range text.find(name, ref.Line) {
				if c := (call{Ref: ref, word: word, name: name, start: start}); len(calls) < mostCalls && text.read(&c) {
					calls = append(calls, c)
				}
			}
		}
	}
	file.Partial = file.Partial || len(calls) == mostCalls || text != nil && text.steps <= 0
	slices.SortStableFunc(calls, func(a, b call) int { return cmp.Compare(a.start, b.start) })
	return calls
}

// arg is the argument at a place, or "".
func (c call) arg(i int) string {
	if i < 0 || i >= len(c.args) {
		return ""
	}
	return c.args[i]
}

// option is the value of the first argument that has one of the names.
func (c call) option(names ...string) string {
	for _, arg := range c.args {
		if name, value := keyed(arg); slices.Contains(names, name) {
			return value
		}
	}
	return ""
}

// unwrapped treats the fields of the first argument, such as {prefix: "/a"}, as the call's arguments.
func (c call) unwrapped() call {
	if first := c.arg(0); strings.HasPrefix(first, "{") || strings.HasPrefix(first, "[") {
		c.args, _ = newScanner(first, "").list(1, false)
	}
	return c
}

func (c call) methods() []string {
	if c.method != "" {
		return []string{c.method}
	}
	return verbs(c.option("method", "methods", "via"))
}

// keyed splits name=value, name: value, "name" => value and :name => value.
func keyed(arg string) (name, value string) {
	arg = strings.TrimLeft(arg, `:"'`)
	n := nameLength(arg)
	rest := strings.TrimLeft(arg[n:], `"' `)
	for _, sign := range []string{"=>", "=", ":"} {
		if value, ok := strings.CutPrefix(rest, sign); ok && n > 0 && !strings.HasPrefix(rest, "::") {
			return arg[:n], strings.TrimSpace(value)
		}
	}
	return "", ""
}

// literal is the value of an argument that is one string on one line.
func literal(arg string) (value string, ok bool) {
	arg = strings.TrimLeft(arg, "rf@$") // raw and interpolated strings
	if len(arg) < 2 || !isQuote(arg[0]) || arg[len(arg)-1] != arg[0] {
		return "", false
	}
	value = arg[1 : len(arg)-1]
	if strings.ContainsAny(value, arg[:1]+"\n") {
		return "", false
	}
	return value, true
}

// literals reads a string or a list of them.
func literals(arg string) (values []string) {
	for _, item := range (call{args: []string{arg}}).unwrapped().args {
		if value, ok := literal(item); ok {
			values = append(values, value)
		}
	}
	return values
}

// spelled gives a path that may be computed, with what is not a string in angle brackets: "<base>/users".
func spelled(arg string) string {
	if value, ok := literal(arg); ok || arg == "" {
		return value
	}
	var path strings.Builder
	for part := range strings.SplitSeq(arg, "+") {
		part = strings.Join(strings.Fields(part), " ")
		value, ok := literal(part)
		if !ok {
			value = "<" + part + ">"
		}
		path.WriteString(value)
	}
	return path.String()
}

func firstLiteral(arg string) string { return cmp.Or(literals(arg)...) }

func isQuote(b byte) bool { return b == '"' || b == '\'' || b == '`' }

func inName(b byte) bool {
	return b == '_' || b == '$' || b >= 0x80 || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func nameLength(text string) (n int) {
	for n < len(text) && inName(text[n]) {
		n++
	}
	return n
}

// lastName is the name in which the text ends, if any.
func lastName(text string) string {
	n := len(text)
	for n > 0 && inName(text[n-1]) {
		n--
	}
	return text[n:]
}

func identifiers(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < 0x80 && !inName(byte(r)) })
}

// hasWord reports whether names such as "s.apiRouter" have one of the words, which are given with spaces between.
func hasWord(names, words string) bool {
	var split strings.Builder
	for i := range len(names) {
		if b := names[i]; 'A' <= b && b <= 'Z' && i > 0 && names[i-1] >= 'a' {
			split.WriteByte(' ')
		}
		split.WriteByte(names[i])
	}
	parts := strings.FieldsFunc(strings.ToLower(split.String()), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(" "+words+" ", " "+part+" ") })
}
