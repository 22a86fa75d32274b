package guard

import "strings"

// A link is the way that a value is tied to its label. The weaker it is, the more the value itself has to look like a secret.
type link int

const (
	adjacent link = iota // | password | s3cret |, setPassword("s3cret")
	beside               // password s3cret
	distant              // the password for staging: s3cret
	stated               // the password is s3cret
	assigned             // password: s3cret, password = "s3cret"
	bound                // PASSWORD=s3cret, --password s3cret, <password>s3cret
)

// longestValue bounds a quoted value, such as a long token.
const longestValue = 4096

// A candidate is a value that a label may announce.
type candidate struct {
	label  label
	value  value
	link   link
	source string // the whole text
}

// judge decides whether the value at s[at] is the secret that the label announces.
func (l label) judge(s string, at int, how link) (value, bool) {
	c := candidate{label: l, value: readValue(s, at, windowSize), link: how, source: s}
	v, ok := c.secret()
	mayGoOn := v.quote == "" && len(v.text) > windowSize*3/4
	if ok && mayGoOn {
		return readValue(s, at, len(s)), true
	}
	return v, ok
}

// secret returns what is to be redacted, which may be more than the first word.
func (c candidate) secret() (value, bool) {
	switch {
	case c.label.kind == kindPIN:
		return c.pin()
	case c.namesFormat(), c.isVariableInCode():
		return value{}, false
	case c.label.kind != kindPassword:
		return c.value, c.isToken()
	case c.isPassword():
		return c.value, true
	case c.link > beside && !c.label.ambiguous:
		return c.passphrase()
	}
	return value{}, false
}

// after returns the text that follows the value.
func (c candidate) after() string { return window(c.source, c.value.next) }

// isEnvSetting recognises NAME=value, and YAML's NAME: value, where the value cannot be code.
func (c candidate) isEnvSetting() bool {
	if !c.label.isEnvName() {
		return false
	}
	isYAML := c.link == assigned && c.source[c.label.end] == ':' && restOfLine(c.source, c.value.next) == ""
	return c.link == bound || isYAML
}

// endsClause reports whether nothing after the value goes on to say more about it.
func (c candidate) endsClause() bool {
	rest := strings.TrimLeft(c.after(), " \t\"'`")
	if rest == "" || startsWith(rest, oneOf(".,;\n)(#}|")) || rest[0] >= 0x80 {
		return true
	}
	return inList(leading(rest, isLetter), "and for but until now") || strings.HasPrefix(rest, "by default")
}

// namesFormat recognises a value that only qualifies the next word, as in "the token is base64url encoded" and "zstd19-compressed".
func (c candidate) namesFormat() bool {
	text := c.value.text
	run := longestRun(text)
	hasRandomRun := len(run) >= 12 && looksRandom(run)
	if c.link == bound || c.value.isString() || has(text, oneOf(passwordSymbols)) || hasRandomRun {
		return false
	}
	if strings.HasSuffix(text, "'d") { // SHA256'd
		return true
	}
	hyphen := strings.LastIndexByte(text, '-')
	if hyphen >= 0 && (inList(text[hyphen+1:], formatWords) || isParticiple(text[hyphen+1:])) {
		return true
	}
	rest, isSpaced := strings.CutPrefix(c.after(), " ")
	if !isSpaced {
		return false
	}
	next := leading(rest, isLower)
	if c.label.kind != kindPassword {
		return inList(next, formatWords) || isParticiple(next) && !looksRandom(text)
	}
	// Passwords look much like the names of formats. "Hunter2 hashed with bcrypt" goes on about the value.
	rest = rest[len(next):]
	goesOn := strings.HasPrefix(rest, " with ") || strings.HasPrefix(rest, " in ")
	return inList(next, formatWords) && (!goesOn || containsTechnicalTerm(text))
}

// isVariableInCode recognises the name of a variable or field in a statement: password2, user1.password, f(password=a.b).
func (c candidate) isVariableInCode() bool {
	text := c.value.text
	if c.value.isString() || c.isEnvSetting() || c.label.isFlag() || hasDigitsForLetters(text) {
		return false
	}
	names := strings.Split(text, ".")
	last := names[len(names)-1]
	if !consistsOf(text, or(isWordChar, ".")) || last == "" || isDigit(text[0]) || isDigit(last[0]) {
		return false
	}
	if len(names) == 1 {
		isName := isNumberedVariable(text) && mentionsSecret(text) || containsTechnicalTerm(text) && !looksRandom(text)
		return isName && c.link == assigned && c.value.quote == "" && isLower(text[0])
	}
	if has(last, isDigit) && !containsTechnicalTerm(last) && !isNameOfKeyType(last) {
		isField := isNumberedVariable(strings.ToLower(last)) && isLower(text[0])
		return isField && (c.standsInCode() || inList(names[0], receivers) && len(names) == 2)
	}
	isResource := strings.Contains(names[0], "_") && consistsOf(names[0], or(isLower, "_")) && len(names) > 2 // random_password.db1.result
	if isResource && c.link == assigned && !has(text, isUpper) {
		return true
	}
	if c.standsInCode() && memberNames(text) != nil {
		return true
	}
	hasShortReceiver := c.link >= assigned && len(names) == 2 && len(names[0]) <= 2
	return isLower(text[0]) && (hasShortReceiver || mentionsSecret(last))
}

// isNumberedVariable recognises names such as address2.
func isNumberedVariable(s string) bool {
	return startsWith(s, isLower) && endsWith(s, isDigit) && consistsOf(s[:len(s)-1], or(isLetter, "_"))
}

// standsInCode reports whether the punctuation around a label and its value is that of a call, a field or a statement.
func (c candidate) standsInCode() bool {
	before := c.source[:c.label.start]
	inArguments := strings.HasSuffix(before, "(") || startsWith(c.after(), oneOf(",)}"))
	inStatement := strings.HasSuffix(before, ".") || strings.HasPrefix(c.after(), ";")
	inExpansion := strings.Contains(lookBehind(c.source, c.value.start, 64), "${") && strings.HasPrefix(c.after(), "}")
	return !inExpansion && (c.link >= assigned && inArguments || c.link == assigned && inStatement)
}
