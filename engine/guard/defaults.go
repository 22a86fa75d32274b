package guard

import (
	"strings"

	"mesh/engine/lazy"
)

// The default of a secret is a secret. It is judged as if it had been assigned to the label.

const (
	// operand is an expression without spaces, apart from those between the arguments of a call.
	operand = `(?:[^\s,;(]|\([^()\n]*\))*?`

	orElse         = `(?:\)*\s*(?:\|\|=?|\?\?=?|\?:|\bor\b)\s*` + operand + `)+`                               // a || "x", a ?? b ?? "x", a or "x"
	orElseMethod   = `\)?(?:\.unwrap_or(?:_else)?\((?:\|_?\| ?)?(?:String::from\()?|\.(?:orElse|getOrElse)\()` // Rust, Java and Scala
	defaultFilter  = `\)?\s*\|\s*d(?:efault)?[( ]\s*`                                                          // Jinja and Helm
	fetchBlock     = `\) ?\{ ?`                                                                                // Ruby's ENV.fetch("A") { "x" }
	secondArgument = `[\w.:]*(?i:env|get|fetch|config)\w*\(\s*["'][^"'\n]*["'],\s*(?:default=)?`               // getenv("A", "x")
	firstNonEmpty  = `[\w.]*(?i:\bor|coalesce|firstNon\w+|IfBlank|IfEmpty)\(` + operand + `,\s*`               // cmp.Or(a, "x")
	namedDefault   = `(?:["'],[^()\n]*?|"\s*\{[^{}]*?|[\w.]+\()\b(?:default(?:Value|_value)?|fallback)\s*[=:]\s*`
)

// defaultInCode matches from an expression up to the quote that opens its default.
var defaultInCode = lazy.Regexp(`^(?:(?:["']?\{\{ ?)?` + operand + `(?:` + orElse + `|` + orElseMethod + `|` + defaultFilter + `|` + fetchBlock + `)` +
	`|` + secondArgument + `|` + firstNonEmpty + `|` + namedDefault + `)["'\x60]`)

// findDefault finds the default of the expression at s[at], which is the label's value or goes on from the label.
func (l label) findDefault(s string, at int) (value, bool) {
	rest := window(s, at)
	unquoted := strings.TrimLeft(rest, `"'`)
	_, offset, isExpansion := parseExpansion(unquoted)
	if isExpansion {
		return l.judgeExpansion(s, at+len(rest)-len(unquoted)+offset)
	}
	if !has(rest, oneOf("\"'`")) || !containsAny(rest, "|", "??", "?:", " or ", "(", ") {", "){", "default") {
		return value{}, false
	}
	match := defaultInCode().FindString(rest)
	if match == "" {
		return value{}, false
	}
	quote := at + len(match) - 1
	if endsWith(s[:quote], oneOf("([")) && !strings.Contains(match, "default") && containsAny(match, "||", "??", " or ") {
		return value{}, false // the argument of another lookup, as in a || getenv("B")
	}
	return l.judge(s, quote, bound)
}

// findExpansions finds the defaults in ${DB_PASSWORD:-value}, where the variable's own name is the label.
func findExpansions(s string) []span {
	var found []span
	for i := 0; ; i += len("${") {
		skipped := strings.Index(s[i:], "${")
		if skipped < 0 {
			return found
		}
		i += skipped
		name, offset, isExpansion := parseExpansion(window(s, i))
		if !isExpansion {
			continue
		}
		l, isLabel := parseLabel(name, asciiLower(name), "")
		if !isLabel || l.plural {
			continue
		}
		l.start = i + len("${")
		l.end = l.start + len(name)
		v, ok := l.judgeExpansion(s, i+offset)
		if ok {
			found = append(found, v.span(l.kind))
		}
	}
}

// parseExpansion reads the start of a shell's ${NAME:-default} or Spring's ${name:default}.
// It returns the name, and where the default starts. That of ${A:-${B:-default}} is the innermost.
func parseExpansion(s string) (name string, offset int, ok bool) {
	inner, isExpansion := strings.CutPrefix(s, "${")
	if !isExpansion {
		return "", 0, false
	}
	name = leading(inner, or(isWordChar, "."))
	if has(name, isLower) { // Spring's names may have hyphens
		name = leading(inner, or(isNameChar, "."))
	}
	rest := inner[len(name):]
	offset = len(s) - len(rest)
	switch {
	case name == "", inList(name, lookupSchemes), strings.HasPrefix(rest, ":?"), strings.HasPrefix(rest, ":+"):
		return "", 0, false
	case strings.HasPrefix(rest, ":-"), strings.HasPrefix(rest, ":="):
		offset += 2
	case startsWith(rest, oneOf(":-=")):
		offset++
	default:
		return "", 0, false
	}
	_, innerOffset, _ := parseExpansion(s[offset:])
	return name, offset + innerOffset, true
}

// expansionDefault reads the default that starts at s[at] and runs to the closing brace.
func expansionDefault(s string, at int) value {
	line, _, _ := strings.Cut(s[at:min(len(s), at+longestValue)], "\n")
	text, _, _ := strings.Cut(line, "}")
	if startsWith(text, oneOf(`"'`)) || strings.Contains(text, " ") {
		return readValue(s, at, min(len(text), windowSize))
	}
	return bareValue(text, at)
}

func (l label) judgeExpansion(s string, at int) (value, bool) {
	v := expansionDefault(s, at)
	if strings.Contains(v.text, "${") {
		return value{}, false
	}
	isSubstring := len(v.text) <= 5 && consistsOf(v.text, or(isDigit, ":")) && strings.Contains(v.text, ":") // ${TOKEN:0:4}
	if isSubstring {
		return value{}, false
	}
	return candidate{label: l, value: v, link: bound, source: s}.secret()
}
