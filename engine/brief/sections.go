package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/internal/store"
	"mesh/engine/markdown"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// builder keeps the first error, so that the sections read as a list.
type builder struct {
	Sources
	caller caller.Caller
	fetch  int // how many entries to read for each section
	err    error
}

func (b *builder) problems() *section {
	s := &section{heading: "Needs attention", noun: "notice", share: 1}
	if len(b.Problems) == 0 {
		return s
	}
	line := markdown.Inline(b.Problems[0])
	if more := len(b.Problems) - 1; more > 0 {
		line += fmt.Sprintf(" (%d more: `mesh status`)", more)
	}
	s.add(line, "Mesh has a problem: run `mesh status`")
	return s
}

func (b *builder) code() *section {
	s := &section{heading: "Code", noun: "code note", share: 1}
	for line := range strings.Lines(b.Code) {
		s.add(markdown.Inline(line))
	}
	return s
}

func (b *builder) goals() *section {
	return b.items("Goals", task.Listing{Status: task.Open, Kind: task.Goal}, 2)
}

func (b *builder) work(heading string, status task.Selection, share int) *section {
	return b.items(heading, task.Listing{Status: status, Kind: task.Task}, share)
}

func (b *builder) items(heading string, listing task.Listing, share int) *section {
	listing.Limit = &b.fetch
	listed, err := b.Tasks.List(b.caller, listing)
	b.err = cmp.Or(b.err, err)
	s := &section{heading: heading, noun: "task", share: share, unseen: listed.More}
	for _, item := range listed.Items {
		line := title(item)
		if labels := item.Labels(); len(labels) > 0 {
			line += " (" + strings.Join(labels, ", ") + ")"
		}
		s.add(line+detail("note", item.Note)+lastCommit(item), line+lastCommit(item), line)
	}
	return s
}

func (b *builder) finished() *section {
	s := &section{heading: "Finished lately", noun: "task", share: 3}
	since := store.Now().Add(-lately)
	if !b.LastSeen.IsZero() {
		since = min(since, store.At(b.LastSeen))
	}
	items, total, err := b.Tasks.DoneSince(b.caller, since, b.fetch)
	b.err, s.unseen = cmp.Or(b.err, err), total-len(items)
	for _, item := range items {
		done := title(item) + ": " + markdown.Inline(item.Summary)
		s.add(done+lastCommit(item), done, title(item))
	}
	return s
}

func (b *builder) lastTime() *section {
	s := &section{heading: "Last time", noun: "session", share: 1}
	if b.Sessions == nil {
		return s
	}
	last, found, err := b.Sessions.Last(b.caller)
	if b.err = cmp.Or(b.err, err); !found {
		return s
	}
	const namedFiles = 4
	files := strings.Join(last.Files[:min(len(last.Files), namedFiles)], ", ")
	if more := len(last.Files) - namedFiles; more > 0 {
		files += fmt.Sprintf(" and %d more", more)
	}
	who := last.Agent + ", " + last.At.Local().Format("Jan 2 15:04")
	s.add(who+detail("edited", files)+detail("said", last.Summary), who+cmp.Or(detail("said", last.Summary), detail("edited", files)))
	return s
}

func title(item task.Item) string { return item.ShortID + " " + markdown.Inline(item.Title) }

func detail(label, text string) string {
	if text == "" {
		return ""
	}
	return "; " + label + ": " + markdown.Inline(text)
}

func lastCommit(item task.Item) string {
	for _, commit := range slices.Backward(item.Commits) {
		switch {
		case commit.RevertedBy != "" && !commit.Gone:
			return detail("commit "+commit.Short()+" (reverted)", commit.Subject)
		case !commit.Gone:
			return detail("commit "+commit.Short(), commit.Subject)
		}
	}
	return ""
}

// sharedFacts bounds the user's own preferences, so that the project's facts keep their place.
const sharedFacts = 3

func (b *builder) facts(total int) *section {
	key, err := b.Memories.Key(b.caller, b.fetch, memory.Focus{Branch: b.Branch})
	b.err = cmp.Or(b.err, err)
	s := &section{heading: "Key facts", noun: "memory", share: 6, unseen: total - len(key)}
	if b.Shared != nil {
		personal, err := b.Shared.Key(b.caller, sharedFacts, memory.Focus{Personal: true})
		b.err = cmp.Or(b.err, err)
		for i := range personal {
			personal[i].Namespace = config.Shared
		}
		afterPinned := len(slices.DeleteFunc(slices.Clone(key), func(m memory.Memory) bool { return !m.IsPersonsPin() }))
		key = slices.Insert(key, min(len(key), afterPinned+2), personal...)
	}
	for _, m := range key {
		s.add(m.Line())
	}
	return s
}

func (b *builder) outdated() *section {
	stale, total, err := b.Memories.Outdated(b.caller, b.fetch)
	b.err = cmp.Or(b.err, err)
	s := &section{heading: "Check against the code, then update or forget", noun: "memory", share: 2, unseen: total - len(stale)}
	for _, m := range stale {
		s.add(m.Line())
	}
	return s
}

func waiting(conflicts, quarantined int) *section {
	s := &section{heading: "To settle", noun: "notice", share: 2}
	if conflicts > 0 {
		s.add(english.Plural(conflicts, "open conflict", "") + ": see mesh_contradictions")
	}
	if quarantined > 0 {
		s.add(fmt.Sprintf("%d waiting for a person's approval: `mesh review`", quarantined))
	}
	return s
}
