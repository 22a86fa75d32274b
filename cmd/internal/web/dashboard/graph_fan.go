package dashboard

import (
	"fmt"

	"github.com/dustin/go-humanize"
)

// fanSide is the boxes on one side of a fan.
type fanSide struct {
	caption string
	boxes   []box
}

func newFanSide(verb string, total int) fanSide {
	if total == 0 {
		return fanSide{caption: verb + " nothing known"}
	}
	return fanSide{caption: verb + " " + humanize.Comma(int64(total))}
}

// layOutFan draws a box between those that lead to it and those that it leads to. Each arrow has its box's class.
func layOutFan(label string, left fanSide, centre box, right fanSide) drawing {
	const (
		rowHeight     = boxHeight + 5
		captionHeight = 10
		top           = drawingMargin + captionHeight
	)
	rows := max(1, len(left.boxes), len(right.boxes))
	gap := 44 + 2*rows // more arrows need more room to bend
	centre.Class = "centre"

	d := drawing{Label: label, Height: top + rows*rowHeight + drawingMargin}
	x := drawingMargin
	for _, column := range []fanSide{left, {boxes: []box{centre}}, right} {
		width, _ := largestSize(column.boxes)
		width = max(width, textWidth(column.caption, noteCharWidth))
		y := top + (rows-len(column.boxes))*rowHeight/2
		if len(column.boxes) == 0 {
			y += captionHeight // a caption alone is level with the centre
		}
		if column.caption != "" {
			d.Captions = append(d.Captions, caption{X: x, Y: y - captionHeight, Text: column.caption})
		}
		for i, b := range column.boxes {
			b.X = x
			b.Y = y + i*rowHeight
			b.W = width
			d.Boxes = append(d.Boxes, b)
		}
		x += width + gap
	}
	d.Width = x - gap + drawingMargin

	centreIndex := len(left.boxes)
	for i, b := range d.Boxes {
		if i == centreIndex {
			continue
		}
		a := arrow{From: min(i, centreIndex), To: max(i, centreIndex), Class: b.Class}
		a.Path = fanCurve(d.Boxes[a.From], d.Boxes[a.To], gap)
		d.Arrows = append(d.Arrows, a)
	}
	return d
}

// fanCurve is the SVG path of an S-curve from one box's right side to another's left. It ends level, for the arrowhead.
func fanCurve(from, to box, gap int) string {
	const head = 8
	startX := from.X + from.W
	startY := from.Y + boxHeight/2
	endY := to.Y + boxHeight/2
	bendX := startX + gap/2 - head/2
	return fmt.Sprintf("M%d %dC%d %d %d %d %d %dh%d", startX, startY, bendX, startY, bendX, endY, to.X-head, endY, head)
}
