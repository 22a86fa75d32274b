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

// dayBar is placed in percent of its row.
type dayBar struct {
	reports.DayCounts
	Count               int
	X, Y, Width, Height float32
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
	const (
		minScale  = 3    // so that a single commit does not fill the row
		minHeight = 5    // of a day with nothing
		barShare  = 0.75 // of a day's width; the rest is the gap
	)
	s := series{Tone: tone, Label: many}
	for _, day := range days {
		s.Total += count(day)
		s.Peak = max(s.Peak, count(day))
	}
	if s.Total == 1 {
		s.Label = one
	}

	dayWidth := 100 / (float32(len(days)) - (1 - barShare)) // the last day has no gap after it
	scale := float32(max(s.Peak, minScale))
	for i, day := range days {
		height := minHeight + (100-minHeight)*float32(count(day))/scale
		s.Bars = append(s.Bars, dayBar{
			DayCounts: day,
			Count:     count(day),
			X:         float32(i) * dayWidth,
			Y:         100 - height,
			Width:     dayWidth * barShare,
			Height:    height,
		})
	}
	return s
}
