package guard

import (
	"slices"
	"strings"
	"unicode"
)

// isLiteral reports whether s could be a secret itself. It is not if it stands for one or points to one.
func isLiteral(s string) bool {
	s = window(s, 0)
	return isFilledIn(s) && !isLocation(s) && !isCode(s)
}

// isFilledIn reports whether s is a value, and not a mask, a placeholder or a variable.
func isFilledIn(s string) bool {
	s = window(s, 0)
	hasSubstance := strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	if len(s) < 3 || !hasSubstance || strings.Contains(s, hiddenByte) {
		return false
	}
	return !isMasked(s) && !isPlaceholder(s) && !isVariable(s)
}

// isMasked reports whether s has been blanked out already, as in "ghp_xxxxxxxx".
func isMasked(s string) bool {
	return containsAny(s, "xxxxx", "XXXXX", "***", "...", "…", "•")
}

// isPlaceholder recognises what documentation puts in the place of a secret.
func isPlaceholder(s string) bool {
	words := lowerWords(s)
	if len(words) == 0 || has(s, isDigit) && looksRandom(s) {
		return false
	}
	return slices.Contains(words, "your") ||
		inList(words[0], "yourpassword yourtoken insert replace todo tbd xxx xxxx redacted placeholder") ||
		inList(words[len(words)-1], "here placeholder redacted") ||
		len(words) == 1 && inList(strings.ToLower(s), "password pass passwd pwd pw token apikey null nil none true false undefined")
}

// isSamplePassword recognises the words that a sample settings file asks its reader to replace.
func isSamplePassword(s string) bool {
	return inList(strings.ToLower(s), "changeme change-me change_me example")
}

// isVariable recognises $NAME, ${name}, %NAME%, <name>, {{ name }}, %s, NAME_IN_CAPITALS and the like.
func isVariable(s string) bool {
	switch s[0] {
	case '$', '%', '@', ':', '!', '*', '&':
		return isVariableAfterSigil(s[1:])
	case '<', '{', '[', '(':
		isTemplate := startsWith(s[1:], oneOf("{%="))
		return isTemplate || len(s) <= 4 || !has(s, isDigit) || !looksRandom(s)
	}
	if containsAny(s, "${", "{{", "#{") {
		return true
	}
	isConstant := strings.Contains(s, "_") && consistsOf(s, isWordChar) && !has(s, isLower)
	return isConstant && (!has(s, isDigit) || !looksRandom(s))
}

// isVariableAfterSigil tells $password from $ecret99.
func isVariableAfterSigil(s string) bool {
	name := leading(s, or(isNameChar, "."))
	rest := s[len(name):]
	if name == "" {
		return startsWith(rest, oneOf("{(["))
	}
	if rest != "" && !startsWith(rest, oneOf("%@:/[")) {
		return false
	}
	return !has(name, isDigit) || !has(name, isLower) || isTechnicalTerm(name)
}
