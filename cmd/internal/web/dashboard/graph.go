package dashboard

import (
	"fmt"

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
	Hint        string // in full what those cut short
	Link, Class string
	Rows        []boxRow
}

// boxRow is a line under a box's title, with a dot.
type boxRow struct {
	Y                      int
	Text, Hint, Link, Tone string
}

type arrow struct {
	From, To          int // among the boxes
	Path, Class, Hint string
}

type caption struct {
	X, Y int
	Text string
}

const (
	boxHeight, boxPadding, boxRowHeight = 38, 10, 24
	titleLetter, noteLetter             = 7.3, 6.1 // widths
	longestTitle, longestNote           = 26, 34
	drawingMargin                       = 20
)

// ending keeps the end of a text, which in a path or qualified name says the most.
func ending(text string, columns int) string {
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
	b := box{H: boxHeight, Title: ending(title, longestTitle), Note: ending(note, longestNote), Hint: hint, Link: link}
	b.W = 2*boxPadding + int(max(titleLetter*float64(words.Width(b.Title)), noteLetter*float64(words.Width(b.Note))))
	return b
}

func (b *box) addRow(row boxRow) {
	const dot = 16
	row.Y, row.Text = b.H+boxRowHeight/2-2, ending(row.Text, longestTitle)
	b.Rows, b.H, b.W = append(b.Rows, row), b.H+boxRowHeight, max(b.W, 2*boxPadding+dot+int(titleLetter*float64(words.Width(row.Text))))
}

func largest(boxes []box) (w, h int) {
	for _, b := range boxes {
		w, h = max(w, b.W), max(h, b.H)
	}
	return w, h
}

// wing is the boxes on one side of a fan.
type wing struct {
	caption string
	boxes   []box
}

// fan draws a box between those that lead to it and those that it leads to. Each arrow has its box's class.
func fan(label string, in wing, centre box, out wing) drawing {
	const pitch, top = boxHeight + 5, drawingMargin + 10
	tallest := max(1, len(in.boxes), len(out.boxes))
	gap := 44 + 2*tallest
	d, x := drawing{Label: label, Height: top + tallest*pitch + drawingMargin}, drawingMargin
	centre.Class = "centre"
	for _, column := range []wing{in, {boxes: []box{centre}}, out} {
		w, _ := largest(column.boxes)
		w = max(w, int(noteLetter*float64(words.Width(column.caption))))
		y := top + (tallest-len(column.boxes))*pitch/2
		if len(column.boxes) == 0 {
			y += 10
		}
		if column.caption != "" {
			d.Captions = append(d.Captions, caption{x, y - 10, column.caption})
		}
		for i, b := range column.boxes {
			b.X, b.Y, b.W = x, y+i*pitch, w
			d.Boxes = append(d.Boxes, b)
		}
		x += w + gap
	}
	d.Width = x - gap + drawingMargin
	for i, b := range d.Boxes {
		middle := len(in.boxes)
		if i == middle {
			continue
		}
		a := arrow{From: min(i, middle), To: max(i, middle), Class: b.Class}
		from, to := d.Boxes[a.From], d.Boxes[a.To]
		x1, y1, x2, y2 := from.X+from.W, from.Y+boxHeight/2, to.X, to.Y+boxHeight/2
		a.Path = fmt.Sprintf("M%d %dC%d %[2]d %[3]d %[4]d %d %[4]dh8", x1, y1, x1+gap/2-4, y2, x2-8)
		d.Arrows = append(d.Arrows, a)
	}
	return d
}
