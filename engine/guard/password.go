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
	isHexNumber := strings.HasPrefix(s, "0x") && len(s) <= 10 && consistsOf(s[2:], isHex)
	if isMarkdownLink || isHexNumber || strings.HasPrefix(s, "--") {
		return false
	}
	if strings.ContainsAny(s, "@-") && publicReference().MatchString(s) {
		return false
	}
	if has(strings.TrimRight(s, "!"), oneOf(passwordSymbols)) {
		return true
	}
	if isDigit(s[0]) && quantity().MatchString(s) {
		return false
	}
	for _, piece := range splitAt(s, "-_/+,") {
		isNumbering := len(piece) == 1 && isLower(s[0]) // us-east-1
		if has(piece, isDigit) && !isNumbering && !isTechnicalTerm(piece) {
			return true
		}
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
	if containsTechnicalTerm(s) || !looksRandom(s) || len(splitName(s)) <= 4 {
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
	case consistsOf(text, isDigit):
		return len(text) >= 4 && c.link > beside && (c.link == bound || c.endsClause())
	case c.link >= distant && isRandomLetters(text):
		return true
	case c.link != stated && isSamplePassword(text):
		return false
	case has(text, oneOf("./+")):
		return c.isJoinedWordsPassword()
	}
	return c.isWordPassword()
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
	return len(text) >= 7 && !isPathOrName && !strings.HasPrefix(text, "Test")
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
	if isDescription(words[len(words)-1]) || mentionsSecret(words[len(words)-1]) || hasFunctionWord(words) {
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
	isYAMLSetting := c.link == assigned && c.source[c.label.end] == ':' && consistsOf(text, isLower) && restOfLine(c.source, c.value.next) == ""
	switch {
	case !consistsOf(strings.TrimRight(text, "!"), inWord):
		return false
	case c.label.isEnvName() && (c.link == bound || isYAMLSetting):
		return !inList(lower, settingWords)
	case c.value.isString() && c.link >= stated:
		isCaption := strings.Contains(lower, "passw") && !consistsOf(text, isLower)
		return !isCaption && !inList(lower, descriptionWords) && !strings.HasSuffix(text, "ed")
	case c.link == beside:
		isOffered := c.value.isString() && c.label.qualifier == "with" // log in with password "swordfish"
		isHyphenated := inList(c.label.qualifier, "with and") && strings.Count(text, "-") >= 2
		return !isDescription(text) && (isOffered || isHyphenated || strings.HasSuffix(text, "!"))
	}
	return c.isBareWordPassword()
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
		return !hasFunctionWord(pieces) && !mentionsSecret(text) && !isDescription(pieces[len(pieces)-1])
	}
	isCamelCase := isLower(text[0]) && len(splitName(text)) > len(pieces)
	isVariableName := isCamelCase && c.link != bound || mentionsSecret(text) && c.link == assigned
	if isVariableName || isDescription(text) {
		return false
	}
	return c.link == bound || c.value.quote != "" || c.endsClause()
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
