package archive

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
)

const notesAuthor = "notes"

// note is one Markdown file, as it is turned into memories and tasks.
type note struct {
	noteFile
	reader  *notesReader
	earlier earlierEntries
	tasks   map[string]int // how often each title has come
}

func (n *note) read(lines []string) error {
	front, bodyStart := frontMatter(lines)
	n.earlier = splitAsFormat1(lines)
	n.readFrontMatter(front)

	// Claude Code keeps one memory to a file that has a name.
	body := strings.TrimSpace(strings.Join(lines[bodyStart:], "\n"))
	root := &section{title: cmp.Or(front["title"], front["name"])}
	root.noteStatus(front["status"])
	if front["name"] != "" && body != "" {
		whole := entry{line: bodyStart + 1, text: body, section: root}
		n.followLinks(whole)
		return atLine(whole.line, n.addMemory(whole, typeOf(front["type"]), tagOf(front["name"])))
	}

	outline := parseOutline(lines, bodyStart, root)
	if root.title == "" && !outline.hasTitle {
		root.title = n.name
	}
	for _, omitted := range outline.omitted {
		n.omit(omitted.what, omitted.line)
	}
	for _, e := range outline.entries {
		if err := n.addEntry(e, typeOf(front["type"])); err != nil {
			return atLine(e.line, err)
		}
	}
	return nil
}

func (n *note) omit(what string, line int) {
	n.reader.batch.omitted.add(what, fmt.Sprintf("%s:%d", n.path, line))
}

func (n *note) addEntry(e entry, kind memory.Type) error {
	followedAll := n.followLinks(e)
	if followedAll && n.isIndexEntry(e) {
		n.omit("index entries, whose notes were read instead", e.line)
		return nil
	}
	e, err := n.addCheckboxes(e)
	if err != nil || e.text == "" {
		return err
	}
	if isStruckOut(e.text) {
		n.omit("struck-out entries", e.line)
		return nil
	}
	return n.addMemory(e, kind, tagOf(e.section.heading()))
}

// contextOf is all that stands above an entry, from the outside in.
func (n *note) contextOf(e entry) []string {
	return slices.Concat(n.context, e.section.path(), []string{e.leadIn})
}

func (n *note) addMemory(e entry, kind memory.Type, tags []string) error {
	if err := n.reader.countEntry(); err != nil {
		return err
	}
	context := joinContext(n.contextOf(e), saysNothing)
	// The text passes the guard alone too, since a heading before it could hide how it starts.
	s := splitter{privacy: store.Privacy{LocalOnly: n.private}}
	text := s.redact(e.text)
	if text == "" {
		return nil
	}
	r := memory.Record{
		Content: joinWithContext(context, markStruckOut(text)),
		Type:    kind,
		Tags:    tags,
		Author:  notesAuthor,
		Privacy: s.privacy,
	}
	earlier := n.earlier.at(e.line)
	if earlier.text != r.Content {
		r.Earlier = earlier.asMemory()
		r.EarlierText = earlier.text
	}
	return n.reader.batch.addMemoryIn(joinWithContext(context, openingOf(text)), r)
}

// openingOf is what the rest of a long entry depends on: its first line, and the header of its table.
func openingOf(text string) string {
	opening := firstLine(text)
	previous := ""
	for line := range strings.SplitSeq(text, "\n") {
		if isTableRule(line) {
			if strings.HasPrefix(text, previous) {
				opening = ""
			}
			return joined("\n", opening, previous, line)
		}
		previous = line
	}
	return opening
}

// isTableRule reports whether a line is the one under a table's header, such as "|---|---|".
func isTableRule(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-: ") == ""
}

func tagOf(heading string) []string {
	return []string{guard.Bounded(heading, guard.MaxTag/2).String()}
}
