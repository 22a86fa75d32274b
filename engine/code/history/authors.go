package history

import (
	"cmp"
	"slices"
	"strings"

	"mesh/engine/git"
)

// authorsOf names each edit's author, or gives "" for a bot.
// Authors who share an address or a name are one person, under their newest name.
func authorsOf(edits []git.Edit) []string {
	authors := make([]string, len(edits))
	byName := map[string]string{}
	byEmail := map[string]string{}
	for i, edit := range edits {
		name := cmp.Or(withoutDomains(edit.Author), withoutDomains(edit.Email))
		lowerName := strings.ToLower(name)
		email := strings.ToLower(edit.Email)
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
