package guard

import (
	"slices"
	"strings"

	"mesh/engine/lazy"
)

// passwordSymbols are common in passwords and rare in names.
const passwordSymbols = "!@#$%^&*"

var (
	// publicReference is an e-mail address, a ticket, or a package and its version.
	publicReference = lazy.Regexp(`^(?:[\w.+-]+@(?:[\w-]+\.)+[a-z]{2,}|[A-Z]{2,6}-\d+|[\w-]+@v?\d+\.[\d.]+)$`)
	// quantity is a number with its unit.
	quantity = lazy.Regexp(`^[\d.+-]+(?:(?i:char|bit|byte|digit|day|hour|min|sec|word|round|plus|to|or)[\w-]*|[kKMG]?i?[Bb]|m?s|[dhmx]|st|nd|rd|th)$`)
)

// looksLikePassword reports whether s mixes letters with digits or symbols, as passwords do and words do not.
func looksLikePassword(s string) bool {
	s = window(s, 0)
	if len(s) < 5 || !has(s, isLetter) || !has(s, or(isDigit, passwordSymbols)) || !isLiteral(s) {
		return false
	}
	isMarkdownLink := strings.Contains(s, "](")
	if isMarkdownLink || strings.HasPrefix(s, "--") {
		return false
	}
	if strings.ContainsAny(s, "@-") && publicReference().MatchString(s) {
		return false
	}
	unstressed := strings.TrimRight(strings.TrimSuffix(s, "**"), "!") // without the end of Markdown's bold, or of an exclamation
	if has(unstressed, oneOf(passwordSymbols)) {
		return true
	}
	if isDigit(s[0]) && quantity().MatchString(s) {
		return false
	}
	previous := ""
	for _, piece := range splitAt(s, "-_/+,") {
		isNumbering := len(piece) == 1 && isLower(s[0])                                                // us-east-1
		isStandard := len(previous) >= 3 && !has(previous, isLower) && isTechnicalTerm(previous+piece) // SCRAM-SHA-256
		if has(piece, isDigit) && !isNumbering && !isStandard && !isTechnicalTerm(piece) {
			return true
		}
		previous = piece
	}
	return false
}

// isUnmistakable reports whether s could hardly be anything but a password or a token.
func isUnmistakable(s string) bool {
	if len(s) < 8 || !hasAllThreeClasses(s) || has(s, oneOf("=:(")) || !looksLikePassword(s) {
		return false
	}
	if has(s[1:], oneOf(passwordSymbols)) { // one at the start makes a pointer, a mention or an anchor
		return true
	}
	if containsTechnicalTerm(s) || !looksRandom(s) {
		return false
	}
	return consistsOf(s, isAlphanumeric) || consistsOf(s, or(isAlphanumeric, "./+")) && isJumbled(s)
}

// isPassword judges a value by what it is made of. The less it looks like a password, the firmer its link must be.
func (c candidate) isPassword() bool {
	text := c.value.text
	switch {
	case !isLiteral(text):
		return false
	case len(strings.Fields(text)) > 1:
		return c.isQuotedPassphrase()
	case looksLikePassword(text):
		return c.isMixedPassword()
	case c.label.ambiguous, c.link == adjacent:
		return false
	case isNumericCode(text):
		return c.link > beside && (c.link == bound || c.endsClause())
	case c.link >= distant && isRandomLetters(text):
		return true
	case c.link != stated && isSamplePassword(text):
		return false
	case has(text, oneOf("./+")):
		return c.isJoinedWordsPassword()
	}
	return c.isWordPassword()
}

// isNumericCode recognises four digits or more, and groups of digits that are too long for a date or a version.
func isNumericCode(s string) bool {
	return len(s) >= 4 && consistsOf(s, isDigit) || len(s) > len("2006-01-02") && consistsOf(s, or(isDigit, "-./"))
}

func isRandomLetters(s string) bool {
	return len(s) >= 12 && consistsOf(s, isLetter) && has(s[1:], isUpper) && looksRandom(s)
}

// isMixedPassword judges letters with digits or symbols, which may also be a hash, a path or a test's name.
func (c candidate) isMixedPassword() bool {
	text := c.value.text
	if c.link <= distant && (len(text) < 6 || isDigest(text)) {
		return false
	}
	if !c.label.ambiguous {
		return true
	}
	isPathOrName := strings.ContainsAny(text, "/_.") && !hasDigitsForLetters(text) && !hasAllThreeClasses(text)
	isSetting := c.link == bound && c.label.name != "PWD"
	return len(text) >= 7 && (isSetting || !isPathOrName) && !strings.HasPrefix(text, "Test")
}

