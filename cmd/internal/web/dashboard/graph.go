package dashboard

import (
	"mesh/cmd/internal/words"
)

// drawing is a graph that has been laid out. templates/graph.html draws it, and static/graph.js moves it about.
type drawing struct {
	Label         string // what it shows; while that stays the same, so does the zoom
	Width, Height int
	Boxes         []box
	Arrows        []arrow
	Captions      []caption
}

// box is a node. Its text is monospaced, so that its width is known without a browser.
type box struct {
	X, Y, W, H  int
	Title, Note string
	Hint        string // the tooltip, which is not cut short
	Link, Class string
	Rows        []boxRow
}

// boxRow is a line under a box's title, with a dot.
type boxRow struct {
	Y                      int
	Text, Hint, Link, Tone string
}

type arrow struct {
	From, To          int // indexes into Boxes
	Path, Class, Hint string
}

type caption struct {
	X, Y int
	Text string
}

// Sizes in pixels.
const (
	boxHeight      = 38
	boxPadding     = 10
	boxRowHeight   = 24
	titleCharWidth = 7.3
	noteCharWidth  = 6.1
	drawingMargin  = 20
)

// Lengths in columns of text.
const (
	maxTitleWidth = 26
	maxNoteWidth  = 34
)

// textWidth is the width of text in pixels.
func textWidth(text string, charWidth float64) int {
	return int(charWidth * float64(words.Width(text)))
}

// truncateLeft keeps the end of a text, which in a path or qualified name says the most.
func truncateLeft(text string, columns int) string {
	if words.Width(text) <= columns {
		return text
	}
	runes := []rune(text)
	runes = runes[max(0, len(runes)-columns):]
	for words.Width(string(runes)) >= columns {
		runes = runes[1:]
	}
	return "…" + string(runes)
}

func newBox(title, note, hint, link string) box {
	title = truncateLeft(title, maxTitleWidth)
	note = truncateLeft(note, maxNoteWidth)
	width := 2*boxPadding + max(textWidth(title, titleCharWidth), textWidth(note, noteCharWidth))
	return box{W: width, H: boxHeight, Title: title, Note: note, Hint: hint, Link: link}
}

func (b *box) addRow(row boxRow) {
	const dotWidth = 16
	row.Y = b.H + boxRowHeight/2 - 2
	row.Text = truncateLeft(row.Text, maxTitleWidth)
	b.Rows = append(b.Rows, row)
	b.H += boxRowHeight
	b.W = max(b.W, 2*boxPadding+dotWidth+textWidth(row.Text, titleCharWidth))
}

func largestSize(boxes []box) (w, h int) {
	for _, b := range boxes {
		w = max(w, b.W)
		h = max(h, b.H)
	}
	return w, h
}
