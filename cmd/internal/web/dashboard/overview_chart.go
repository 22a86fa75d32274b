package dashboard

import (
	"mesh/engine/ops/reports"
)

// series is one row of the chart, on a scale of its own.
type series struct {
	Tone, Label string
	Total, Peak int
	Bars        []dayBar
}

type dayBar struct {
	reports.DayCounts
	bar
	Count int
}

// bar is placed in percent of its row.
type bar struct{ X, Y, Width, Height float32 }

// barAt places one of a row's bars, which reaches some share of the full height.
func barAt(i, bars int, share float32) bar {
	const (
		minHeight = 5    // of one that stands for nothing
		barShare  = 0.75 // of a step's width; the rest is the gap
	)
	step := 100 / (float32(bars) - (1 - barShare)) // the last has no gap after it
	height := minHeight + (100-minHeight)*share
	return bar{X: float32(i) * step, Y: 100 - height, Width: step * barShare, Height: height}
}

func activityChart(days []reports.DayCounts) []series {
	return []series{
		seriesOf(days, "accent", "memory stored", "memories stored", func(d reports.DayCounts) int {
			return d.Memories
		}),
		seriesOf(days, "info", "task finished", "tasks finished", func(d reports.DayCounts) int { return d.Finished }),
		seriesOf(days, "warn", "commit", "commits", func(d reports.DayCounts) int { return d.Commits }),
	}
}

func seriesOf(days []reports.DayCounts, tone, one, many string, count func(reports.DayCounts) int) series {
	const minScale = 3 // so that a single commit does not fill the row
	s := series{Tone: tone, Label: many}
	for _, day := range days {
		s.Total += count(day)
		s.Peak = max(s.Peak, count(day))
	}
	if s.Total == 1 {
		s.Label = one
	}

	scale := float32(max(s.Peak, minScale))
	for i, day := range days {
		s.Bars = append(s.Bars, dayBar{DayCounts: day, Count: count(day), bar: barAt(i, len(days), float32(count(day))/scale)})
	}
	return s
}