// isJoinedWordsPassword judges words joined by dots, slashes or plus signs, such as blue.falcon and "encrypted/hashed".
func (c candidate) isJoinedWordsPassword() bool {
	text := c.value.text
	words := splitAt(text, "./+-_")
	if c.link < distant || len(text) < 6 || !has(text, isLower) || !consistsOf(text, or(isNameChar, "./+!=")) {
		return false
	}
	if c.isEnvSetting() {
		return true
	}
	last := words[len(words)-1]
	namesSetting := strings.EqualFold(last, "password") || mentionsSecret(last) && !c.value.isString() // "db.password"
	isProse := len(words) == 2 && isDescription(last) || c.link <= stated && hasFunctionWord(words)
	if namesSetting || isProse {
		return false
	}
	if c.value.isString() {
		return true
	}
	isStatement := c.link == assigned && strings.Contains(c.source[c.label.end:c.value.start], "=") && memberNames(text) != nil
	return !isStatement && !c.standsInCode() && (c.link == bound || c.endsClause())
}

// isWordPassword judges letters, which are a password only if they can be neither a description nor a variable.
func (c candidate) isWordPassword() bool {
	text := c.value.text
	lower := strings.ToLower(text)
	inWord := func(b byte) bool { return isNameChar(b) || b >= 0x80 && c.value.isString() }
	switch {
	case !consistsOf(strings.TrimRight(text, "!"), inWord):
		return false
	case c.isEnvSetting() && (c.link == bound || !isDescription(text)):
		return !inList(lower, settingWords)
	case c.value.isString() && c.link >= stated:
		isCaption := strings.Contains(lower, "passw") && !consistsOf(text, isLower)
		return !isCaption && !inList(lower, descriptionWords) && !strings.HasSuffix(text, "ed")
	case c.link == beside:
		isMarkedOut := c.value.isString() || isHyphenatedPassphrase(text)
		return !isDescription(text) && (isMarkedOut && c.isOffered() || strings.HasSuffix(text, "!"))
	}
	return c.isBareWordPassword()
}

// isOffered recognises "log in with password ..." and "enter the passphrase ...".
func (c candidate) isOffered() bool {
	before := strings.ToLower(lookBehind(c.source, c.label.start, 16))
	before = strings.TrimSuffix(before, "the ")
	return hasAnySuffix(before, "with ", "and ", "using ", "use ", "enter ", "type ", "try ")
}

// isHyphenatedPassphrase tells glass-otter-drum from end-to-end and reset-link-flow.
func isHyphenatedPassphrase(s string) bool {
	words := strings.Split(s, "-")
	return len(words) >= 3 && !hasFunctionWord(words) && !mentionsSecret(s) && !isDescription(words[len(words)-1])
}

func (c candidate) isBareWordPassword() bool {
	text := c.value.text
	if len(text) < 4 || strings.Contains(text, "_") || !has(text, isLower) {
		return false
	}
	if !c.label.isFlag() && c.standsInCode() {
		return false
	}
	pieces := strings.Split(text, "-")
	if len(pieces) >= 3 {
		return isHyphenatedPassphrase(text)
	}
	isCamelCase := isLower(text[0]) && len(splitName(text)) > len(pieces)
	isVariableName := isCamelCase && c.link != bound || mentionsSecret(text) && c.link == assigned
	if isVariableName {
		return false
	}
	if c.link == bound && !c.label.isFlag() && len(pieces) == 1 { // no sentence goes password=tigerlily, so its ending says nothing
		lower := strings.ToLower(text)
		return !inList(lower, descriptionWords) && !inList(lower, settingWords) && !isFunctionWord(lower) && !isParticiple(lower)
	}
	if c.link == stated && c.value.quote == "" && isAdjective(text) {
		return false
	}
	return !isDescription(text) && (c.link == bound || c.value.quote != "" || c.endsClause())
}

// isQuotedPassphrase tells a passphrase from a caption or a message.
func (c candidate) isQuotedPassphrase() bool {
	text := c.value.text
	words := strings.Fields(text)
	if c.label.ambiguous || c.link == adjacent || !c.value.isString() || slices.ContainsFunc(words, isVariable) {
		return false
	}
	isSentence := hasFunctionWord(words)
	endsUnusually := !isDescription(words[len(words)-1])
	if c.link == beside && (isSentence || len(words) <= 2 || !endsUnusually || !c.endsClause()) {
		return false
	}
	if isLower(text[0]) && endsUnusually {
		return true
	}
	return !isSentence && !mentionsSecret(text) && !isDescription(words[0])
}

// passphrase returns several bare words that end their clause and make no sentence.
func (c candidate) passphrase() (value, bool) {
	var words []string
	descriptions := 0
	for word := range strings.SplitSeq(leading(window(c.source, c.value.start), or(isLower, " ")), " ") {
		if word == "" || isFunctionWord(word) {
			break
		}
		words = append(words, word)
		if isDescription(word) {
			descriptions++
		}
	}
	fewest := 4
	if descriptions == 0 && strings.HasSuffix(strings.ToLower(c.label.name), "phrase") {
		fewest = 3
	}
	if len(words) < fewest || descriptions > 1 {
		return value{}, false
	}
	// "Correct horse battery staple" is the best-known passphrase.
	if isDescription(words[0]) && words[0] != "correct" {
		return value{}, false
	}
	c.value = bareValue(strings.Join(words, " "), c.value.start)
	return c.value, c.endsClause()
}
