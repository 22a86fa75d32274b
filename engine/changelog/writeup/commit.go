package writeup

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mesh/engine/guard"
)

// CommitMessage words a change as a commit message.
func CommitMessage(c Change) Text {
	const maxDecisions = 3
	subject := c.subject()
	var why, decisions string
	if len(c.Tasks) == 1 {
		why = wrapped("", c.lead(subject))
	} else {
		why = bullets(mapped(c.Tasks[:min(len(c.Tasks), maxTasks)], c.taskLine))
	}
	if texts := mapped(c.Decisions[:min(len(c.Decisions), maxDecisions)], c.prose); len(texts) == 1 {
		decisions = wrapped("", "This follows a decision: "+sentence(texts[0]))
	} else if len(texts) > 1 {
		decisions = "This follows these decisions:\n" + bullets(texts)
	}
	return Text{subject, unclosing(paragraphs(why, wrapped("", c.whatChanges(subject, why == "")), decisions, c.trailers()))}
}

// lead is what the only task has to say beyond a subject.
func (c Change) lead(subject string) string {
	if utf8.RuneCountInString(c.prose(c.Tasks[0].Title)) > utf8.RuneCountInString(subject)+len("fix ") {
		return sentence(c.taskLine(c.Tasks[0]))
	}
	return sentence(c.account(c.Tasks[0]))
}

// whatChanges tells what callers must know and, in full, also the rest that the subject leaves out.
func (c Change) whatChanges(subject string, full bool) string {
	const most = 5
	var sentences []string
	removed, changed := c.signatureDeeds()
	deeds := []deed{removed}
	if full {
		deeds = c.deeds()
	}
	for _, d := range deeds {
		if d.verb == "Update" {
			d.names, d.total = without(d.names, changed.names), d.total-changed.total
		}
		if len(d.names) > 0 && !names(subject, d) && (len(deeds) > 1 || !full || d.total <= most) { // a longer list says no more
			sentences = append(sentences, d.verb+" "+series(d.names, d.total, most)+".")
		}
	}
	switch {
	case len(changed.names) == 0:
	case changed.total == 1:
		sentences = append(sentences, "The signature of "+changed.names[0]+" changes.")
	default:
		sentences = append(sentences, "The signatures of "+series(changed.names, changed.total, most)+" change.")
	}
	return inert(guard.OneLine(strings.Join(sentences, " ")))
}

// names reports whether a subject says all of a deed.
func names(subject string, d deed) bool {
	return d.total == len(d.names) && len(without(d.names, strings.FieldsFunc(strings.TrimSuffix(subject, "."), func(r rune) bool { return r == ' ' || r == ',' }))) == 0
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
		last, special := len(lines)-1, strings.HasPrefix(word, "#") || strings.HasPrefix(word, "---")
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
