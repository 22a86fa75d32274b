package writeup

import (
	"fmt"
	"slices"
	"strings"

	"mesh/engine/code"
	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/lazy"
	"mesh/engine/task"
)

// PullRequest words a branch as a pull request, whose body is Markdown.
func PullRequest(c Change) Text {
	subject := c.subject()
	signatures := c.Impact.Diff.Signatures
	body := paragraphs(
		c.purpose(subject),
		section("Changes", c.actionList()),
		section("Public signatures", list(mapped(signatures.First, signature), signatures.Total)),
		section("Decisions", c.decisionList()),
		section("Impact", c.impact()),
		section("Commits", c.commitList()),
		c.trailers(),
	)
	return Text{Subject: subject, Body: breakClosingKeywords(body)}
}

// markdown is stored text as a line of a pull request.
func (c Change) markdown(stored string) string { return escaped(c.publishable(stored)) }

func (c Change) actionList() string {
	const most = 8
	actions := c.actions()
	if len(actions) == 0 {
		actions = []action{c.fileAction()}
	}
	items := mapped(actions, func(a action) string {
		a.names = mapped(a.names, codeSpan)
		return a.phrase(most)
	})
	return list(items, len(items))
}

func (c Change) decisionList() string {
	const most = 6
	items := mapped(first(c.Decisions, most), c.markdown)
	return list(items, len(items))
}

func (c Change) commitList() string {
	const most = 20
	if len(c.Commits) < 2 {
		return ""
	}
	subjects := unique(mapped(c.Commits, func(commit git.Commit) string { return c.markdown(commit.Subject()) }))
	return list(first(subjects, most), len(subjects))
}

// purpose opens the text, with the tasks or else with what the only commit says.
func (c Change) purpose(subject string) string {
	switch {
	case len(c.Tasks) > 1:
		lines := mapped(first(c.Tasks, maxTasks), func(t task.Item) string { return escaped(c.taskLine(t)) })
		return list(lines, len(c.Tasks))
	case len(c.Tasks) == 1 && c.lead(subject) != "":
		return escaped(c.lead(subject))
	case len(c.Commits) == 1:
		return c.commitBody(c.Commits[0])
	}
	return ""
}

// commitBody is a commit's message as Markdown, without its subject and trailers.
func (c Change) commitBody(commit git.Commit) string {
	_, body, _ := strings.Cut(strings.TrimSpace(commit.Message), "\n")
	// The whole of it passes the guard first, since a secret may span paragraphs.
	guarded := guard.Bounded(trailerLine().ReplaceAllString(body, ""), 4*maxProse)
	if guarded.GivesOrders() {
		return ""
	}
	var blocks []string
	for paragraph := range strings.SplitSeq(guarded.String(), "\n\n") {
		parts := listItem().Split(paragraph, -1)
		items := mapped(parts[1:], c.markdown)
		blocks = append(blocks, c.markdown(parts[0]), list(items, len(items)))
	}
	return paragraphs(blocks...)
}

var (
	trailerLine = lazy.Regexp(`(?m)^\w+(?:-\w+)+: .*$`)
	listItem    = lazy.Regexp(`(?m)^ *[*-] +`)
)

func signature(s code.Change) string {
	if s.Removed {
		return "Removed from " + codeSpan(fileOf(s.Mention)) + ": " + codeSpan(s.Before)
	}
	return codeSpan(s.Name) + " in " + codeSpan(fileOf(s.Mention)) + "\n  - before: " + codeSpan(s.Before) + "\n  - after: " + codeSpan(s.After)
}

func fileOf(m code.Mention) string { return m.At[:strings.LastIndexByte(m.At, ':')] }

func (c Change) impact() string {
	const most = 5
	var items []string
	add := func(label string, names []string, total int) {
		if len(names) > 0 {
			items = append(items, label+": "+series(mapped(names, codeSpan), total, most))
		}
	}

	untouched := unique(mapped(c.Impact.Diff.AtRisk.First, func(r code.Risk) string {
		if r.Edited {
			return ""
		}
		return r.Name
	}))
	add("Not edited, but using what was removed or has a new signature", untouched, len(untouched))

	users := unique(mapped(c.Impact.Dependents.First, func(m code.Mention) string {
		if m.Ambiguous || m.Depth > 1 {
			return ""
		}
		return m.Name
	}))
	add("Also reaches", users, max(len(users), c.Impact.Dependents.Total))

	routes := unique(c.Impact.Routes)
	add("Routes", routes, len(routes))
	forgotten := mapped(c.Impact.ChangedWith, func(r code.Ripple) string { return r.Path })
	add("Not edited, but usually changed with these files", forgotten, len(forgotten))
	add("Tests to run", c.Impact.Tests, len(c.Impact.Tests)+c.Impact.MoreTests)
	return list(items, len(items))
}

func list(items []string, total int) string {
	if total > len(items) {
		items = append(slices.Clip(items), fmt.Sprintf("and %d more", total-len(items)))
	}
	return strings.Join(mapped(items, func(item string) string { return "- " + item }), "\n")
}

func section(heading, body string) string {
	if body == "" {
		return ""
	}
	return "## " + heading + "\n\n" + body
}
