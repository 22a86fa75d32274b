package archive

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strings"

	"mesh/engine/guard"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// Mesh's Markdown is lists to read and edit. A comment under each entry holds its other fields.
const (
	markdownStart = "<!-- mesh export -->"
	markdownEnd   = "<!-- end of mesh export -->"
	memoryComment = "<!-- memory "
	taskComment   = "<!-- task "
)

// The boxes that start a task's entry.
const (
	openBox   = "[ ] "
	closedBox = "[x] "
)

// newEscaper keeps stored text from becoming a tag, a link or an image, and indents it under its bullet.
func newEscaper() *strings.Replacer {
	return strings.NewReplacer(
		"&amp;", "&amp;amp;",
		"&lt;", "&amp;lt;",
		"&#40;", "&amp;#40;",
		"<", "&lt;",
		"](", "]&#40;",
		"\n", "\n  ",
	)
}

// newUnescaper undoes newEscaper exactly, but for the indentation.
func newUnescaper() *strings.Replacer {
	return strings.NewReplacer("&amp;", "&", "&lt;", "<", "&#40;", "(")
}

type markdownWriter struct {
	out     *bufio.Writer
	escaper *strings.Replacer
	heading string // written with the next entry, so that an empty list has none
}

func writeMarkdown(out *bufio.Writer, x *export) error {
	w := &markdownWriter{out: out, escaper: newEscaper()}
	fmt.Fprintf(out, "%s\n# %s\n", markdownStart, x.Namespace)
	w.heading = "\n## Memories\n\n"
	if err := x.memories(w.writeMemory); err != nil {
		return err
	}
	w.heading = "\n## Tasks\n\n"
	if err := x.tasks(w.writeTask); err != nil {
		return err
	}
	w.heading = "\n## Superseded\n\n"
	if err := x.supersededMemories(w.writeMemory); err != nil {
		return err
	}
	_, err := fmt.Fprintf(out, "\n%s\n", markdownEnd)
	return err
}

func (w *markdownWriter) writeMemory(r memory.Record) error {
	text := r.Content
	r.Content = ""
	r.History = nil
	return w.writeEntry(text, memoryComment, r)
}

func (w *markdownWriter) writeTask(r task.Record) error {
	r = wholeTask(r)
	box := openBox
	if r.Status.Closed() {
		box = closedBox
	}
	text := box + joined("\n", guard.OneLine(r.Title), r.Description)
	r.Title = ""
	r.Description = ""
	r.History = nil
	return w.writeEntry(text, taskComment, r)
}

// writeEntry writes a list item, and under it a comment with the record's other fields.
func (w *markdownWriter) writeEntry(text, commentStart string, fields any) error {
	encoded, err := json.Marshal(fields) // which escapes '>', so that no field ends the comment
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w.out, "%s- %s\n  %s%s -->\n", w.heading, w.escaper.Replace(text), commentStart, encoded)
	w.heading = ""
	return err
}
