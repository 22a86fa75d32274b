package guard

import "strings"

// isToken judges the value of a token, an API key or a secret.
func (c candidate) isToken() bool {
	text := c.value.text
	switch {
	case looksGenerated(text):
		return !isDigest(text) || c.claimsDigest()
	case c.label.ambiguous && c.isEnvSetting(): // DB_AUTH=user/password
		return hasDigitsForLetters(text) && looksLikePassword(text)
	case c.label.ambiguous, c.link < stated, len(text) < 6, !has(text, isLetter):
		return false
	case c.isChosenLikePassword():
		return c.isPassword()
	case len(text) < 8, strings.ContainsAny(text, " :[{"), !looksLikePassword(text):
		return false
	}
	isSpelledOut := c.isEnvSetting() || c.link >= assigned && c.value.quote == `"` && c.label.kind != kindSecret
	return isSpelledOut || !c.isNameOfSecret()
}

// isChosenLikePassword recognises settings such as JWT_SECRET, whose value people make up themselves.
func (c candidate) isChosenLikePassword() bool {
	l := c.label
	if c.isEnvSetting() {
		return l.kind == kindSecret || inList(l.qualifier, "secret api")
	}
	return c.link >= assigned && c.value.isString() && c.isSigningSecret() && !strings.Contains(c.value.text, " ")
}

func (c candidate) isSigningSecret() bool {
	return c.label.kind == kindSecret && inList(c.label.qualifier, "signing jwt session cookie hmac shared client webhook")
}

// isNameOfSecret recognises joined words such as prod-db-creds-2, which name a secret more often than they are one.
func (c candidate) isNameOfSecret() bool {
	text := c.value.text
	run := longestRun(text)
	if run == text || !consistsOf(text, or(isNameChar, "./")) {
		return false
	}
	if strings.ContainsAny(text, "./") && (hasAllThreeClasses(text) || hasDigitsForLetters(text)) {
		return false
	}
	isAbbreviation := len(run) <= 4 && !has(text, isUpper)
	if looksRandom(run) && !isAbbreviation && !isNumberedName(text) {
		return false
	}
	return !c.isSigningSecret() || mentionsSecret(text)
}

// claimsDigest reports whether the label is clear enough to make a secret of what may be a hash or a UUID.
func (c candidate) claimsDigest() bool {
	l := c.label
	hasUsualKeyLength := len(c.value.text) == 32
	leadIn := c.source[max(0, min(l.start, c.value.start)-48):c.value.start]
	switch {
	case c.link < assigned && containsAny(leadIn, "commit", "hash", "checksum"):
		return false
	case l.ambiguous: // "the Datadog key is ..."
		return hasUsualKeyLength && c.link == stated && l.kind == kindAPIKey && !isFunctionWord(l.qualifier)
	case c.link <= distant:
		isClear := inList(l.qualifier, "api auth access secret client")
		return isClear || hasUsualKeyLength && c.link != distant
	}
	return true
}
