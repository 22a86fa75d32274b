package anchor

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"mesh/engine/git"
	"mesh/engine/guard"
)

// Change is what brought a verdict about.
type Change struct {
	// Seen says that the tree's history has the code that the fact was learned on. If it has not, the tree may only be behind.
	Seen        bool
	Uncommitted bool
	Shallow     bool       // the clone lacks the history that would tell
	Commit      git.Commit // zero if it is not known
	Lines       []string   // a few changed lines, each led by - or +
}

const (
	maxCommits   = 200 // how many of a file's commits are searched
	longestQuote = 120 // of a line or a value, in characters
)

// Trace finds the commit and the lines behind a verdict that does not hold.
func (v Verdict) Trace() (Change, error) {
	j, h := v.judge, v.worst
	var fallback Change
	for i, name := range h.trail {
		if j.tree.isIgnored(name) {
			return Change{Seen: h.file != nil, Uncommitted: true}, nil
		}
		change, err := j.traceIn(h, name)
		if err != nil || change.Seen {
			return change, err
		}
		if i == 0 {
			fallback = change
		}
	}
	fallback.Shallow = j.tree.repo.IsShallow()
	if fallback.Shallow {
		date, err := j.tree.date()
		return Change{Seen: date >= j.base, Shallow: true}, err
	}
	return fallback, nil
}

// traceIn searches one file's history. If the anchor holds in none of it, the change that it gives is the file's latest.
func (j *judge) traceIn(h *hold, name string) (Change, error) {
	t := j.tree
	uncommitted, err := t.uncommitted()
	if err != nil {
		return Change{}, err
	}
	isEdited := slices.ContainsFunc(uncommitted, func(other string) bool { return git.Overlap(name, other) })
	if isEdited {
		versions, err := t.versions([]string{"HEAD:" + name}, name)
		if err != nil {
			return Change{}, err
		}
		if before := versions[0](); h.holdsIn(before) {
			return Change{Seen: true, Uncommitted: true, Lines: j.changedLines(h, before)}, nil
		}
	}

	history, err := t.historyOf(name, j.base)
	if err != nil || len(history.commits) == 0 {
		return Change{Uncommitted: isEdited}, err
	}
	first := slices.IndexFunc(history.before, func(version func() *file) bool { return t.ctx.Err() == nil && h.holdsIn(version()) })
	if first < 0 {
		change := Change{Uncommitted: isEdited}
		if latest := history.commits[len(history.commits)-1]; !isEdited && latest.Time.Unix() >= j.at {
			change.Commit = latest // such as an amend of the very commit that had the code
		}
		return change, t.ctx.Err()
	}
	last := first + sort.Search(len(history.commits)-first-1, func(i int) bool { return !h.holdsIn(history.before[first+1+i]()) })
	return Change{Seen: true, Commit: history.commits[last], Lines: j.changedLines(h, history.before[last]())}, nil
}

// changedLines picks the few lines that matter of those in which a piece differs from an earlier version.
func (j *judge) changedLines(h *hold, before *file) []string {
	const most = 6
	var old *piece
	switch {
	case before == nil || before.folder || h.Kind == OnFile && h.now == nil:
	case h.Kind != OnDefinition:
		old = before.whole()
	default:
		old = before.piece(h.Piece)
	}

	lines := differences(old, h.now)
	if h.now == nil { // the first line says what is gone
		return lines[:min(len(lines), 1)]
	}

	places := make([]int, len(lines))
	weights := make([]int, len(lines))
	for i, line := range lines {
		places[i] = i
		weights[i] = len(filter(termsOf(line), func(term string) bool { return j.terms[term] }))
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	var picked []string
	for _, i := range slices.Sorted(slices.Values(places[:min(len(places), most)])) {
		picked = append(picked, lines[i])
	}
	return picked
}

// differences lists the lines that one version of a piece has and the other lacks, without secrets. Either may be nil.
func differences(old, now *piece) (lines []string) {
	passages := map[byte]guard.Passage{}
	if old != nil {
		passages['-'] = old.file.passage(old.spans...)
	}
	if now != nil {
		passages['+'] = now.file.passage(now.spans...)
	}

	diff := udiff.Unified("", "", unindented(old), unindented(now))
	_, diff, _ = strings.Cut(diff, "@@") // past the names of the files
	for line := range strings.Lines(diff) {
		passage, isChanged := passages[line[0]]
		if isChanged && strings.Trim(line[1:], "()[]{},; \n") != "" {
			lines = append(lines, line[:1]+" "+guard.OneLine(passage.Quote(line[1:], longestQuote)))
		}
	}
	return lines
}

func unindented(p *piece) string {
	if p == nil {
		return ""
	}
	var text strings.Builder
	for _, line := range p.codeLines() {
		text.WriteString(strings.TrimSpace(line) + "\n")
	}
	return text.String()
}

// Describe says where a change came from, as the end of a reason.
func (c Change) Describe() string {
	switch {
	case c.Shallow:
		return "this clone is shallow, so Mesh could not find the commit"
	case c.Uncommitted:
		return "not committed yet"
	case c.Commit.SHA == "":
		return ""
	}
	// The subject is quoted only if it is fit to stand beside a memory.
	subject := guard.Bounded(c.Commit.Subject(), 300)
	if subject.GivesOrders() {
		return "commit " + c.Commit.SHA[:7]
	}
	return fmt.Sprintf("commit %s: %.72s", c.Commit.SHA[:7], subject)
}
