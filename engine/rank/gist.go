package rank

import (
	"slices"
	"strings"
)

// longQuery is the most words that the model is given as they were written.
const longQuery = 16

// Gist is the text that the model should read for a query. Of a whole request in English, it is the words that have
// a subject, once each. The rest would pull its vector towards all other requests, and take half of the model's time.
func Gist(query string) string {
	words := strings.Fields(query)
	if len(words) <= longQuery || !isEnglishSentence(query) {
		return query
	}
	var kept []string
	seen := map[string]bool{}
	for _, word := range words {
		word = strings.Trim(word, `.,;:?!"()`)
		if !seen[word] && hasSubject(word) {
			kept = append(kept, word)
		}
		seen[word] = true
	}
	if len(kept) == 0 {
		return query
	}
	return strings.Join(kept, " ")
}

// hasSubject is false for a stop word, and for a contraction of them such as "we've".
func hasSubject(word string) bool {
	parts := strings.FieldsFunc(strings.ToLower(word), func(r rune) bool { return r == '\'' || r == '’' })
	return slices.ContainsFunc(parts, func(part string) bool { return !IsStopWord(part) })
}
