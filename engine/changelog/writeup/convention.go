package writeup

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mesh/engine/git"
	"mesh/engine/lazy"
)

// convention is how a repository's subjects are written.
type convention struct {
	typed     bool     // "fix(scope): ...", as in Conventional Commits
	byArea    bool     // "net/http: ..."
	scopes    []string // the scopes or areas in use
	lowerCase bool
	fullStop  bool
}

var (
	typePrefix = lazy.Regexp(`^(?:feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(?:\(([^()]+)\))?!?: `)
	areaPrefix = lazy.Regexp(`^([\w./-]+(?:, ?[\w./-]+)*): `)
)

// conventionOf takes what most of some subjects do. Bots are apt to write their own way, so their updates have no say.
func conventionOf(subjects []string) (c convention) {
	var all, typed, byArea, lower, stopped int
	for _, subject := range subjects {
		if strings.Contains(subject, "(deps") || strings.HasPrefix(subject, "Bump ") || strings.HasPrefix(subject, "Revert ") {
			continue
		}
		all++
		prefix := typePrefix().FindStringSubmatch(subject)
		if prefix != nil {
			typed++
		} else if areaPrefix().MatchString(subject) {
			prefix = areaPrefix().FindStringSubmatch(subject)
			byArea++
		}
		if prefix != nil {
			subject = subject[len(prefix[0]):]
			c.scopes = append(c.scopes, prefix[1])
		}
		if initial, _ := utf8.DecodeRuneInString(subject); unicode.IsLower(initial) {
			lower++
		}
		if strings.HasSuffix(subject, ".") {
			stopped++
		}
	}

	isMajority := func(count int) bool { return 2*count > all }
	c.typed = isMajority(typed)
	c.byArea = isMajority(byArea)
	c.lowerCase = isMajority(lower)
	c.fullStop = isMajority(stopped)
	return c
}

// apply writes a title as the repository writes its subjects.
func (v convention) apply(title string, c Change) string {
	title = strings.TrimRight(title, ". ")
	if v.fullStop {
		title += "."
	}
	if typePrefix().MatchString(title) || v.byArea && areaPrefix().MatchString(title) {
		return title
	}

	folder := c.folder()
	scope := v.scopeOf(folder)
	var prefix string
	switch {
	case v.typed:
		prefix, title = conventionalPrefix(c.kind(title), scope, title)
	case v.byArea:
		area := cmp.Or(scope, path.Base(cmp.Or(folder, "all")))
		prefix = defuse(strings.Join(strings.Fields(area), "-")) + ": "
	}

	prefixNamesFolder := v.byArea || strings.HasSuffix(prefix, "): ")
	if prefixNamesFolder {
		for _, word := range []string{" in ", " to ", " from "} {
			title = strings.TrimSuffix(title, word+shortFolder(folder))
		}
	}
	if breakClosingKeywords(prefix+title) != prefix+title { // as in "fix: #12 crashes"
		title = strings.TrimPrefix(breakClosingKeywords("fix "+title), "fix ")
	}
	if v.lowerCase {
		return prefix + recased(title, unicode.ToLower)
	}
	return prefix + recased(title, unicode.ToUpper)
}

// conventionalPrefix returns a prefix of Conventional Commits, and the title without a first word that repeats the type.
func conventionalPrefix(kind, scope, title string) (prefix, rest string) {
	verb, rest, _ := strings.Cut(title, " ")
	if !strings.EqualFold(verb, kind) || rest == "" {
		rest = title
	}
	if scope == "" || scope == kind {
		return kind + ": ", rest
	}
	return kind + "(" + scope + "): ", rest
}

// scopeOf is the longest scope in use that is part of a folder's path.
func (v convention) scopeOf(folder string) (best string) {
	for _, scope := range v.scopes {
		if len(scope) > len(best) && strings.Contains("/"+folder+"/", "/"+scope+"/") && defuse(scope) == scope {
			best = scope
		}
	}
	return best
}

// recased changes the first letter, unless the first word is a name such as JWT, gRPC or io.Reader.
func recased(text string, to func(rune) rune) string {
	initial, size := utf8.DecodeRuneInString(text)
	word, _, _ := strings.Cut(text[size:], " ")
	if text == "" || strings.ContainsFunc(strings.TrimRight(word, ".,"), func(r rune) bool { return !unicode.IsLower(r) && r != '-' }) {
		return text
	}
	return string(to(initial)) + text[size:]
}

func isCI(f git.FileChange) bool {
	return strings.HasPrefix(f.Path, ".github/workflows/") || f.Path == ".gitlab-ci.yml"
}

// kind is the change's type in Conventional Commits.
func (c Change) kind(title string) string {
	all := func(is func(git.FileChange) bool) bool {
		return !slices.ContainsFunc(c.Files, func(f git.FileChange) bool { return !is(f) })
	}
	words := strings.Fields(strings.ToLower(title))
	words = first(words, 1)
	if len(c.Tasks) == 1 {
		words = append(words, c.Tasks[0].Tags...)
	}
	says := func(these string) bool {
		return slices.ContainsFunc(strings.Fields(these), func(word string) bool { return slices.Contains(words, word) })
	}
	committed := func(kind string) bool {
		return slices.ContainsFunc(c.Commits, func(commit git.Commit) bool {
			return strings.HasPrefix(typePrefix().FindString(commit.Subject()), kind)
		})
	}
	switch {
	case all(isDoc):
		return "docs"
	case all(isTest):
		return "test"
	case all(isCI):
		return "ci"
	case committed("feat"):
		return "feat"
	case committed("fix"), says("fix fixes fixed bug bugfix repair correct prevent avoid stop handle don't"):
		return "fix"
	case says("speed optimise optimize perf performance"):
		return "perf"
	case says("refactor rename move extract simplify split inline replace clean"):
		return "refactor"
	case len(c.actions()) == 0:
		return "chore"
	case c.Impact.Diff.NewPublic > 0, says("add support implement allow let introduce enable feature"):
		return "feat"
	}
	return "chore" // the one type that claims nothing
}
