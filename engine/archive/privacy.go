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
	isYes := err == nil && isSet
	isNo := err == nil && !isSet

	switch privacyWord(field) {
	case "private", "local", "confidential", "sensitive", "secret", "personal", "personaldata", "pii", "nda",
		"hidden", "internal", "restricted", "donotshare", "dontshare", "noshare", "nosync", "donotsync", "donotpublish",
		"notpublic", "nonpublic", "notshared", "notforsharing",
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

// privacyWord is a field's name without the words around it that add nothing, as in marked_as_private or internal_use_only.
func privacyWord(field string) string {
	name := lettersOf(field)
	for _, prefix := range []string{"is", "has", "contains", "keep", "marked", "mark", "as", "for", "can"} {
		name = strings.TrimPrefix(name, prefix)
	}
	for _, suffix := range []string{"yn", "yesno", "flag", "only", "use"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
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
