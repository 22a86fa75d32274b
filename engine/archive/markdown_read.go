package archive

import (
	"errors"
	"io"
	"strings"

	"mesh/engine/memory"
	"mesh/engine/task"
)

// markdownReader reads a Markdown export line by line.
type markdownReader struct {
	batch     *Batch
	unescaper *strings.Replacer
	heading   string // one that someone added above the open entry
	lastLine  int
	sawEnd    bool

	entry     []string // the lines of the open entry
	entryLine int      // where it starts
	entrySize int
}

func (b *Batch) readMarkdown(in io.Reader) error {
	b.Source = "a Mesh export"
	r := &markdownReader{batch: b, unescaper: newUnescaper()}
	if err := eachLine(in, r.readLine); err != nil {
		return err
	}
	if !r.sawEnd {
		return atLine(r.lastLine, io.ErrUnexpectedEOF)
	}
	return r.endEntry("")
}

func (r *markdownReader) readLine(number int, line string) error {
	r.lastLine = number
	trimmed := strings.TrimSpace(line)
	if strings.HasPrefix(trimmed, memoryComment) || strings.HasPrefix(trimmed, taskComment) {
		return r.endEntry(trimmed)
	}
	if trimmed == markdownStart || trimmed == markdownEnd || strings.HasPrefix(line, "#") {
		if err := r.endEntry(""); err != nil {
			return err
		}
		r.sawEnd = r.sawEnd || trimmed == markdownEnd
		r.heading = addedHeading(line)
		return nil
	}

	if text, isItem := listItem(line); isItem {
		if err := r.endEntry(""); err != nil {
			return err
		}
		line = text
	}
	return r.addLine(number, line)
}

func (r *markdownReader) addLine(number int, line string) error {
	if len(r.entry) == 0 {
		r.entryLine = number
		r.entrySize = 0
	}
	r.entrySize += len(line) + 1
	if r.entrySize > maxRecord {
		return atLine(r.entryLine, errRecordTooLarge)
	}
	r.entry = append(r.entry, strings.TrimPrefix(line, "  "))
	return nil
}

// endEntry adds the open entry to the batch, with the comment under it if it has one.
func (r *markdownReader) endEntry(comment string) error {
	text := r.unescaper.Replace(strings.TrimSpace(strings.Join(r.entry, "\n")))
	r.entry = nil
	if text == "" {
		return nil
	}
	err := r.batch.addEntry(text, comment, r.heading)
	return atLine(r.entryLine, err)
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
	fields, err := fieldsInComment(comment)
	if err != nil {
		return err
	}

	box, title := cutBox(text)
	isMemory := strings.HasPrefix(comment, memoryComment) || (comment == "" && box == "")
	if isMemory {
		var r memory.Record
		if err := unmarshal(fields, &r); err != nil {
			return err
		}
		r.Content = joinWithContext(heading, text)
		return b.addMemory(r)
	}

	var r task.Record
	if err := unmarshal(fields, &r); err != nil {
		return err
	}
	// Someone may have ticked or cleared the box.
	switch {
	case box == closedBox && !r.Status.Closed():
		r.Status = task.Done
	case box == openBox && r.Status.Closed():
		r.Status = task.Todo
	}
	title, r.Description, _ = strings.Cut(title, "\n")
	r.Title = joinWithContext(heading, title)
	return b.addTask(r)
}

// fieldsInComment returns the JSON object in an entry's comment.
func fieldsInComment(comment string) ([]byte, error) {
	if comment == "" {
		return []byte("{}"), nil
	}
	_, rest, _ := strings.Cut(comment, "{")
	rest, closed := strings.CutSuffix(rest, "-->")
	if !closed {
		return nil, errors.New("the comment under this entry is cut short")
	}
	return []byte("{" + rest), nil
}

// cutBox takes the checkbox off the start of a text. box is empty if there is none.
func cutBox(text string) (box, rest string) {
	box = strings.ToLower(text[:min(len(text), len(openBox))])
	if box != openBox && box != closedBox {
		return "", text
	}
	return box, text[len(box):]
}
