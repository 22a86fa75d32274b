package history

import (
	"strings"

	"mesh/engine/guard"
	"mesh/engine/lazy"
	"mesh/engine/rank"
)

const (
	longestMessage = 2000
	longestSubject = 200
	withheld       = "(message withheld: it gives orders)"
)

// message is what a commit says, once it has passed the guard.
type message struct{ subject, body string }

// guarded makes a commit's message safe to store and to show to an agent. Whoever makes a commit can write anything there.
func guarded(text string) message {
	checked := guard.Bounded(text, longestMessage)
	if checked.GivesOrders() {
		return message{subject: withheld}
	}
	subject, rest, _ := strings.Cut(checked.String(), "\n")
	var body strings.Builder
	for line := range strings.Lines(rest) {
		if !bookkeeping().MatchString(line) {
			body.WriteString(revertNote().ReplaceAllString(line, ""))
		}
	}
	return message{subject: guard.Abridged(guard.OneLine(subject), longestSubject), body: guard.OneLine(body.String())}
}

var (
	// bookkeeping is a line that tools add to a message, and that explains nothing.
	bookkeeping = lazy.Regexp(`(?i)^\s*(?:[a-z-]+-(?:by|id|on|to):|cc:|[a-z-]+: https?://\S+\s*$|\(cherry picked from |-{3,}\s*$)`)
	revertNote  = lazy.Regexp(`This reverts commit [0-9a-f]+\.?`)

	formatting = lazy.Regexp(`(?i)^style[:(]|\b(?:reformat\w*|re-?indent\w*|gofmt|gofumpt|rustfmt|clang-format|isort|pyupgrade)\b|` +
		`\b(?:run|ran|apply|applied|fix|fixed|fixes)\s+(?:\w+\s+)?(?:prettier|black|ruff|pre-commit|fmt|formatter|lint|linter|linting|typos?|code style|indentation)\b|` +
		`^(?:\w+(?:\(.*\))?: )?(?:fix |code |remove trailing )?(?:format|formatting|fmt|lint|linting|prettier|whitespace|typos?)\W*(?:#\d+\W*)?$`)
)

// isFormatting reports whether a subject says that its commit changes only how the code looks.
func isFormatting(subject string) bool { return formatting().MatchString(subject) }

// givesReason reports whether there is a body that is more than a squash's list of subjects.
func (m message) givesReason() bool {
	return m.body != "" && !strings.HasPrefix(m.body, "* ")
}

// terms lists the message's search terms, with spaces between them.
func (m message) terms(stems rank.Stems) string {
	const mostTerms = 200
	if m.subject == withheld {
		return ""
	}
	var terms []string
	for _, token := range rank.Tokens(m.subject + "\n" + m.body) {
		if len(terms) < mostTerms && !rank.IsStopWord(token.Text) {
			terms = append(terms, stems.Term(token))
		}
	}
	return strings.Join(terms, " ")
}
