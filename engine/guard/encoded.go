package guard

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// findEncoded finds base64, hexadecimal and percent-encoded text that holds a secret once it is decoded. All of such a run is redacted.
func findEncoded(s string) []span {
	found := findInRuns(s, isTokenChar, decodeBase64)
	for i := range found {
		found[i].end += prefixLen(s[found[i].end:], oneOf("=")) // the padding
	}
	found = append(found, findInRuns(s, isHex, decodeHex)...)
	if strings.Contains(s, "%") {
		found = append(found, findInRuns(s, or(isNameChar, "%.~+"), decodePercent)...)
	}
	return found
}

// findInRuns searches what each long run of an alphabet decodes to. decode returns "" for a run that is not encoded text.
func findInRuns(s string, alphabet charClass, decode func(string) string) []span {
	const shortest = 20
	var found []span
	for i := 0; i < len(s); {
		run := leading(s[i:], alphabet)
		if len(run) >= shortest {
			inner := findPlain(decode(run))
			if len(inner) > 0 {
				found = append(found, span{start: i, end: i + len(run), kind: inner[0].kind})
			}
		}
		i += max(len(run), 1)
	}
	return found
}

func decodeBase64(run string) string {
	encoding := base64.RawStdEncoding
	if strings.ContainsAny(run, "-_") {
		encoding = base64.RawURLEncoding
	}
	decoded, err := encoding.DecodeString(run)
	if err != nil || !isText(string(decoded)) {
		return ""
	}
	return string(decoded)
}

func decodeHex(run string) string {
	decoded, err := hex.DecodeString(run)
	if err != nil || !isText(string(decoded)) {
		return ""
	}
	return string(decoded)
}

func decodePercent(run string) string {
	if !strings.Contains(run, "%") {
		return ""
	}
	decoded, err := url.QueryUnescape(run)
	if err != nil || !isText(decoded) {
		return ""
	}
	return decoded
}

func isText(s string) bool {
	isBinary := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	return utf8.ValidString(s) && !strings.ContainsFunc(s, isBinary)
}
