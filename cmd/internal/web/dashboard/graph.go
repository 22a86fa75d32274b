package dashboard

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/text/width"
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
	longestTitle, longestNote           = 24, 29
	drawingMargin                       = 20
)

func columnsOf(text string) (n int) {
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
		n++
	}
	return n
}

// ending keeps the end of a text, which in a path or qualified name says the most.
func ending(text string, columns int) string {
	if columnsOf(text) <= columns {
		return text
	}
	runes := []rune(text)
	runes = runes[max(0, len(runes)-columns):]
	for columnsOf(string(runes)) >= columns {
		runes = runes[1:]
	}
	return "…" + string(runes)
}

func newBox(title, note, hint, link string) box {
	b := box{H: boxHeight, Title: ending(title, longestTitle), Note: ending(note, longestNote), Hint: hint, Link: link}
	b.W = 2*boxPadding + int(max(titleLetter*float64(columnsOf(b.Title)), noteLetter*float64(columnsOf(b.Note))))
	return b
}

func (b *box) addRow(row boxRow) {
	const dot = 16
	row.Y, row.Text = b.H+boxRowHeight/2-2, ending(row.Text, longestTitle)
	b.Rows, b.H, b.W = append(b.Rows, row), b.H+boxRowHeight, max(b.W, 2*boxPadding+dot+int(titleLetter*float64(columnsOf(row.Text))))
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
	const pitch, gap, top = boxHeight + 6, 48, drawingMargin + 20
	tallest := max(1, len(in.boxes), len(out.boxes))
	d, x := drawing{Label: label, Height: top + tallest*pitch + drawingMargin}, drawingMargin
	centre.Class = "centre"
	for _, column := range []wing{in, {boxes: []box{centre}}, out} {
		w, _ := largest(column.boxes)
		w = max(w, int(noteLetter*float64(columnsOf(column.caption))))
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

// tie is an arrow that pulls its ends together.
type tie struct {
	arrow
	pull float64
}

// lattice gives each box a cell of its own, so that none overlap, and puts those that are tied near each other.
func lattice(label string, boxes []box, ties []tie) drawing {
	const gapX, gapY, shape = 44, 44, 2.0
	w, h := largest(boxes)
	across := int(math.Ceil(math.Sqrt(shape * float64(len(boxes)*(h+gapY)) / float64(w+gapX))))
	across = max(min(len(boxes), 3), min(across, len(boxes)))
	var cells []spot
	for i := range len(boxes) {
		cells = append(cells, spot{float64(i % across * (w + gapX)), float64(i / across * (h + gapY))})
		if i/across%2 == 1 { // like bricks, so that fewer arrows run behind a box
			cells[i].x += float64(w+gapX) / 2
		}
	}
	untangle(cells, ties)
	d := drawing{Label: label, Boxes: slices.Clone(boxes)}
	for i := range d.Boxes {
		b := &d.Boxes[i]
		b.X, b.Y, b.W = 2*drawingMargin+int(cells[i].x), 2*drawingMargin+int(cells[i].y)+(h-b.H)/2, w
		d.Width, d.Height = max(d.Width, b.X+w+2*drawingMargin), max(d.Height, b.Y+b.H+2*drawingMargin)
	}
	for _, t := range ties {
		t.Path = bow(d.Boxes[t.From], d.Boxes[t.To])
		d.Arrows = append(d.Arrows, t.arrow)
	}
	return d
}

type spot struct{ x, y float64 }

func (a spot) distance(b spot) float64 { return math.Hypot(a.x-b.x, a.y-b.y) }

// untangle swaps cells for as long as that shortens the ties.
func untangle(cells []spot, ties []tie) {
	own := make([][]tie, len(cells))
	for _, t := range ties {
		own[t.From], own[t.To] = append(own[t.From], t), append(own[t.To], t)
	}
	strain := func(i int) (sum float64) {
		for _, t := range own[i] {
			sum += t.pull * cells[t.From].distance(cells[t.To])
		}
		return sum
	}
	for improved := true; improved; {
		improved = false
		for i := range cells {
			for j := range i {
				before := strain(i) + strain(j)
				if cells[i], cells[j] = cells[j], cells[i]; strain(i)+strain(j) < before-1 {
					improved = true
				} else {
					cells[i], cells[j] = cells[j], cells[i]
				}
			}
		}
	}
}

func (b box) middle() spot { return spot{float64(b.X + b.W/2), float64(b.Y + b.H/2)} }

// rim is where a line from a box's middle to a spot leaves it.
func (b box) rim(to spot) spot {
	m := b.middle()
	share := min(float64(b.W/2+2)/math.Abs(to.x-m.x), float64(b.H/2+2)/math.Abs(to.y-m.y))
	return spot{m.x + share*(to.x-m.x), m.y + share*(to.y-m.y)}
}

// bow bends to its left, so that the way back is another line. A long one bends enough to show above a box in its way.
func bow(from, to box) string {
	a, b := from.middle(), to.middle()
	bend := 0.07
	if a.distance(b) > 2*float64(from.W) {
		bend = 0.2
	}
	via := spot{(a.x+b.x)/2 + bend*(b.y-a.y), (a.y+b.y)/2 - bend*(b.x-a.x)}
	a, b = from.rim(via), to.rim(via)
	return fmt.Sprintf("M%.0f %.0fQ%.0f %.0f %.0f %.0f", a.x, a.y, via.x, via.y, b.x, b.y)
}
