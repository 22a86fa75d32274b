package history

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"mesh/engine/git"
	"mesh/engine/guard"
)

const (
	halfLife    = 365 * 24 * time.Hour
	sweptWeight = 0.05 // enough to name an owner for a file that nobody has touched since
	mostOwners  = 20
	longestName = 60
)

// Owner is one author's part in some files.
type Owner struct {
	Name  string
	Share float64 // of all the work on them, from 0 to 1
	Last  time.Time
}

// Owners lists the 20 people who did most of the work on some files, largest share first. Work counts half as much with each year.
func (h History) Owners(paths []string) []Owner {
	byAuthor, total, now := map[string]Owner{}, 0.0, time.Now()
	for _, path := range paths {
		for _, t := range h.touches[path] {
			weight := math.Exp2(-float64(now.Sub(t.time)) / float64(halfLife))
			if t.swept {
				weight *= sweptWeight
			}
			owner := byAuthor[t.author]
			byAuthor[t.author] = Owner{Name: t.author, Share: owner.Share + weight, Last: later(owner.Last, t.time)}
			total += weight
		}
	}
	var owners []Owner
	for _, owner := range byAuthor {
		owner.Share /= total
		owners = append(owners, owner)
	}
	slices.SortFunc(owners, func(a, b Owner) int { return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Name, b.Name)) })
	owners = owners[:min(len(owners), mostOwners)]
	for i := range owners {
		name := guard.Bounded(owners[i].Name, longestName)
		if owners[i].Name = guard.OneLine(name.String()); name.GivesOrders() || owners[i].Name == "" {
			owners[i].Name = "(name withheld)"
		}
	}
	return owners
}

// authorsOf names each edit's author, or gives "" for a bot. Those who share an address or a name are one, under the newest name.
func authorsOf(edits []git.Edit) []string {
	authors, byEmail, byName := make([]string, len(edits)), map[string]string{}, map[string]string{}
	for i, edit := range edits {
		name := cmp.Or(withoutDomains(edit.Author), withoutDomains(edit.Email))
		folded, email := strings.ToLower(name), strings.ToLower(edit.Email)
		if isBot(folded) || strings.Contains(email, "[bot]@") {
			continue
		}
		authors[i] = cmp.Or(byName[folded], byEmail[email], name)
		if byName[folded] = authors[i]; strings.Contains(email, "@") {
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
