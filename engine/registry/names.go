package registry

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isStarter reports whether a repository's name says that other projects begin from it.
// A wrong yes only keeps two clones apart, which a person can undo; a wrong no cannot be undone.
func isStarter(origin string) bool {
	words := strings.FieldsFunc(nameOf(origin), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "starter", "starterkit", "template", "boilerplate", "skeleton", "scaffold", "quickstart":
			return true
		}
		return false
	})
}

// isSecondCloneOfStarter reports whether a folder stands beside a starter's clone and is named after
// it, as "bakery-2" is after "bakery". The starter's own name does not count, since it fits every project.
func isSecondCloneOfStarter(first Clone, folder string) bool {
	name := nameOf(first.Folder())
	isBeside := filepath.Dir(folder) == filepath.Dir(first.Folder())
	return isBeside && name != nameOf(first.Origin) && extendsName(nameOf(folder), name)
}

// namesAgree reports whether the last name in one path is that in the other, or adds to it.
func namesAgree(a, b string) bool {
	return extendsName(nameOf(a), nameOf(b)) || extendsName(nameOf(b), nameOf(a))
}

// extendsName is true of "api", "api2" and "api-review" for "api". It is false where the
// last word or number only runs on, as in "apiary", or in "client-12" for "client-1".
func extendsName(name, stem string) bool {
	rest, found := strings.CutPrefix(name, stem)
	if !found {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(stem)
	next, _ := utf8.DecodeRuneInString(rest)
	sameWord := unicode.IsLetter(last) && unicode.IsLetter(next)
	sameNumber := unicode.IsDigit(last) && unicode.IsDigit(next)
	return !sameWord && !sameNumber
}

func nameOf(path string) string { return strings.ToLower(filepath.Base(path)) }
