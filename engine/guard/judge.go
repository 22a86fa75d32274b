package guard

import (
	"strings"
)

// secretAt decides whether the value at s[i] is the secret that the label announces.
// The looser the link, the more the value itself has to look like one.
func (l label) secretAt(s string, i int, how link) (value, bool) {
	v := valueAt(s, i, judged)
	var ok bool
	switch l.kind {
	case "password":
		if ok = l.isPassword(s, v, how); !ok && how > beside && !l.vague {
			return l.passphraseAt(s, v)
		}
	case "pin":
		return l.pinAt(s, v, how)
	default:
		ok = l.isToken(s, v, how)
	}
	if ok && v.quote == "" && len(v.text) > judged*3/4 { // it may go on past the part that was judged
		v = valueAt(s, i, len(s))
	}
	return v, ok
}

func (l label) pinAt(s string, v value, how link) (value, bool) {
	if rest := s[v.start:min(len(s), v.start+judged)]; v.quote == "" && all(v.text, digit) { // digits come in groups
		v.text = strings.TrimSpace(rest[:prefixLen(rest, func(c byte) bool { return digit(c) || c == ' ' })])
		v.next = v.start + len(v.text)
	}
	digits := strings.NewReplacer(" ", "", "-", "", "#", "").Replace(v.text)
	if !all(digits, digit) {
		return v, !l.vague && how >= said && mixed(v.text)
	}
	date := len(digits) == 8 && strings.Count(v.text, "-") == 2
	return v, len(digits) >= 4 && len(digits) <= 12 && !date && (how >= said || !l.vague)
}

func (l label) isToken(s string, v value, how link) bool {
	switch {
	case generated(v.text):
		return !digest(v.text) || l.claimsDigest(s, v, how)
	case l.vague, how < said, len(v.text) < 8, !has(v.text, letter):
		return false
	case how == bound && l.capitals() && (l.kind == "secret" || among(" secret api ", l.before)):
		return l.isPassword(s, v, how)
	}
	// Words joined by hyphens or underscores are the name of a secret more often than its value.
	named := all(v.text, nameChar) && len(longestRun(v.text)) < len(v.text) && (!opaque(longestRun(v.text)) || numberedName(v.text))
	named = named && (!among(" signing jwt session cookie hmac shared client webhook ", l.before) || mentionsLabel(v.text))
	spelledOut := how == bound && l.capitals() || how == assigned && v.quote == `"` && l.kind != "secret"
	return mixed(v.text) && !strings.ContainsAny(v.text, " :") && !identifier(v, how) && (!named || spelledOut)
}

// claimsDigest reports whether the label is clear enough to make a secret of what may be a hash or a UUID.
func (l label) claimsDigest(s string, v value, how link) bool {
	usualKeyLength := len(v.text) == 32
	switch {
	case how < assigned && containsAny(s[max(0, l.start-48):v.start], "commit", "hash", "checksum"):
		return false
	case l.vague: // "the Datadog key is ..."
		return usualKeyLength && how == said && l.kind == "api-key" && !among(functionWords, l.before)
	}
	return how >= said || how == beside && (usualKeyLength || among(" api auth access secret client ", l.before))
}

// identifier reports whether a bare value with a digit in it is rather the name of a variable, such as password2 or user_pw_2.
func identifier(v value, how link) bool {
	stem := strings.TrimRight(v.text, "0123456789")
	return how == assigned && v.quote == "" && len(v.text)-len(stem) == 1 && all(stem, nameChar) && !has(stem, digit) && small(stem[0]) && mentionsLabel(stem)
}

func endsLine(rest string) bool { return rest == "" || rest[0] == '\n' }

// endsClause reports whether nothing in rest goes on to say more about the word before it.
func endsClause(rest string) bool {
	rest = strings.TrimLeft(rest[:min(len(rest), judged)], " \t\"'`")
	if rest == "" || oneOf(".,;\n)(#}")(rest[0]) || rest[0] >= 0x80 {
		return true
	}
	return among(" and for but until now ", rest[:prefixLen(rest, letter)]) || strings.HasPrefix(rest, "by default")
}
