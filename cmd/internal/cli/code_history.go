package cli

import (
	"fmt"
	"strings"

	"mesh/cmd/internal/words"
	"mesh/engine/code"
	"mesh/engine/code/history"
	"mesh/engine/guard"
)

// printCommits prints commits with their reasons, under a heading unless that is "".
func (a *app) printCommits(heading string, commits []history.Commit) {
	if heading != "" && len(commits) > 0 {
		a.printHeading(heading)
	}
	for _, c := range commits {
		files := strings.Join(c.Files, ", ")
		if c.MoreFiles > 0 {
			files += fmt.Sprintf(" and %d more", c.MoreFiles)
		}
		a.printQuoted(c.Subject, words.Origin(c.SHA, c.Date, c.RevertedBy), c.Body, files)
	}
}

func (a *app) printPassages(passages []code.Passage) {
	if len(passages) > 0 {
		a.printHeading("From the repository:")
	}
	for _, p := range passages {
		a.printQuoted(p.Title, words.Origin(string(p.Kind)+" "+p.Source, p.Date, p.RevertedBy), p.Text)
	}
}

func (a *app) printQuoted(title, origin string, details ...string) {
	a.printf("-  %s  %s\n", a.paint(strong, guard.OneLine(title)), a.paint(faint, guard.OneLine(origin)))
	for _, detail := range details {
		if detail != "" {
			a.printf("   %s\n", guard.OneLine(detail))
		}
	}
}

func rippleRow(r code.Ripple) []string { return []string{r.Path, r.Why} }
