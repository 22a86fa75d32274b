package guard

import (
	"strings"

	"mesh/engine/lazy"
)

// findAssignment finds where the label's value starts in a setting, a statement or a command line.
func (l label) findAssignment(s string) (at int, how link, ok bool) {
	before := lookBehind(s, l.start, 24)
	afterQuotes := l.end + prefixLen(s[l.end:], oneOf("\"'`]*\\"))
	next := skipBlanks(s, afterQuotes)
	rest := window(s, next)
	isQuoted := afterQuotes > l.end
	isSpaced := next > afterQuotes

	switch {
	case strings.HasSuffix(before, "${"): // findExpansions reads this
		return 0, 0, false
	case strings.HasSuffix(before, "://"): // a user name, as in https://x-access-token:...@host
		return 0, 0, false
	case strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, ":") && strings.HasSuffix(before, ":"): // Password::new, a:password:b
		return 0, 0, false
	case !isQuoted && strings.HasSuffix(before, "<") && strings.HasPrefix(rest, ">"): // <password>value
		return next + 1, bound, true
	case isQuoted && strings.HasPrefix(rest, ">") && containsAny(before, `key="`, `name="`): // <entry key="password">value
		return next + 1, assigned, startsWith(rest[1:], or(isAlphanumeric, passwordSymbols))
	case !isSpaced && strings.HasPrefix(rest, "=") && !startsWith(rest[1:], oneOf("=> \t\n")): // password=value
		return next + 1, bound, true
	case strings.HasPrefix(rest, "?="): // make's assignment of a default
		return skipBlanks(s, next+2), bound, true
	}
	typeLen := typeAnnotationLen(rest)
	switch {
	case typeLen > 0:
		return next + typeLen, assigned, true
	case startsWith(rest, oneOf(":=")), strings.HasPrefix(rest, "!="):
		operatorLen := 1 + prefixLen(rest[1:], oneOf(":=>"))
		return skipToValue(s, next+operatorLen), assigned, true
	case isSpaced && !isQuoted && (l.isFlag() || strings.HasSuffix(before, "ENV ")) && !strings.HasPrefix(rest, "-"): // --password value
		word := leading(rest, isLetter)
		isProse := inList(word, functionWords) || inList(word, "flag flags option options argument arguments switch")
		isHelpColumn := next-afterQuotes > 1 && !looksLikePassword(firstWord(rest))
		return next, bound, !isProse && !isHelpColumn
	}
	fieldLen := valueFieldLen(rest)
	if fieldLen > 0 && containsAny(strings.ToLower(before), "name", "key", "type") {
		return skipBlanks(s, next+fieldLen), assigned, true
	}
	return 0, 0, false
}

// findUnderHeading finds a value that stands alone on the line after a label which ends its own line.
func (l label) findUnderHeading(s string) (value, bool) {
	lineEnd := l.end + prefixLen(window(s, l.end), oneOf("* "))
	if l.ambiguous || !strings.HasPrefix(s[lineEnd:], "\n") {
		return value{}, false
	}
	at := skipToValue(s, lineEnd)
	text := restOfLine(s, at)
	if strings.ContainsAny(text, ",;|(\t") { // a table's row, or code
		return value{}, false
	}
	isChosen := hasAllThreeClasses(text) && hasDigitsForLetters(text) && !strings.Contains(text, "=")
	if !isChosen && !isUnmistakable(text) && !looksGenerated(text) {
		return value{}, false
	}
	return l.judge(s, at, beside)
}

var typeAnnotation = lazy.Regexp(`^:? ?&?(?:'static )?(?:Optional\[)?(?:Secret)?[sS]tr(?:ing)?[\]?]?(?: \| None)? = `)

// typeAnnotationLen measures the ": string = " that s starts with, if any.
func typeAnnotationLen(s string) int {
	if !strings.Contains(s, "tr") || !strings.Contains(s, " = ") {
		return 0
	}
	return len(typeAnnotation().FindString(s))
}

// valueFieldLen measures the text up to the value where a name and a value are two fields,
// as in a Kubernetes env entry or <add key="" value="">.
func valueFieldLen(s string) int {
	rest := strings.TrimLeft(s, " \t\n,\"")
	if !strings.HasPrefix(rest, "value") && !strings.HasPrefix(rest, "Value") {
		return 0
	}
	rest = strings.TrimPrefix(rest[len("value"):], `"`)
	rest = strings.TrimLeft(rest, " ")
	if !startsWith(rest, oneOf(":=")) {
		return 0
	}
	return len(s) - len(rest) + 1
}

// skipToValue skips what can stand between a colon and its value: Markdown's bold, or a line break if the value is alone on its line.
func skipToValue(s string, i int) int {
	if strings.HasPrefix(s[i:], "** ") {
		i += len("**")
	}
	i = skipBlanks(s, i)
	lineEnd := i + prefixLen(s[i:], oneOf("|>-`")) // YAML's block signs, or a code fence
	if !strings.HasPrefix(s[lineEnd:], "\n") {
		return i
	}
	nextLine := lineEnd + prefixLen(window(s, lineEnd), oneOf("\n \t"))
	if strings.HasPrefix(s[nextLine:], "```\n") {
		nextLine += len("```\n")
	}
	line := restOfLine(s, nextLine)
	if strings.ContainsAny(line, " :") {
		return i
	}
	if looksGenerated(line) || looksLikePassword(line) && !strings.Contains(line, "=") {
		return nextLine
	}
	return i
}
