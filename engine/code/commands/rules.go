package commands

import (
	"slices"
	"strings"

	"mesh/engine/lazy"
	"mesh/engine/rules"
)

var codeSpan = lazy.Regexp("`([^`\n]+)`")

// instructions is what the agents' rules files say of commands.
type instructions struct {
	text string // with single spaces between words
	uses []use
}

func readRules(t *tree) instructions {
	var texts []string
	for _, folder := range rules.Folders() {
		for _, file := range t.glob(folder + "/*") {
			if rules.IsRulesFile(file) {
				texts = append(texts, t.text(file))
			}
		}
	}
	text := strings.Join(texts, "\n")

	r := instructions{text: strings.Join(strings.Fields(text), " ")}
	for _, code := range codeIn(text) {
		s := shell{folder: "."}
		s.read(strings.TrimPrefix(code, "$ "))
		for _, c := range s.calls {
			if len(c.words) > 1 && c.folder == "." { // one word may only name a tool
				r.uses = append(r.uses, usesOf(t, c)...)
			}
		}
	}
	return r
}

// codeIn gives the code spans of Markdown and the lines of its fenced blocks, but for those in a prohibition.
func codeIn(text string) (code []string) {
	isFenced := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			isFenced = !isFenced
		case isFenced:
			code = append(code, line)
		case strings.Contains(line, "`") && !hasPart(line, "never not don avoid"):
			for _, span := range codeSpan().FindAllStringSubmatch(line, -1) {
				code = append(code, span[1])
			}
		}
	}
	return code
}

// cover reports whether the rules have a command, or another for the same work. The owner's choice then stands alone.
func (r instructions) cover(c candidate) bool {
	return r.quote(c.Text) || slices.ContainsFunc(r.uses, func(u use) bool {
		return u.kind == c.Kind && !u.isPartial && c.overlaps(candidate{ecosystem: u.ecosystem, folder: "."})
	})
}

// quote reports whether the rules have a command as whole words: `pnpm test:e2e` does not say `npm test`.
func (r instructions) quote(command string) bool {
	const before, after = " `'\"(*", " `'\"),;*"
	pieces := strings.Split(" "+r.text+" ", command)
	for i, next := range pieces[1:] {
		last := pieces[i]
		endsWord := next != "" && strings.ContainsAny(next[:1], after) || strings.HasPrefix(next, ". ")
		if last != "" && strings.ContainsAny(last[len(last)-1:], before) && endsWord {
			return true
		}
	}
	return false
}
