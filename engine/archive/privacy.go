package archive

import (
	"strings"
	"unicode"
)

// readPrivacy interprets a column, a JSON field or a key of front matter. It reports whether the
// value makes its record private, and whether the field is about privacy at all. A value that
// it does not understand is private, since that mistake can be undone.
func readPrivacy(field, value string) (private, isPrivacy bool) {
	value = strings.ToLower(strings.TrimSpace(value))
	isSet, err := parseFlag(value)
	isYes, isNo := err == nil && isSet, err == nil && !isSet

	switch strings.TrimPrefix(lettersOf(field), "is") {
	case "private", "privateflag", "keepprivate", "localonly", "local", "confidential", "sensitive", "secret", "personal",
		"hidden", "internal", "internalonly", "restricted", "donotshare", "dontshare", "noshare", "nosync",
		"privacy", "privacylevel", "sensitivity", "confidentiality":
		return !isNo && !isOpenLevel(value), true
	case "public", "shared", "share", "shareable", "sharable", "sharing", "sync", "publish", "visible", "visibility":
		return value != "" && !isYes && !isOpenLevel(value), true
	case "access", "accesslevel", "scope", "audience", "classification":
		// These have other meanings too.
		private = isOneOf(lettersOf(value), "private confidential sensitive secret restricted personal local localonly onlyme")
		return private, private
	}
	return false, false
}

func isOpenLevel(value string) bool {
	return isOneOf(value, "public shared team project everyone all open normal none default low")
}

// lettersOf makes is_private, isPrivate and "Is private?" one name.
func lettersOf(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// isOneOf reports whether a word is in a list of words between spaces.
func isOneOf(word, list string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}
