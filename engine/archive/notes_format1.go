package archive

import (
	"sort"
	"strings"

	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
)

// Stores of format 1 hold notes without their headings, under ids made from that bare text.
// To know them again, this file divides a note exactly as they were divided. It must not change.

// earlierEntry is an entry as format 1 stored it.
type earlierEntry struct {
	line    int
	text    string
	heading string
	stored  store.Earlier
}

// earlierEntries is in the order of the lines.
type earlierEntries []*earlierEntry

// at returns the entry that a line was part of.
func (entries earlierEntries) at(line int) *earlierEntry {
	after := sort.Search(len(entries), func(i int) bool { return entries[i].line > line })
	if after == 0 {
		return &earlierEntry{}
	}
	return entries[after-1]
}

// asMemory names the memory that the entry became, and leaves its text as the guard did.
func (e *earlierEntry) asMemory() store.Earlier {
	if e.text == "" {
		return store.Earlier{}
	}
	if e.stored.ID == "" {
		e.text = guard.Quoted(e.text, guard.MaxText)
		e.stored = store.Earlier{ID: memory.IDOf(e.text), Tag: strings.ToLower(guard.OneLine(tagOf(e.heading)[0]))}
	}
	return e.stored
}

// asTask names the task that a checkbox became, or else the memory or task whose text held it.
func (e *earlierEntry) asTask(startsEntry bool) store.Earlier {
	earlier := e.asMemory()
	box, rest, _ := strings.Cut(strings.Replace(e.text, "[ ]", "[]", 1), " ")
	isTask := isOneOf(box, "[] [x] [X]")
	if isTask {
		title, _, _ := strings.Cut(rest, "\n")
		earlier.ID = store.ImportedID("title:" + guard.Quoted(title, guard.MaxText))
	}
	earlier.IsContainer = !isTask || !startsEntry
	return earlier
}

func splitAsFormat1(lines []string) earlierEntries {
	front, body := frontMatter(lines)
	if front["name"] != "" {
		return earlierEntries{{text: strings.TrimSpace(strings.Join(lines[body:], "\n")), heading: front["name"]}}
	}

	var entries earlierEntries
	var open []string
	var heading, fence string
	var start int
	var isListed, afterGap bool
	endEntry := func() {
		if len(open) > 0 {
			entries = append(entries, &earlierEntry{line: start, text: strings.TrimSpace(strings.Join(open, "\n")), heading: heading})
		}
		open = nil
		isListed = false
	}
	for i := body; i < len(lines); i++ {
		line := lines[i]
		trimmed := strings.TrimSpace(line)
		text, isItem := listItem(line)
		marks, title, _ := strings.Cut(line, " ")
		switch {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) {
				fence = ""
			}
		case strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~"):
			if strings.Count(trimmed, trimmed[:3]) == 1 {
				fence = trimmed[:3]
			}
		case trimmed == "":
			afterGap = true
			continue
		case marks != "" && strings.Trim(marks, "#") == "":
			endEntry()
			heading = title
			continue
		case strings.Trim(trimmed, "-*_= ") == "" || strings.HasPrefix(trimmed, "<!--") && strings.HasSuffix(trimmed, "-->"):
			endEntry()
			continue
		case isItem && !isListed && len(open) > 0 && strings.HasSuffix(strings.TrimRight(open[0], "* "), ":"):
		case isItem:
			endEntry()
			line = text
			isListed = true
		case afterGap && line[0] != ' ' && line[0] != '\t':
			endEntry()
		}
		if len(open) == 0 {
			start = i + 1
		}
		open = append(open, line)
		afterGap = false
	}
	endEntry()
	return entries
}
