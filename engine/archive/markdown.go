package archive

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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

// escapes keep stored text from becoming a tag, a link or an image, and can be undone exactly.
func escapes() (escape, unescape *strings.Replacer) {
	return strings.NewReplacer("&amp;", "&amp;amp;", "&lt;", "&amp;lt;", "&#40;", "&amp;#40;", "<", "&lt;", "](", "]&#40;", "\n", "\n  "),
		strings.NewReplacer("&amp;", "&", "&lt;", "<", "&#40;", "(")
}

func writeMarkdown(w *bufio.Writer, x *export) error {
	escape, _ := escapes()
	var heading string
	entry := func(text, comment string, fields any) error {
		encoded, err := json.Marshal(fields) // which escapes '>'
		if err == nil {
			_, err = fmt.Fprintf(w, "%s- %s\n  %s%s -->\n", heading, escape.Replace(text), comment, encoded)
		}
		heading = ""
		return err
	}
	memories := func(r memory.Record) error {
		text := r.Content
		r.Content, r.History = "", nil
		return entry(text, memoryComment, r)
	}
	fmt.Fprintf(w, "%s\n# %s\n", markdownStart, x.Namespace)
	heading = "\n## Memories\n\n"
	err := x.memories(false, memories)
	heading = "\n## Tasks\n\n"
	err = cmp.Or(err, x.tasks(func(r task.Record) error {
		r = wholeTask(r)
		box := "[ ] "
		if r.Status.Closed() {
			box = "[x] "
		}
		text := box + joined("\n", guard.OneLine(r.Title), r.Description)
		r.Title, r.Description, r.History = "", "", nil
		return entry(text, taskComment, r)
	}))
	heading = "\n## Superseded\n\n"
	if err = cmp.Or(err, x.memories(true, memories)); err == nil {
		fmt.Fprintf(w, "\n%s\n", markdownEnd)
	}
	return err
}

func (b *Batch) readMarkdown(in io.Reader) error {
	b.Source = "a Mesh export"
	_, unescape := escapes()
	var entry []string
	var start, last, size int
	ended := false
	heading := ""
	flush := func(comment string) error {
		text := unescape.Replace(strings.TrimSpace(strings.Join(entry, "\n")))
		if entry = nil; text == "" {
			return nil
		}
		return atLine(start, b.addEntry(text, comment, heading))
	}
	err := eachLine(in, func(number int, line string) (err error) {
		last = number
		text, isItem := listItem(line)
		switch trimmed := strings.TrimSpace(line); {
		case strings.HasPrefix(trimmed, memoryComment), strings.HasPrefix(trimmed, taskComment):
			return flush(trimmed)
		case trimmed == markdownStart || trimmed == markdownEnd || strings.HasPrefix(line, "#"):
			ended = ended || trimmed == markdownEnd
			err = flush("")
			heading = addedHeading(line)
			return err
		case isItem:
			err, line = flush(""), text
		}
		if len(entry) == 0 {
			start, size = number, 0
		}
		size += len(line) + 1
		if size > maxRecord {
			return atLine(start, errRecordTooLarge)
		}
		entry = append(entry, strings.TrimPrefix(line, "  "))
		return err
	})
	if err == nil && !ended {
		return atLine(last, io.ErrUnexpectedEOF)
	}
	return cmp.Or(err, flush(""))
}

// addedHeading is the text of a heading that someone has added to an export, or "".
func addedHeading(line string) string {
	if !strings.HasPrefix(line, "##") || line == "## Memories" || line == "## Tasks" {
		return ""
	}
	return plainLabel(strings.TrimLeft(line, "#"))
}

// addEntry also takes an entry without a comment, which someone has added by hand.
func (b *Batch) addEntry(text, comment, heading string) error {
	if comment != "" {
		heading = "" // an exported text stands alone already
	}
	_, fields, _ := strings.Cut(cmp.Or(comment, "{}-->"), "{")
	fields, closed := strings.CutSuffix("{"+fields, "-->")
	if !closed {
		return errors.New("the comment under this entry is cut short")
	}
	box := strings.ToLower(text[:min(len(text), len("[x] "))])
	if strings.HasPrefix(comment, memoryComment) || comment == "" && box != "[ ] " && box != "[x] " {
		var r memory.Record
		if err := unmarshal([]byte(fields), &r); err != nil {
			return err
		}
		r.Content = joinWithContext(heading, text)
		return b.addMemory(r)
	}
	var r task.Record
	if err := unmarshal([]byte(fields), &r); err != nil {
		return err
	}
	switch {
	case box == "[x] " && !r.Status.Closed():
		r.Status = task.Done
	case box == "[ ] " && r.Status.Closed():
		r.Status = task.Todo
	case box != "[x] " && box != "[ ] ":
		box = ""
	}
	r.Title, r.Description, _ = strings.Cut(text[len(box):], "\n")
	r.Title = joinWithContext(heading, r.Title)
	return b.addTask(r)
}
