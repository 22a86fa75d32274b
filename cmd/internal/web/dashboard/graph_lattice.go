package dashboard

import (
	"fmt"
	"math"
	"slices"
)

// tie is an arrow that pulls its ends together.
type tie struct {
	arrow
	pull float64
}

// lattice gives each box a cell of its own, so that none overlap, and puts those that are tied near each other.
func lattice(label string, boxes []box, ties []tie) drawing {
	const gapX, gapY, shape = 44, 48, 1.4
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
