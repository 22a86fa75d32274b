// Package writeup words a change for others to read: as a commit message, or as a pull request.
package writeup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mesh/engine/code"
	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/task"
)

// Change is what is known of a change. All of it may be published.
type Change struct {
	Tasks     []task.Item // oldest first
	Goal      string      // the title of the one that they all serve
	Decisions []string    // the most telling first
	Commits   []git.Commit
	Files     []git.FileChange
	Impact    code.Impacted
	History   []string // the subjects of earlier commits, which show the convention
}

// Text is a commit message or a pull request.
type Text struct {
	Subject string `json:"subject"`
	Body    string `json:"body"`
}

const (
	maxTasks = 10
	maxProse = 1200 // characters of one stored text
)

// taskSummary is what a task says of its work.
func (c Change) taskSummary(t task.Item) string {
	text := cmp.Or(t.Summary, t.Description)
	// A commit that closes a task leaves its subject as the summary.
	if sameWords(text, t.Title) || slices.ContainsFunc(t.Commits, func(commit task.Commit) bool { return commit.Subject == text }) {
		text = t.Description
	}
	return c.publishable(text)
}

func sameWords(a, b string) bool {
	return strings.EqualFold(strings.Trim(a, ". "), strings.Trim(b, ". "))
}

// publishable makes stored text fit to publish, but for markup. Text that gives orders is left out.
func (c Change) publishable(stored string) string {
	text := guard.Bounded(stored, guard.MaxText)
	if text.GivesOrders() {
		return ""
	}
	line := withoutShortNames(guard.OneLine(text.String()), c.Tasks)
	return defuse(shortened(line, maxProse))
}

// taskLine is a task as one of a list.
func (c Change) taskLine(t task.Item) string {
	if summary := c.taskSummary(t); summary != "" {
		return sentence(c.publishable(t.Title)) + " " + sentence(summary)
	}
	return c.publishable(t.Title)
}

func sentence(text string) string {
	if text == "" || strings.HasSuffix(text, "…") || strings.ContainsAny(text[len(text)-1:], ".!?:") {
		return text
	}
	return text + "."
}

// shortened cuts text at a word to at most n characters.
func shortened(text string, n int) string {
	letters := []rune(text)
	if len(letters) <= n {
		return text
	}
	kept := string(letters[:n-1])
	if space := strings.LastIndexByte(string(letters[:n]), ' '); space > len(kept)/2 {
		kept = kept[:space]
	}
	return strings.TrimRight(kept, " ,;:") + "…"
}

// series names a few things, and counts the rest.
func series(names []string, total, most int) string {
	names = slices.Clone(first(names, most))
	if total > len(names) {
		names = append(names, fmt.Sprintf("%d more", total-len(names)))
	}
	return english.WordSeries(names, "and")
}

// first is at most n items.
func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }

// mapped words each item, and leaves out those that give no text.
func mapped[T any](items []T, text func(T) string) (texts []string) {
	for _, item := range items {
		if t := text(item); t != "" {
			texts = append(texts, t)
		}
	}
	return texts
}

func unique(texts []string) (kept []string) {
	seen := map[string]bool{}
	for _, text := range texts {
		if !seen[text] {
			kept = append(kept, text)
			seen[text] = true
		}
	}
	return kept
}

// trailers link a commit to its tasks on every machine.
func (c Change) trailers() string {
	lines := mapped(first(c.Tasks, maxTasks), func(t task.Item) string { return "Mesh-Task: " + t.ID })
	return strings.Join(lines, "\n")
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
