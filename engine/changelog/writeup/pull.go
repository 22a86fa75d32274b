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
	const maxDecisions, maxCommits, most = 6, 20, 8
	subject := c.subject()
	var commits []string
	if len(c.Commits) > 1 {
		commits = unique(mapped(c.Commits, func(commit git.Commit) string { return escaped(c.prose(commit.Subject())) }))
	}
	changes := mapped(c.deeds(), func(d deed) string { return d.verb + " " + series(mapped(d.names, span), d.total, most) })
	if len(changes) == 0 {
		d := c.fileDeed()
		changes = []string{d.verb + " " + series(mapped(d.names, span), d.total, most)}
	}
	signatures := c.Impact.Diff.Signatures
	decisions := mapped(c.Decisions[:min(len(c.Decisions), maxDecisions)], func(text string) string { return escaped(c.prose(text)) })
	return Text{subject, unclosing(paragraphs(
		c.purpose(subject),
		section("Changes", list(changes, len(changes))),
		section("Public signatures", list(mapped(signatures.First, signature), signatures.Total)),
		section("Decisions", list(decisions, len(decisions))),
		section("Impact", c.impact()),
		section("Commits", list(commits[:min(len(commits), maxCommits)], len(commits))),
		c.trailers(),
	))}
}

// purpose opens the text, with the tasks or else with what the only commit says.
func (c Change) purpose(subject string) string {
	switch {
	case len(c.Tasks) > 1:
		return list(mapped(c.Tasks[:min(len(c.Tasks), maxTasks)], func(t task.Item) string { return escaped(c.taskLine(t)) }), len(c.Tasks))
	case len(c.Tasks) == 1 && c.lead(subject) != "":
		return escaped(c.lead(subject))
	case len(c.Commits) != 1:
		return ""
	}
	_, body, _ := strings.Cut(strings.TrimSpace(c.Commits[0].Message), "\n")
	// The whole of it passes the guard first, since a secret may span paragraphs.
	guarded := guard.Bounded(trailerLine().ReplaceAllString(body, ""), 4*maxProse)
	if guarded.GivesOrders() {
		return ""
	}
	return paragraphs(mapped(strings.Split(guarded.String(), "\n\n"), func(paragraph string) string {
		parts := listItem().Split(paragraph, -1)
		items := mapped(parts[1:], func(item string) string { return escaped(c.prose(item)) })
		return paragraphs(escaped(c.prose(parts[0])), list(items, len(items)))
	})...)
}

var (
	trailerLine = lazy.Regexp(`(?m)^\w+(?:-\w+)+: .*$`)
	listItem    = lazy.Regexp(`(?m)^ *[*-] +`)
)

func signature(s code.Change) string {
	if s.Removed {
		return "Removed from " + span(fileOf(s.Mention)) + ": " + span(s.Before)
	}
	return span(s.Name) + " in " + span(fileOf(s.Mention)) + "\n  - before: " + span(s.Before) + "\n  - after: " + span(s.After)
}

func fileOf(m code.Mention) string { return m.At[:strings.LastIndexByte(m.At, ':')] }

func (c Change) impact() string {
	const most = 5
	var items []string
	add := func(label string, names []string, total int) {
		if len(names) > 0 {
			items = append(items, label+": "+series(mapped(names, span), total, most))
		}
	}
	untouched := unique(mapped(slices.DeleteFunc(slices.Clone(c.Impact.Diff.AtRisk.First), func(r code.Risk) bool { return r.Edited }),
		func(r code.Risk) string { return r.Name }))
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
