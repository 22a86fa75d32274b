package guard

import (
	"strings"

	"mesh/engine/lazy"
)

// findArgument finds the secret in setPassword("value") and in set("password", "value").
func (l label) findArgument(s string) (value, bool) {
	rest := s[l.end:]
	if strings.HasPrefix(rest, `("`) || strings.HasPrefix(rest, `('`) {
		return l.judge(s, l.end+1, adjacent)
	}
	if !strings.HasPrefix(rest, `",`) && !strings.HasPrefix(rest, `',`) {
		return value{}, false
	}
	at := skipBlanks(s, l.end+2)
	if !startsWith(s[at:], oneOf(`"'`)) {
		return value{}, false
	}
	before := lookBehind(s, l.start, 64)
	call, isFirstArgument := strings.CutSuffix(before, "("+rest[:1])
	function := strings.ToLower(trailing(call, or(isWordChar, ".")))
	if isFirstArgument && l.isEnvName() && containsAny(function, "env", "get", "set", "put", "define", "config") {
		return l.judge(s, at, bound)
	}
	v, ok := l.judge(s, at, adjacent)
	return v, ok && !isNumberedVariable(v.text) // as in a list of fields
}

var quotedArgument = lazy.Regexp(`(?:\(|, )(?:'([^\s']+)'|"([^\s"]+)")`)

// findLaterArgument finds a password among the later arguments on its label's line,
// as in get("#password").type("s3cret") and in SQL's INSERT.
func (l label) findLaterArgument(s string) (value, bool) {
	line := restOfLine(s, l.end)
	if l.kind != kindPassword || l.ambiguous || !strings.Contains(line, "(") || !has(line, isDigit) {
		return value{}, false
	}
	for _, match := range quotedArgument().FindAllStringSubmatchIndex(line, -1) {
		start, end := firstGroup(match, 1)
		text := line[start:end]
		if hasDigitsForLetters(text) && looksLikePassword(text) || isUnmistakable(text) {
			return bareValue(text, l.end+start), true
		}
	}
	return value{}, false
}
