package dashboard

import (
	"mesh/cmd/internal/words"
	"mesh/engine/changelog"
)

// weekChart is one figure by week, on a scale of its own.
type weekChart struct {
	Tone, Total, Label, Peak string
	Bars                     []weekBar
}

type weekBar struct {
	bar
	Monday, Value string
	IsEmpty       bool
}

func paceCharts(stats changelog.Stats) []weekChart {
	finished := weekChart{Tone: "info", Label: "finished"}
	finished.plot(stats, func(p changelog.Pace) float64 { return float64(p.Finished) }, func(n float64) string { return words.Count(int(n), "task") })
	lead := weekChart{Tone: "accent", Label: "median lead time"}
	lead.plot(stats, func(p changelog.Pace) float64 { return p.MedianHours }, words.Hours)
	return []weekChart{finished, lead}
}

func (c *weekChart) plot(stats changelog.Stats, value func(changelog.Pace) float64, write func(float64) string) {
	var peak float64
	for _, week := range stats.Weeks {
		peak = max(peak, value(week.Pace))
	}
	c.Total = write(value(stats.Pace))
	c.Peak = write(peak)
	for i, week := range stats.Weeks {
		b := weekBar{Monday: week.Monday, Value: write(value(week.Pace)), IsEmpty: week.Finished == 0}
		b.bar = barAt(i, len(stats.Weeks), float32(value(week.Pace)/max(peak, 1)))
		if b.IsEmpty {
			b.Value = "none finished"
		}
		c.Bars = append(c.Bars, b)
	}
}
