package guard

import "strings"

// pin returns a code of 4 to 12 digits, which may come in groups.
func (c candidate) pin() (value, bool) {
	v := c.value
	if v.quote == "" && consistsOf(v.text, isDigit) {
		groups := leading(window(c.source, v.start), or(isDigit, " "))
		v = bareValue(strings.TrimSpace(groups), v.start)
	}
	digits := strings.Join(splitAt(v.text, " -#"), "")
	if !consistsOf(digits, isDigit) {
		return v, !c.label.ambiguous && c.link >= stated && looksLikePassword(v.text)
	}
	isDate := len(digits) == 8 && strings.Count(v.text, "-") == 2
	if isDate || len(digits) < 4 || len(digits) > 12 {
		return value{}, false
	}
	return v, c.link >= stated || !c.label.ambiguous
}
