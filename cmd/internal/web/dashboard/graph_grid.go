package dashboard

import (
	"fmt"
	"math"
)

// edge is an arrow with a weight. The heavier it is, the closer its boxes are put.
type edge struct {
	arrow
	weight float64
}

// layOutGrid gives each box a cell of its own, so that none overlap, and puts connected boxes near each other.
func layOutGrid(label string, boxes []box, edges []edge) drawing {
	const margin = 2 * drawingMargin
	width, height := largestSize(boxes)
	cells := gridCells(len(boxes), width, height)
	shortenEdges(cells, edges)

	d := drawing{Label: label}
	for i, b := range boxes {
		b.X = margin + int(cells[i].x)
		b.Y = margin + int(cells[i].y) + (height-b.H)/2
		b.W = width
		d.Boxes = append(d.Boxes, b)
		d.Width = max(d.Width, b.X+b.W+margin)
		d.Height = max(d.Height, b.Y+b.H+margin)
	}
	for _, e := range edges {
		e.Path = curveBetween(d.Boxes[e.From], d.Boxes[e.To])
		d.Arrows = append(d.Arrows, e.arrow)
	}
	return d
}

// gridCells places n boxes of one size. Every other row is shifted, like bricks, so that fewer arrows run behind a box.
func gridCells(n, width, height int) []point {
	const (
		gapX        = 44
		gapY        = 48
		aspectRatio = 1.4
		minColumns  = 3
	)
	stepX := width + gapX
	stepY := height + gapY
	columns := int(math.Ceil(math.Sqrt(aspectRatio * float64(n*stepY) / float64(stepX))))
	columns = min(max(columns, minColumns), n)

	cells := make([]point, n)
	for i := range cells {
		row := i / columns
		cells[i] = point{x: float64(i % columns * stepX), y: float64(row * stepY)}
		if row%2 == 1 {
			cells[i].x += float64(stepX) / 2
		}
	}
	return cells
}

type point struct{ x, y float64 }

func (a point) distance(b point) float64 { return math.Hypot(a.x-b.x, a.y-b.y) }

// shortenEdges swaps pairs of cells for as long as that lowers the weighted length of the edges.
func shortenEdges(cells []point, edges []edge) {
	edgesOf := make([][]edge, len(cells))
	for _, e := range edges {
		edgesOf[e.From] = append(edgesOf[e.From], e)
		edgesOf[e.To] = append(edgesOf[e.To], e)
	}
	cost := func(i int) float64 {
		sum := 0.0
		for _, e := range edgesOf[i] {
			sum += e.weight * cells[e.From].distance(cells[e.To])
		}
		return sum
	}

	for improved := true; improved; {
		improved = false
		for i := range cells {
			for j := range i {
				before := cost(i) + cost(j)
				cells[i], cells[j] = cells[j], cells[i]
				if cost(i)+cost(j) < before-1 {
					improved = true
				} else {
					cells[i], cells[j] = cells[j], cells[i]
				}
			}
		}
	}
}

func (b box) centre() point { return point{x: float64(b.X + b.W/2), y: float64(b.Y + b.H/2)} }

// borderTowards is where a line from the box's centre to a point leaves the box.
func (b box) borderTowards(p point) point {
	c := b.centre()
	dx := p.x - c.x
	dy := p.y - c.y
	share := min(float64(b.W/2+2)/math.Abs(dx), float64(b.H/2+2)/math.Abs(dy))
	return point{x: c.x + share*dx, y: c.y + share*dy}
}

// curveBetween is the SVG path of an arrow. It bends to its left, so that an arrow the other way does not cover it.
func curveBetween(from, to box) string {
	a := from.centre()
	b := to.centre()
	bend := 0.07
	if a.distance(b) > 2*float64(from.W) {
		bend = 0.2 // enough to show above a box in its way
	}
	via := point{x: (a.x+b.x)/2 + bend*(b.y-a.y), y: (a.y+b.y)/2 - bend*(b.x-a.x)}
	start := from.borderTowards(via)
	end := to.borderTowards(via)
	return fmt.Sprintf("M%.0f %.0fQ%.0f %.0f %.0f %.0f", start.x, start.y, via.x, via.y, end.x, end.y)
}
