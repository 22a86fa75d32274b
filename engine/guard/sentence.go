package guard

import "strings"

// maxWordsToValue is how many words may lie between a label and its value.
const maxWordsToValue = 12

// findInSentence reads on from the label, through words such as "for the staging box is now", to the value.
func (l label) findInSentence(s, lower string) (value, bool) {
	const (
		copulas     = "is was are remains stays becomes be = -> → => — – -"
		changeVerbs = "set reset changed rotated updated defaults"
		asideStarts = "for of on to in at from used we i you"
		asideEnds   = "and or but that which if when"
		fillers     = "now still just currently simply always actually literally temporarily has been will should number phrase here"
	)
	isChange := containsAny(lookBehind(lower, l.start, 40), "set ", "chang", "rotat", "updat", "default")
	inAside := false // within "for the staging box"
	how := beside
	i := l.end + prefixLen(s[l.end:], oneOf("\"'`*"))
	if strings.HasPrefix(s[l.end:], "'s ") {
		i++
		how = stated
	}
	i += relativeClauseLen(restOfLine(lower, i))
	for range maxWordsToValue {
		start := skipBlanks(s, i)
		if start == i {
			break
		}
		i = start + prefixLen(window(s, start), isVisible)
		word, hasColon := strings.CutSuffix(lower[start:i], ":")
		switch {
		case inList(word, copulas), word == "to" && isChange:
			how = stated
			inAside = false
			if hasColon {
				return l.judge(s, skipToValue(s, i), stated)
			}
		case inList(word, changeVerbs):
			isChange = true
		case word == "from" && isChange && !inAside && looksLikePassword(readValue(s, skipBlanks(s, i), windowSize).text):
			how = stated
		case how == beside && !inAside && !hasColon && inList(word, asideStarts):
			inAside = true
		case how == beside && !inAside && strings.HasPrefix(word, "(") && !hasColon:
			inAside = true
		case hasColon && (inAside || strings.HasPrefix(word, "(")):
			return l.judge(s, skipToValue(s, i), distant)
		case inAside:
			if endsWith(word, oneOf(".,;?!")) || inList(word, asideEnds) {
				return value{}, false
			}
		case !inList(word, fillers):
			return l.judge(s, start, how)
		}
	}
	return value{}, false
}

// relativeClauseLen measures the ", which I just rotated," that s starts with, if any.
func relativeClauseLen(s string) int {
	if !strings.HasPrefix(s, ", which ") {
		return 0
	}
	clause, _, isClosed := strings.Cut(s[1:], ",")
	if !isClosed {
		return 0
	}
	return len(clause) + len(",,")
}

// findNearby finds a value in the rest of the sentence that could hardly be anything but the secret.
func (l label) findNearby(s, lower string) (value, bool) {
	if l.kind == kindPIN || l.ambiguous && l.kind != kindToken {
		return value{}, false
	}
	line := restOfLine(lower, l.end)
	i := prefixLen(line, isVisible)
	for range maxWordsToValue {
		i = skipBlanks(line, i)
		word := leading(line[i:], isVisible)
		if has(word, isDigit) {
			v := readValue(s, l.end+i, longestValue)
			if isUnmistakable(v.text) && (l.kind == kindPassword || looksGenerated(v.text)) {
				return v, true
			}
		}
		announcesID := inList(word, "id user request session video")
		if word == "" || announcesID || endsWith(word, oneOf(".;?")) {
			break
		}
		i += len(word)
	}
	return value{}, false
}
