package dashboard

import (
	"slices"
	"strings"

	"mesh/cmd/internal/words"
	"mesh/engine/lazy"
	"mesh/engine/ops/reports"
	"mesh/engine/ops/review"
)

func overviewPage() page {
	return page{Name: "overview", Title: "Overview", Key: "o", view: viewOverview}
}

type overviewView struct {
	reports.Overview
	Waiting  review.Counts
	Alerts   []alert
	Activity []series
	Health   projectHealth
}

// alert is a tile that counts one kind of thing that waits for the person.
type alert struct {
	Count     int
	One, Many string // what is counted
	Link      string
	Tone      string
	Advice    string // shown if Count is above zero
	AllClear  string // shown otherwise
}

func viewOverview(r *request) (any, error) {
	const days = 30
	overview, err := r.engine.Reports.Overview(r.ctx, r.caller, r.Value("host"), days)
	if err != nil {
		return nil, err
	}
	waiting, err := r.engine.Review.Count(r.ctx, r.caller)
	if err != nil {
		return nil, err
	}
	view := overviewView{Overview: overview, Waiting: waiting, Health: r.health.get(r), Activity: activityChart(overview.Days)}
	view.Alerts = view.alerts(r)
	return view, nil
}

func (v overviewView) alerts(r *request) []alert {
	healthy := "No faults found"
	if v.Health.Components == nil {
		healthy = "Checking…"
	}
	blockedLink := r.Link("tasks") + "#blocked"
	if v.Blocked.Count == 1 && v.Blocked.More == 0 {
		blockedLink = r.Link("tasks", "id", v.Blocked.Items[0].ShortID)
	}
	alerts := []alert{
		{
			Count:    v.Waiting[review.Conflict],
			One:      "conflict",
			Many:     "conflicts",
			Link:     r.Link("review", "kind", review.Conflict),
			Tone:     "warn",
			Advice:   "Say which is true",
			AllClear: "Memories agree",
		},
		{
			Count:    v.Waiting[review.Quarantine],
			One:      "in quarantine",
			Many:     "in quarantine",
			Link:     r.Link("review", "kind", review.Quarantine),
			Tone:     "warn",
			Advice:   "Approve or retire",
			AllClear: "Nothing is held back",
		},
		{
			Count:    v.Waiting[review.Doubt],
			One:      "fact in doubt",
			Many:     "facts in doubt",
			Link:     r.Link("review", "kind", review.Doubt),
			Tone:     "warn",
			Advice:   "The code has moved on",
			AllClear: "All match the code",
		},
		{
			Count:    v.Blocked.Count + v.Blocked.More,
			One:      "blocked task",
			Many:     "blocked tasks",
			Link:     blockedLink,
			Tone:     "bad",
			Advice:   "See what is in the way",
			AllClear: "Work can go on",
		},
		{
			Count:    v.Health.faults(),
			One:      "problem",
			Many:     "problems",
			Link:     "#health",
			Tone:     "bad",
			Advice:   "See what to do",
			AllClear: healthy,
		},
	}
	if n := v.Waiting[review.Share]; n > 0 { // most projects have no team
		link := r.Link("review", "kind", review.Share)
		alerts = slices.Insert(alerts, 3, alert{Count: n, One: "to share", Many: "to share", Link: link, Tone: "warn", Advice: "Say what the team gets"})
	}
	return alerts
}

// IsNew reports whether nothing was ever stored.
func (v overviewView) IsNew() bool {
	hasFinishedTasks := slices.ContainsFunc(v.Days, func(day reports.DayCounts) bool { return day.Finished > 0 })
	return v.Memories.Current+v.Tasks.Open+v.Hidden() == 0 && !hasFinishedTasks && !v.NeedsAttention()
}

// NeedsAttention reports whether anything needs the person.
func (v overviewView) NeedsAttention() bool {
	return slices.ContainsFunc(v.Alerts, func(m alert) bool { return m.Count > 0 })
}

// Hidden counts the private memories and tasks that the figures leave out.
func (v overviewView) Hidden() int { return v.Memories.Private + v.Tasks.Private }

// TokenEstimate says how the week's tokens were counted.
func (overviewView) TokenEstimate() string { return words.TokenEstimate }

// briefLine lets the brief be styled without a character of it being changed.
type briefLine struct {
	Label       string // what leads an entry, such as "- [fact 1a2b3c4d] ". The text after it has its own direction.
	Text, Class string
}

// entryLabel matches what leads a memory, a task or a message.
var entryLabel = lazy.Regexp(`^- (\[.*?\] |(task|goal)-\d+ |\S+ from \S+: )?`)

// BriefLines keep their line ends.
func (v overviewView) BriefLines() (lines []briefLine) {
	for text := range strings.Lines(v.Brief.Markdown) {
		line := briefLine{Text: text, Class: "muted"}
		switch text[0] {
		case '#':
			line.Class = "title"
		case '-':
			line.Class = "entry"
			line.Label = entryLabel().FindString(text)
			line.Text = text[len(line.Label):]
		case '\n':
			line.Class = "gap"
		}
		lines = append(lines, line)
	}
	return lines
}
