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

// isEnvSetting recognises NAME=value, where the value cannot be code.
func (c candidate) isEnvSetting() bool { return c.link == bound && c.label.isEnvName() }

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
	if hyphen >= 0 && inList(text[hyphen+1:], formatWords) {
		return true
	}
	rest, isSpaced := strings.CutPrefix(c.after(), " ")
	next := leading(rest, isLower)
	// In "hunter2 hashed with bcrypt" the format has a name of its own.
	isNamedLater := strings.HasPrefix(rest[len(next):], " with ") && c.label.kind == kindPassword
	return isSpaced && inList(next, formatWords) && !isNamedLater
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
		stem := strings.TrimRight(text, "0123456789")
		isNumbered := len(text)-len(stem) == 1 && !has(stem, isDigit)
		isName := isNumbered && mentionsSecret(stem) || containsTechnicalTerm(text) && !looksRandom(text)
		return isName && c.link == assigned && c.value.quote == "" && isLower(text[0])
	}
	if c.standsInCode() && memberNames(text) != nil {
		return true
	}
	isShortReceiver := len(names[0]) <= 2 && !has(last, isDigit)
	return isLower(text[0]) && (isShortReceiver || mentionsSecret(last) && !has(last, isDigit))
}

// standsInCode reports whether the punctuation around a label and its value is that of a call, a field or a statement.
func (c candidate) standsInCode() bool {
	before := c.source[:c.label.start]
	inList := strings.HasSuffix(before, "(") || startsWith(c.after(), oneOf(",)}"))
	inStatement := strings.HasSuffix(before, ".") || strings.HasPrefix(c.after(), ";")
	inExpansion := endsWith(c.source[:c.value.start], oneOf(":-")) && strings.HasPrefix(c.after(), "}")
	return !inExpansion && (c.link >= assigned && inList || c.link == assigned && inStatement)
}
