package guard

import (
	"strings"

	"mesh/engine/lazy"
)

// One label can announce several secrets: "API keys: a, b" and "the password is a for staging and b for production".

const (
	valueRemark = `(?: (?:for|on|in) [\w-]+| \([\w -]+\))?` // " for staging", " (lobby)"
	conjunction = `,? (?:and|or) `
	replacement = `[,;.]? (?:and |but )?(?i:the \w+ one (?:is|was)|now it(?: is|'s)|it(?: is|'s) now|now|previously|formerly) `
)

var (
	// seriesStart runs from a plural label to its first value.
	seriesStart = lazy.Regexp(`^["'*]*(?: (?:for|of|on) [\w -]{1,40}?)?(?: ?[:=]| are:?| were:?)\**[\s\[]*(?:- )?`)
	// nextInSeries runs from one value of a plural label to the next.
	nextInSeries = lazy.Regexp(`^` + valueRemark + `(?:` + conjunction + `|,\s*|\n\s*(?:- )?| +)`)
	// nextInSentence runs from the value of a singular label to another that the sentence goes on to give.
	nextInSentence = lazy.Regexp(`^` + valueRemark + `(?:` + replacement + `|` + conjunction + `)`)
)

// findSeries finds the values of a plural label.
func (l label) findSeries(s string) []value {
	rest := window(s, l.end)
	if l.ambiguous || !has(rest, isDigit) {
		return nil
	}
	leadIn := seriesStart().FindString(rest)
	var found []value
	for at := l.end; leadIn != ""; leadIn = nextInSeries().FindString(window(s, at)) {
		v, ok := l.judgeItem(s, at+len(leadIn))
		if !ok {
			break
		}
		found = append(found, v)
		at = v.next
	}
	return found
}

// findAlternatives finds the values that a sentence gives after the first one of a singular label.
func (l label) findAlternatives(s string, first value) []value {
	var found []value
	for at := first.next; has(restOfLine(s, at), isDigit); {
		leadIn := nextInSentence().FindString(restOfLine(s, at))
		if leadIn == "" {
			break
		}
		v, ok := l.judgeItem(s, at+len(leadIn))
		if !ok || !endsAlternative(s, v) {
			break
		}
		found = append(found, v)
		at = v.next
	}
	return found
}

// endsAlternative is false for the subject of a new clause, as in "... and Build2026 is the database".
func endsAlternative(s string, v value) bool {
	c := candidate{value: v, source: s}
	return c.endsClause() || strings.HasPrefix(c.after(), " on ") || strings.HasPrefix(c.after(), " in ")
}

// judgeItem asks more of a value than judge does, because names of secrets are listed more often than secrets.
func (l label) judgeItem(s string, at int) (value, bool) {
	v := readValue(s, at, windowSize)
	if v.quote == "" {
		text, _, _ := strings.Cut(v.text, ",")
		v = bareValue(text, v.start)
	}
	c := candidate{label: l, value: v, link: stated, source: s}
	switch {
	case l.kind == kindPIN && consistsOf(v.text, isDigit):
		return c.pin()
	case l.kind == kindPIN:
		return v, isRecoveryCode(v.text)
	case l.kind == kindPassword:
		isChosen := hasAllThreeClasses(v.text) || hasDigitsForLetters(v.text) || has(v.text, oneOf(passwordSymbols))
		isSetting := strings.Contains(strings.TrimRight(v.text, "="), "=")
		_, isSecret := c.secret()
		return v, isSecret && isChosen && !isSetting
	}
	if !looksGenerated(v.text) || !c.isToken() {
		return value{}, false
	}
	if v.quote == "" { // it may be longer than the window
		v = bareValue(trimPunctuation(leading(s[v.start:], or(isTokenChar, ".=~:|%"))), v.start)
	}
	return v, true
}

// isRecoveryCode recognises codes such as 7f3k9-2mq8z.
func isRecoveryCode(s string) bool {
	isDate := len(s) == len("2006-01-02") && strings.Count(s, "-") == 2
	if len(s) < 8 || isDate || !consistsOf(s, or(isAlphanumeric, "-")) || !isFilledIn(s) {
		return false
	}
	first, second, _ := strings.Cut(s, "-")
	hasEvenGroups := len(first) == len(second) && (has(s, isDigit) || !isDescription(s))
	return hasEvenGroups || looksRandom(s)
}
