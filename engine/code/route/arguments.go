package route

import (
	"cmp"
	"slices"
	"strings"
)

func isBracketed(arg string) bool { return strings.HasPrefix(arg, "{") || strings.HasPrefix(arg, "[") }

// items splits an argument such as [a, b] or {a: 1, b: 2}. Any other argument is one item.
func items(arg string) []string {
	if !isBracketed(arg) {
		return []string{arg}
	}
	found, _ := newScanner(arg, "").list(1)
	return found
}

// findOption is the value of the first argument that has one of the names, or "".
func findOption(args []string, names ...string) string {
	for _, arg := range args {
		name, value := splitOption(arg)
		if slices.Contains(names, name) {
			return value
		}
	}
	return ""
}

func isOption(arg string) bool {
	name, _ := splitOption(arg)
	return name != ""
}

// splitOption splits name=value, name: value, "name" => value and :name => value. Both are empty for anything else.
func splitOption(arg string) (name, value string) {
	arg = strings.TrimLeft(arg, `:"'`)
	name = arg[:nameLength(arg)]
	rest := strings.TrimLeft(arg[len(name):], `"' `)
	if name == "" || strings.HasPrefix(rest, "::") {
		return "", ""
	}
	for _, separator := range []string{"=>", "=", ":"} {
		if after, ok := strings.CutPrefix(rest, separator); ok {
			return name, strings.TrimSpace(after)
		}
	}
	return "", ""
}

// stringLiteral is the value of an argument that is one string on one line.
func stringLiteral(arg string) (value string, ok bool) {
	arg = strings.TrimLeft(arg, "rf@$") // the prefixes of raw and interpolated strings
	if len(arg) < 2 || !isQuote(arg[0]) || arg[len(arg)-1] != arg[0] {
		return "", false
	}
	quote := arg[:1]
	value = arg[1 : len(arg)-1]
	if strings.ContainsAny(value, quote+"\n") {
		return "", false
	}
	return value, true
}

// stringLiterals reads a string or a list of them.
func stringLiterals(arg string) []string {
	var values []string
	for _, item := range items(arg) {
		if value, ok := stringLiteral(item); ok {
			values = append(values, value)
		}
	}
	return values
}

// firstStringLiteral is the first of stringLiterals that is not empty.
func firstStringLiteral(arg string) string { return cmp.Or(stringLiterals(arg)...) }

// stringOrSymbol is the text of a string or of a Ruby :symbol, or "".
func stringOrSymbol(arg string) string {
	name, ok := strings.CutPrefix(arg, ":")
	if ok && nameLength(name) == len(name) {
		return name
	}
	value, _ := stringLiteral(arg)
	return value
}

// computedPath writes a path that may be an expression, with all but its strings in angle brackets: "<base>/users".
func computedPath(arg string) string {
	if value, ok := stringLiteral(arg); ok || arg == "" {
		return value
	}
	var path strings.Builder
	for part := range strings.SplitSeq(arg, "+") {
		part = collapseSpace(part)
		value, ok := stringLiteral(part)
		if !ok {
			value = "<" + part + ">"
		}
		path.WriteString(value)
	}
	return path.String()
}
