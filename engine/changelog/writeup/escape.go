package writeup

import (
	"strings"

	"mesh/engine/guard"
	"mesh/engine/lazy"
	"mesh/engine/markdown"
	"mesh/engine/task"
)

const (
	// The words by which GitHub and GitLab close an issue, and the ways to name one.
	closing    = `\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?)`
	issue      = `(?:(?:[\w.-]+(?:/[\w.-]+)*)?#\d+|gh-\d+|https?://\S+/(?:issues|pull|work_items)/\d+)`
	shortName  = `\b(?:task|goal)-\d+\b`
	shortNames = shortName + `(?:(?:,| and|, and) ` + shortName + `)*`
)

var (
	closesIssue = lazy.Regexp(`(?i)(` + closing + `)\s*:?\s*((?:issues?\s+)?` + issue + `)`)
	mention     = lazy.Regexp(`(^|[^A-Za-z0-9])(@[\w-]+(?:[./][\w-]+)*)`)
	trailerKey  = lazy.Regexp(`(?i)\b(mesh-task|[a-z]+-by|breaking[ -]change|skip-checks)\s*:+`)
	skipsChecks = lazy.Regexp(`(?i)\[((?:skip|no)[ -](?:ci|actions)|(?:ci|actions)[ -]skip)\]`)
	// A short name that only labels a text, rather than being part of a sentence.
	label = lazy.Regexp(`(?i)\s*[(\[](?:(?:` + closing + `|refs?|see|for):? )?` + shortNames + `[)\]]:?|^` + shortNames + `:\s*|` +
		`(?:^|[,;]|\B)\s*(?:` + closing + `|refs?):? ` + shortNames + `\.?$`)
	anyShortName = lazy.Regexp(`(?i)` + shortName)
	markup       = lazy.Regexp(`\]\\\(|[\\*\[~|$]|\b_+|_+\b`)
	entity       = lazy.Regexp(`&(#?\w+;)`)
	blockStart   = lazy.Regexp(`^(\d*)([#>+=-]|\b[.)](?: |$))`)
)

// withoutShortNames takes out names such as task-3, which mean nothing on another machine.
func withoutShortNames(text string, known []task.Item) string {
	text = label().ReplaceAllString(text, "")
	text = anyShortName().ReplaceAllStringFunc(text, func(name string) string {
		for _, t := range known {
			if strings.EqualFold(t.ShortID, name) && !anyShortName().MatchString(t.Title) {
				return `"` + guard.OneLine(t.Title) + `"`
			}
		}
		kind, _, _ := strings.Cut(name, "-")
		return "another " + strings.ToLower(kind)
	})
	return strings.TrimSpace(text)
}

// defuse keeps a line from notifying anyone, closing an issue, skipping checks or passing for a trailer.
func defuse(text string) string {
	if strings.Count(text, "`")%2 == 1 || strings.Contains(text, "``") || strings.Contains(text, "\\`") {
		text = strings.ReplaceAll(text, "`", "'")
	}
	text = outsideCode(text, func(piece string) string { return mention().ReplaceAllString(piece, "$1`$2`") })
	text = strings.ReplaceAll(text, "``", "` `")
	text = outsideCode(text, func(piece string) string { return mention().ReplaceAllString(piece, "$1 `$2`") }) // the second of "@a@b"
	text = strings.ReplaceAll(text, "\\`", "\\ `")

	text = breakClosingKeywords(text)
	text = trailerKey().ReplaceAllString(text, "$1,")
	return skipsChecks().ReplaceAllString(text, "($1)")
}

// breakClosingKeywords parts an issue from the keyword before it.
// A whole text needs it again, since its pieces may meet in one.
func breakClosingKeywords(text string) string { return closesIssue().ReplaceAllString(text, "$1 ($2)") }

func outsideCode(text string, edit func(string) string) string {
	pieces := strings.Split(text, "`")
	for i := 0; i < len(pieces); i += 2 {
		pieces[i] = edit(pieces[i])
	}
	return strings.Join(pieces, "`")
}

// escaped makes a defused line read in Markdown as it is written. Only its code spans are markup.
func escaped(text string) string {
	text = outsideCode(text, func(piece string) string { return entity().ReplaceAllString(piece, "&amp;$1") })
	text = outsideCode(markdown.Inline(text), func(piece string) string {
		return markup().ReplaceAllStringFunc(piece, func(marks string) string {
			if marks == `]\(` { // escaped already
				return marks
			}
			return `\` + strings.Join(strings.Split(marks, ""), `\`)
		})
	})
	return blockStart().ReplaceAllString(text, `$1\$2`)
}

// codeSpan is a name or signature as a code span.
func codeSpan(text string) string {
	text = guard.OneLine(guard.Quoted(text, maxProse))
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}
