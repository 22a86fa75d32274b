package route

import (
	"slices"
	"strings"
	"unicode/utf8"
)

func isQuote(b byte) bool { return b == '"' || b == '\'' || b == '`' }

func isNameByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '_' || b == '$' || b >= utf8.RuneSelf
}

// nameLength is the length of the name with which the text starts, if any.
func nameLength(text string) int {
	n := 0
	for n < len(text) && isNameByte(text[n]) {
		n++
	}
	return n
}

// lastName is the name in which the text ends, if any.
func lastName(text string) string {
	n := len(text)
	for n > 0 && isNameByte(text[n-1]) {
		n--
	}
	return text[n:]
}

func identifiers(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < utf8.RuneSelf && !isNameByte(byte(r)) })
}

func collapseSpace(text string) string { return strings.Join(strings.Fields(text), " ") }

// hasWord reports whether names such as "s.apiRouter" have one of the words, which are separated by spaces.
func hasWord(names, words string) bool {
	return slices.ContainsFunc(splitWords(names), func(word string) bool { return strings.Contains(" "+words+" ", " "+word+" ") })
}

// splitWords turns "s.apiRouter" into s, api and router.
func splitWords(names string) []string {
	var spaced strings.Builder
	for i := range len(names) {
		startsWord := 'A' <= names[i] && names[i] <= 'Z' && i > 0 && names[i-1] >= 'a'
		if startsWord {
			spaced.WriteByte(' ')
		}
		spaced.WriteByte(names[i])
	}
	return strings.FieldsFunc(strings.ToLower(spaced.String()), func(r rune) bool { return r < 'a' || r > 'z' })
}

// httpMethod is the HTTP method that a word such as get or MethodGet names, or "".
func httpMethod(word string) string {
	word = strings.TrimPrefix(strings.ToUpper(word), "METHOD")
	switch word {
	case "DEL":
		return "DELETE"
	case "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS":
		return word
	}
	return ""
}

// httpMethods lists the methods in text such as ["GET", "POST"], RequestMethod.GET or http.MethodGet.
func httpMethods(text string) []string {
	var found []string
	for _, word := range identifiers(text) {
		method := httpMethod(word)
		if method != "" && !slices.Contains(found, method) {
			found = append(found, method)
		}
	}
	return found
}
