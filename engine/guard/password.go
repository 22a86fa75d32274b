package guard

import (
	"slices"
	"strings"
)

func (l label) isPassword(s string, v value, how link) bool {
	inQuotes, words := v.inQuotes(), strings.Fields(v.text)
	switch {
	case !literal(v.text):
		return false
	case len(words) > 1:
		return l.isQuotedPhrase(s, v, how, words)
	case mixed(v.text):
		return l.isMixedPassword(v, how)
	case l.vague:
		return false
	case all(v.text, digit):
		return len(v.text) >= 4 && how > beside && (how == bound || endsClause(s[v.next:]))
	case how >= remotely && len(v.text) >= 12 && all(v.text, letter) && opaque(v.text) && has(v.text[1:], upper):
		return true
	case !all(strings.TrimRight(v.text, "!"), func(c byte) bool { return nameChar(c) || c >= 0x80 && inQuotes }), how != said && placeholderWord(v.text):
		return false
	case l.capitals() && (how == bound || how == assigned && s[l.end] == ':' && all(v.text, small) && endsLine(s[v.next:])):
		return !among(settingWords, strings.ToLower(v.text))
	case inQuotes && how >= said:
		return !among(descriptions, strings.ToLower(v.text)) && !strings.HasSuffix(v.text, "ed") && (!strings.Contains(strings.ToLower(v.text), "passw") || small(v.text[0]) && all(v.text, small))
	case how == beside:
		return !ordinary(v.text) && (inQuotes && l.before == "with" || strings.HasSuffix(v.text, "!") || among(" with and ", l.before) && strings.Count(v.text, "-") >= 2)
	}
	return l.isPlainPassword(s, v, how)
}

// isQuotedPhrase tells a passphrase from a caption or a message.
func (l label) isQuotedPhrase(s string, v value, how link, words []string) bool {
	if l.vague || !v.inQuotes() || slices.ContainsFunc(words, variable) {
		return false
	}
	isSentence, endsOddly := hasFunctionWord(words), !ordinary(words[len(words)-1])
	announced := how > beside || !isSentence && len(words) > 2 && endsClause(s[v.next:]) && endsOddly
	return announced && (small(v.text[0]) && endsOddly || !isSentence && !mentionsLabel(v.text) && !ordinary(words[0]))
}

// isMixedPassword judges letters with digits or symbols, which may also be a hash, a variable, a path or a test's name.
func (l label) isMixedPassword(v value, how link) bool {
	switch {
	case how <= remotely && (len(v.text) < 6 || digest(v.text)), identifier(v, how):
		return false
	case l.vague:
		return len(v.text) >= 7 && !strings.ContainsAny(v.text, "/_") && !strings.HasPrefix(v.text, "Test")
	}
	return true
}

// standsInCode reports whether the punctuation around a label and its value is that of a call, a field or a statement.
func (l label) standsInCode(s string, v value, how link) bool {
	before, after := s[:l.start], s[v.next:]
	inList := strings.HasSuffix(before, "(") || prefixLen(after, oneOf(",)}")) > 0
	inStatement := strings.HasSuffix(before, ".") || strings.HasPrefix(after, ";")
	return how >= assigned && inList || how == assigned && inStatement
}

// isPlainPassword judges bare letters, which are a password only if they can be neither a description nor a variable.
func (l label) isPlainPassword(s string, v value, how link) bool {
	pieces := strings.Split(v.text, "-")
	camel := len(parts(v.text)) > len(pieces)
	switch {
	case len(v.text) < 4, strings.Contains(v.text, "_"), !has(v.text, small), l.name[0] != '-' && l.standsInCode(s, v, how):
		return false
	case len(pieces) >= 3:
		return !hasFunctionWord(pieces) && !mentionsLabel(v.text) && !ordinary(pieces[len(pieces)-1])
	case camel && small(v.text[0]) && how != bound, mentionsLabel(v.text) && how == assigned, ordinary(v.text):
		return false
	}
	return how == bound || v.quote != "" || endsClause(s[v.next:])
}

func placeholderWord(s string) bool {
	return among(" changeme change-me change_me example ", strings.ToLower(s))
}

// passphraseAt finds several bare words that end their clause and make no sentence.
func (l label) passphraseAt(s string, v value) (value, bool) {
	rest := s[v.start:min(len(s), v.start+judged)]
	words := strings.Split(rest[:prefixLen(rest, func(c byte) bool { return small(c) || c == ' ' })], " ")
	if i := slices.IndexFunc(words, func(w string) bool { return w == "" || among(functionWords, w) }); i >= 0 {
		words = words[:i]
	}
	v.text = strings.Join(words, " ")
	v.next = v.start + len(v.text)
	described := len(slices.DeleteFunc(slices.Clone(words), func(w string) bool { return !ordinary(w) }))
	fewest := 4
	if described == 0 && strings.HasSuffix(strings.ToLower(l.name), "phrase") {
		fewest = 3
	}
	return v, len(words) >= fewest && described <= 1 && (!ordinary(words[0]) || words[0] == "correct") && endsClause(s[v.next:])
}
