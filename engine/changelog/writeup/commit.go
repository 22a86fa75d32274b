package writeup

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mesh/engine/guard"
)

// CommitMessage words a change as a commit message.
func CommitMessage(c Change) Text {
	subject := c.subject()
	var why string
	if len(c.Tasks) == 1 {
		why = wrapped("", c.lead(subject))
	} else {
		why = bullets(mapped(first(c.Tasks, maxTasks), c.taskLine))
	}
	what := wrapped("", c.whatChanges(subject, why == ""))
	body := paragraphs(why, what, c.decisionsParagraph(), c.trailers())
	return Text{Subject: subject, Body: breakClosingKeywords(body)}
}

func (c Change) decisionsParagraph() string {
	const maxDecisions = 3
	texts := mapped(first(c.Decisions, maxDecisions), c.publishable)
	switch len(texts) {
	case 0:
		return ""
	case 1:
		return wrapped("", "This follows a decision: "+sentence(texts[0]))
	}
	return "This follows these decisions:\n" + bullets(texts)
}

// lead is what the only task has to say beyond a subject.
func (c Change) lead(subject string) string {
	if utf8.RuneCountInString(c.publishable(c.Tasks[0].Title)) > utf8.RuneCountInString(subject)+len("fix ") {
		return sentence(c.taskLine(c.Tasks[0]))
	}
	return sentence(c.taskSummary(c.Tasks[0]))
}

// whatChanges tells what callers must know and, in full, also the rest that the subject leaves out.
func (c Change) whatChanges(subject string, full bool) string {
	const most = 5
	removed, changed := c.signatureActions()
	actions := []action{removed}
	if full {
		actions = c.actions()
	}

	var sentences []string
	for _, a := range actions {
		if a.verb == verbUpdate { // new signatures have a sentence of their own
			a.names = without(a.names, changed.names)
			a.total -= changed.total
		}
		repeatsSubject := full && len(actions) == 1 && a.total > most // a longer list says no more
		if len(a.names) > 0 && !isCoveredBy(subject, a) && !repeatsSubject {
			sentences = append(sentences, a.phrase(most)+".")
		}
	}
	switch {
	case len(changed.names) == 0:
	case changed.total == 1:
		sentences = append(sentences, "The signature of "+changed.names[0]+" changes.")
	default:
		sentences = append(sentences, "The signatures of "+series(changed.names, changed.total, most)+" change.")
	}
	return defuse(guard.OneLine(strings.Join(sentences, " ")))
}

// isCoveredBy reports whether a subject has every name of an action.
func isCoveredBy(subject string, a action) bool {
	words := strings.FieldsFunc(strings.TrimSuffix(subject, "."), func(r rune) bool { return r == ' ' || r == ',' })
	return a.total == len(a.names) && len(without(a.names, words)) == 0
}

func without(texts, others []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return slices.Contains(others, text) })
}

func bullets(items []string) string {
	return strings.Join(mapped(items, func(item string) string { return wrapped("- ", item) }), "\n")
}

// wrapped fills lines of a commit message. None starts with what git would take for a comment or the start of a patch.
func wrapped(bullet, text string) string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		last := len(lines) - 1
		special := strings.HasPrefix(word, "#") || strings.HasPrefix(word, "---")
		switch {
		case last < 0 && special && bullet == "":
			lines = append(lines, " "+word)
		case last < 0:
			lines = append(lines, bullet+word)
		case special || utf8.RuneCountInString(lines[last]+" "+word) <= maxSubject:
			lines[last] += " " + word
		default:
			lines = append(lines, strings.Repeat(" ", len(bullet))+word)
		}
	}
	return strings.Join(lines, "\n")
}
