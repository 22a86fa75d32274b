package survey

import (
	"strings"
	"unicode"

	"mesh/engine/lazy"
)

// nameStyle is how the words of a name are joined. The words are shown to users.
type nameStyle string

const (
	snakeCase  nameStyle = "snake_case"
	kebabCase  nameStyle = "kebab-case"
	camelCase  nameStyle = "camelCase"
	pascalCase nameStyle = "PascalCase"
	mixedCaps  nameStyle = "MixedCaps" // Go's, where the first letter says who may use the name
	noStyle    nameStyle = ""          // one word in lower case, a constant's capitals, or a mixture
)

var (
	snakeName  = lazy.Regexp(`^[a-z][a-z\d]*(?:_[a-z\d]+)*_[a-z][a-z\d]*(?:_[a-z\d]+)*$`)
	kebabName  = lazy.Regexp(`^[a-z][a-z\d]*(?:-[a-z\d]+)+$`)
	camelName  = lazy.Regexp(`^[a-z][a-z\d]*[A-Z][A-Za-z\d]*$`)
	pascalName = lazy.Regexp(`^[A-Z][A-Z\d]*[a-z][A-Za-z\d]*$`)
	nameWord   = lazy.Regexp(`[A-Z]+[a-z\d]*|[a-z\d]+`)
	acronymEnd = lazy.Regexp(`([A-Z])([A-Z][a-z]{2})`)
)

// nameMarks say that a name is private, a predicate or the like, and are no part of its style.
const nameMarks = "_#$@?!="

func styleOf(name string) nameStyle {
	name = strings.Trim(name, nameMarks)
	switch {
	case strings.Contains(name, "_") && snakeName().MatchString(name):
		return snakeCase
	case strings.Contains(name, "-") && kebabName().MatchString(name):
		return kebabCase
	case camelName().MatchString(name):
		return camelCase
	case pascalName().MatchString(name):
		return pascalCase
	}
	return noStyle
}

// restyle writes a name in the style.
func (style nameStyle) restyle(name string) string {
	core := strings.Trim(name, nameMarks)
	words := nameWord().FindAllString(acronymEnd().ReplaceAllString(core, "${1}_$2"), -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
		isCapital := style == pascalCase || i > 0 && (style == camelCase || style == mixedCaps)
		if isCapital {
			words[i] = string(unicode.ToUpper(rune(word[0]))) + words[i][1:]
		}
	}
	separator := map[nameStyle]string{snakeCase: "_", kebabCase: "-"}[style]
	return strings.Replace(name, core, strings.Join(words, separator), 1)
}
