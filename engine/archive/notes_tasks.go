package archive

import (
	"fmt"
	"slices"
	"strings"

	"mesh/engine/internal/store"
	"mesh/engine/task"
)

// listLine is a line of an entry, and its place in the entry's nested lists.
type listLine struct {
	text   string
	indent int
	parent *listLine
	label  string // without its bullet and its box

	checkbox      *task.Record // if it is one
	details       []string     // a checkbox's other lines
	aboveCheckbox bool
}

// checkboxOf reads the box at the start of a list item.
func checkboxOf(item string) (status task.Status, title string, found bool) {
	box, title, _ := strings.Cut(strings.Replace(item, "[ ]", "[]", 1), " ")
	if !strings.HasPrefix(item, "[") || strings.TrimSpace(title) == "" {
		return "", "", false
	}
	title = strings.TrimSpace(item[strings.Index(item, "]")+1:])
	switch {
	case box == "[x]", box == "[X]":
		return task.Done, title, true
	case box == "[-]", box == "[]" && isStruckOut(title):
		return task.Cancelled, title, true
	case box == "[]", box == "[/]", box == "[~]":
		return task.Todo, title, true
	}
	return "", "", false
}

// parseListLines finds the items and checkboxes among an entry's lines.
func parseListLines(e entry) []*listLine {
	var lines, open []*listLine
	inCode := false
	for i, text := range strings.Split(e.text, "\n") {
		line := &listLine{text: text, indent: indentOf(text)}
		trimmed := strings.TrimSpace(text)
		item, isItem := listItem(trimmed)
		if i == 0 {
			line.indent = -1 // everything else is under it
			if e.isItem || !isItem {
				item = trimmed
				isItem = e.isItem
			}
		}
		if fenceOf(trimmed) != "" {
			inCode = !inCode
		}
		isItem = isItem && !inCode
		isLeadIn := !isItem && !inCode && line.indent == 0 && !e.isItem && endsWithColon(text)
		if isLeadIn {
			line.indent = -1
			item = trimmed
		}
		if isItem || isLeadIn {
			open = parentsOf(line, open)
		}
		if len(open) > 0 {
			line.parent = open[len(open)-1]
		}
		if isItem || isLeadIn || i == 0 {
			line.label = item
			open = append(open, line)
		}
		if status, title, found := checkboxOf(item); isItem && found {
			line.label = title
			line.checkbox = &task.Record{Item: task.Item{Status: status}}
		}
		lines = append(lines, line)
	}
	return lines
}

// parentsOf returns those of the open items that a new one is under.
func parentsOf(item *listLine, open []*listLine) []*listLine {
	const deepest = 16 // which bounds the context of an item
	for len(open) > 0 && (open[len(open)-1].indent >= item.indent || len(open) == deepest) {
		open = open[:len(open)-1]
	}
	return open
}

// checkboxAbove is the nearest checkbox that a line is under, or nil.
func (l *listLine) checkboxAbove() *listLine {
	above := l.parent
	for above != nil && above.checkbox == nil {
		above = above.parent
	}
	return above
}

// addCheckboxes makes a task of each checkbox in an entry, and returns what is left of the entry.
func (n *note) addCheckboxes(e entry) (entry, error) {
	if !strings.Contains(e.text, "] ") {
		return e, nil
	}
	lines := parseListLines(e)
	var rest []*listLine
	for _, line := range lines {
		owner := line.checkboxAbove()
		switch {
		case line.checkbox != nil:
			for above := line.parent; above != nil; above = above.parent {
				above.aboveCheckbox = true
			}
		case owner != nil:
			owner.details = append(owner.details, line.text)
		default:
			rest = append(rest, line)
		}
	}
	for i, line := range lines {
		if line.checkbox == nil {
			continue
		}
		if err := n.addTask(e, line, i == 0); err != nil {
			return e, err
		}
	}

	// A line that only groups checkboxes is in their titles already.
	e.text = ""
	if slices.ContainsFunc(rest, func(l *listLine) bool { return !l.aboveCheckbox || len(l.label) > maxHeading }) {
		texts := make([]string, len(rest))
		for i, line := range rest {
			texts[i] = line.text
		}
		e.text = strings.Join(texts, "\n")
	}
	return e, nil
}

func (n *note) addTask(e entry, line *listLine, startsEntry bool) error {
	if err := n.reader.countEntry(); err != nil {
		return err
	}
	var parents []string
	for above := line.parent; above != nil; above = above.parent {
		parents = append(parents, plainLabel(above.label))
	}
	slices.Reverse(parents)
	context := slices.Concat(e.section.path(), []string{e.leadIn}, parents)

	s := splitter{privacy: store.Privacy{LocalOnly: n.private}}
	line.label = s.redact(line.label)
	r := line.checkbox
	r.Title = joinWithContext(joinContext(slices.Concat(n.context, context), saysNothingOfATask), line.label)
	r.Description = strings.Join(line.details, "\n")
	r.Tags = tagOf(e.section.heading())
	r.CreatedBy = notesAuthor
	r.Privacy = s.privacy
	if r.Status == task.Done {
		r.Summary = line.label
	}
	if above := line.checkboxAbove(); above != nil {
		r.ParentID = above.checkbox.ID
	}

	// The id is the same whether the file is named or linked to, and is not made from a secret.
	context = slices.DeleteFunc(context, func(heading string) bool { return heading == n.name })
	key := s.redact(joinWithContext(joinContext(context, saysNothingOfATask), line.label))
	n.tasks[key]++
	r.ID = fmt.Sprintf("checkbox %d in %s: %s", n.tasks[key], n.identity, key)
	r.Earlier = n.earlier.at(e.line).asTask(startsEntry)
	return n.reader.batch.addTask(*r)
}
