package guard

import "strings"

// The kinds of secret that a label can announce.
const (
	kindPassword = "password"
	kindPIN      = "pin"
	kindSecret   = "secret"
	kindToken    = "token"
	kindAPIKey   = "api-key"
)

// A label is a name that announces a secret: "password", DB_PASS, --api-key, clientSecret.
type label struct {
	name       string
	start, end int
	kind       string
	qualifier  string // the word before the one that gives the kind: "db" in DB_PASS and in "db password"
	ambiguous  bool   // the word has other common meanings: key, pass, pin
	plural     bool
}

// findLabelled finds the values that follow a label, in prose, settings, code and command lines.
func findLabelled(s, lower string) []span {
	var found []span
	previous := ""
	for i := 0; i < len(s); {
		n := prefixLen(s[i:], isNameChar)
		if n == 0 {
			i++
			continue
		}
		l, isLabel := parseLabel(s[i:i+n], lower[i:i+n], previous)
		previous = lower[i : i+n]
		l.start, l.end = i, i+n
		i += n
		if !isLabel {
			continue
		}
		for _, v := range l.findValues(s, lower) {
			found = append(found, v.span(l.kind))
			i = v.next
		}
	}
	return found
}

// findValues returns the secrets that the label announces.
func (l label) findValues(s, lower string) []value {
	if l.plural {
		return l.findSeries(s)
	}
	first, ok := l.findValue(s, lower)
	if !ok {
		return nil
	}
	return append([]value{first}, l.findAlternatives(s, first)...)
}

// findValue returns the first secret that the label announces, if there is one.
func (l label) findValue(s, lower string) (value, bool) {
	at, how, isAssigned := l.findAssignment(s)
	l.ambiguous = l.ambiguous || l.isOtherSubject(lower, isAssigned)
	if isAssigned {
		v, ok := l.judge(s, at, how)
		if ok {
			return v, true
		}
		return l.findDefault(s, at)
	}
	v, ok := l.findDefault(s, l.end)
	if ok {
		return v, true
	}
	v, ok = l.findArgument(s)
	if ok {
		return v, true
	}
	v, ok = l.findUnderHeading(s)
	if ok {
		return v, true
	}
	v, ok = l.findInSentence(s, lower)
	if ok {
		return v, true
	}
	v, ok = l.findNearby(s, lower)
	if ok {
		return v, true
	}
	return l.findLaterArgument(s)
}

// isOtherSubject recognises "the owner of the password is ..." and "invalid password: ...", which go on about something else.
func (l label) isOtherSubject(lower string, isAssigned bool) bool {
	switch {
	case l.kind != kindPassword:
		return false
	case l.name == "PWD": // the working directory
		return true
	case inList(l.qualifier, "the a"):
		return containsAny(lookBehind(lower, l.start, 8), "of the", "of a ", "for the", "for a ")
	}
	return isAssigned && inList(l.qualifier, "wrong invalid incorrect bad forgot reset show hide use require")
}

// parseLabel reads a name as a label. Its last word decides, so password_policy announces nothing.
// previous is the word before the name, in lower case.
func parseLabel(name, lowerName, previous string) (label, bool) {
	if !containsAny(lowerName, "pas", "pw", "psk", "pin", "code", "secret", "token", "key", "cred", "auth", "_pat", "seed") {
		return label{}, false
	}
	words := lowerWords(name)
	for len(words) > 1 && isLabelSuffix(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	l := label{name: name, qualifier: previous}
	isCompound := len(words) > 1
	if isCompound {
		l.qualifier = words[len(words)-2]
	}
	word := words[len(words)-1]
	l.plural = inList(word, "passwords passphrases secrets tokens keys codes")
	if l.plural {
		word = strings.TrimSuffix(word, "s")
	}
	l.kind = kindOfLabel(word, l.qualifier)
	l.ambiguous = l.isAmbiguous(word, isCompound)
	return l, l.kind != ""
}

// isLabelSuffix recognises what may follow the deciding word, as in API_KEY_PROD and password_b64.
func isLabelSuffix(word string) bool {
	return isDigit(word[0]) || inList(word, "prod production staging dev test live old new value base b hex data")
}

// kindOfLabel returns the kind of secret that a word announces after a qualifier, or "" for none.
func kindOfLabel(word, qualifier string) string {
	const (
		notPasses = "render compiler optimizer optimiser optimization optimisation llvm lint shader forward backward"
		notPINs   = "gpio led version output input data clock"
		pinCodes  = "pin door alarm unlock gate safe access recovery backup 2fa fa mfa"
		notTokens = "page next continuation pagination cursor cancellation cancel sync design idempotency lock fencing resume key"
		notKeys   = "public pub publishable site cache primary foreign idempotency sort partition row object s 3 s3 routing dedupe dedup" +
			" host gpg pgp kms project issue map redis lookup hash unique"
	)
	switch {
	case word == "pass" && inList(qualifier, notPasses):
		return ""
	case hasAnySuffix(word, "password", "passwd", "passphrase"),
		inList(word, "pass pw pwd psk passcode requirepass masterauth storepass keypass sshpass dbpass bindpw rootpw"),
		word == "key" && inList(qualifier, "wifi wi-fi wpa wpa2 wireless"):
		return kindPassword
	case inList(word, "pin pincode") && !inList(qualifier, notPINs),
		word == "code" && inList(qualifier, pinCodes):
		return kindPIN
	case strings.HasSuffix(word, "secret"),
		word == "seed" && inList(qualifier, "totp otp 2fa fa mfa authenticator"):
		return kindSecret
	case (strings.HasSuffix(word, "token") || inList(word, "credential credentials creds pat")) && !inList(qualifier, notTokens),
		inList(word, "auth authorization"):
		return kindToken
	case strings.HasSuffix(word, "apikey"),
		inList(word, "secretkey accesskey privatekey authkey appkey masterkey"),
		word == "key" && !inList(qualifier, notKeys):
		return kindAPIKey
	}
	return ""
}

func (l label) isAmbiguous(word string, isCompound bool) bool {
	switch word {
	case "pass":
		if inList(l.qualifier, "first second third last single one two multi next test tests must should by") {
			return true
		}
		return !isCompound && l.name != "--pass"
	case "pin", "pincode":
		return l.name != "PIN" && !inList(l.qualifier, "sim card door phone device admin user unlock security alarm voicemail yubikey access my")
	case "key":
		const secretKeys = "api access secret private auth app application account master encryption license licence client subscription service admin hmac aes write shared"
		return l.kind == kindAPIKey && !l.isEnvName() && !inList(l.qualifier, secretKeys)
	case "auth", "authorization":
		return true
	}
	return false
}

// isEnvName reports whether the name is written like an environment variable.
func (l label) isEnvName() bool { return len(l.name) > 4 && !has(l.name, isLower) }

// isFlag reports whether the name is a command-line option.
func (l label) isFlag() bool { return l.name[0] == '-' }
