package history

import (
	"cmp"
	"slices"
	"strings"
)

// authorsOf names each commit's author, or gives "" for a bot.
// Authors who share an address or a name are one person, under their newest name.
func authorsOf(oldestFirst []record) []string {
	authors := make([]string, len(oldestFirst))
	byName := map[string]string{}
	byEmail := map[string]string{}
	for i, r := range slices.Backward(oldestFirst) {
		name := cmp.Or(withoutDomains(r.author), withoutDomains(r.email))
		lowerName := strings.ToLower(name)
		email := strings.ToLower(r.email)
		if isBot(lowerName) || strings.Contains(email, "[bot]@") {
			continue
		}

		authors[i] = cmp.Or(byName[lowerName], byEmail[email], name)
		byName[lowerName] = authors[i]
		if strings.Contains(email, "@") {
			byEmail[email] = authors[i]
		}
	}
	return authors
}

// withoutDomains keeps an address that stands in for a name from being shown.
func withoutDomains(name string) string {
	words := strings.Fields(name)
	for i, word := range words {
		if at := strings.LastIndexByte(word, '@'); at > 0 {
			words[i] = word[:at]
		}
	}
	return strings.Join(words, " ")
}

func isBot(name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" -_.[]()", r) })
	return slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "bot", "robot", "dependabot", "renovate", "renovatebot", "greenkeeper", "greenkeeperio", "imgbotapp", "actions", "automation":
			return true
		}
		return false
	})
}
