package dashboard

import (
	"slices"
	"strings"

	"mesh/engine/ops/reports"
)

func overviewPage() page {
	return page{Name: "overview", Title: "Overview", Key: "o", view: viewOverview}
}

type overviewView struct {
	reports.Overview
	Matters  []matter
	Activity []series
	Health   projectHealth
}

// matter is one kind of thing that waits for the person.
type matter struct {
	Count                  int
	One, Many              string
	Link, Tone, Need, Calm string
}

func viewOverview(r *request) (any, error) {
	const days = 30
	glance, err := r.engine.Reports.Overview(r.ctx, r.caller, r.Value("host"), days)
	if err != nil {
		return nil, err
	}
	v := overviewView{Overview: glance, Health: r.health.get(r), Activity: []series{
		seriesOf(glance.Days, "accent", "memory stored", "memories stored", func(d reports.DayCounts) int { return d.Memories }),
		seriesOf(glance.Days, "info", "task finished", "tasks finished", func(d reports.DayCounts) int { return d.Finished }),
		seriesOf(glance.Days, "warn", "commit", "commits", func(d reports.DayCounts) int { return d.Commits }),
	}}
	sound := "No faults found"
	if v.Health.Components == nil {
		sound = "Checking…"
	}
	blocked := r.Link("tasks") + "#blocked"
	if v.Blocked.Count == 1 && v.Blocked.More == 0 {
		blocked = r.Link("tasks", "id", v.Blocked.Items[0].ShortID)
	}
	v.Matters = []matter{
		{v.Conflicts, "conflict", "conflicts", r.Link("review"), "warn", "Say which is true", "Memories agree"},
		{v.Memories.Quarantined + v.Tasks.Quarantined, "in quarantine", "in quarantine", r.Link("review"), "warn", "Approve or reject", "Nothing is held back"},
		{v.Stale, "stale memory", "stale memories", r.Link("memories", "stale", 1), "warn", "The code has moved on", "All match the code"},
		{v.Blocked.Count + v.Blocked.More, "blocked task", "blocked tasks", blocked, "bad", "See what is in the way", "Work can go on"},
		{v.Health.faults(), "problem", "problems", "#health", "bad", "See what to do", sound},
	}
	return v, nil
}

// IsNew reports whether nothing was ever stored.
func (v overviewView) IsNew() bool {
	return v.Memories.Current+v.Memories.Private+v.Tasks.Open+v.Tasks.Private+v.Activity[1].Total == 0 && !v.Waits()
}

// Waits reports whether anything needs the person.
func (v overviewView) Waits() bool {
	return slices.ContainsFunc(v.Matters, func(m matter) bool { return m.Count > 0 })
}

// Hidden counts the private memories and tasks that the figures leave out.
func (v overviewView) Hidden() int { return v.Memories.Private + v.Tasks.Private }

// briefLine lets the brief be styled without a character of it being changed.
type briefLine struct{ Text, Class string }

// BriefLines keep their line ends.
func (v overviewView) BriefLines() (lines []briefLine) {
	for text := range strings.Lines(v.Brief.Markdown) {
		line := briefLine{text, "muted"}
		switch text[0] {
		case '#':
			line.Class = "title"
		case '-':
			line.Class = "entry"
		case '\n':
			line.Class = "gap"
		}
		lines = append(lines, line)
	}
	return lines
}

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

func seriesOf(days []reports.DayCounts, tone, one, many string, count func(reports.DayCounts) int) series {
	const (
		lowestScale = 3 // so that a single commit is not a tower
		baseline    = 5
	)
	s := series{Tone: tone, Label: many}
	for _, day := range days {
		s.Total, s.Peak = s.Total+count(day), max(s.Peak, count(day))
	}
	if s.Total == 1 {
		s.Label = one
	}
	step := 100 / (float32(len(days)) - .25)
	for i, day := range days {
		height := baseline + (100-baseline)*float32(count(day))/float32(max(s.Peak, lowestScale))
		s.Bars = append(s.Bars, dayBar{day, count(day), float32(i) * step, 100 - height, step * .75, height})
	}
	return s
}
