package dashboard

import (
	"cmp"
	"slices"
	"time"

	"mesh/engine/changelog"
	"mesh/engine/ops/tasks"
)

func changelogPage() page {
	return page{Name: "changelog", Title: "Changelog", Key: "l", view: viewChangelog, actions: map[string]func(*request) (string, error){"markdown": changelogMarkdown}}
}

type changelogView struct {
	tasks.LogPage
	Asked   string
	Periods []logPeriod
	Days    []logDay
	Pager   pager
}

type logPeriod struct{ Since, Label string }

type logDay struct {
	Date    time.Time
	Entries []changelog.Entry
}

func viewChangelog(r *request) (any, error) {
	const size = 50
	from, since := r.number("from"), cmp.Or(r.Value("since"), "7d")
	part, err := r.engine.Tasks.LogPage(r.ctx, r.caller, changelog.Part{Since: since, From: from, Size: size})
	v := changelogView{LogPage: part, Asked: since, Pager: r.pageOf(len(part.Entries), size, part.Total(), from < part.Total()-size),
		Periods: []logPeriod{{"24h", "Day"}, {"7d", "Week"}, {"30d", "Month"}, {"90d", "Quarter"}, {"365d", "Year"}}}
	for _, entry := range part.Entries {
		if last := len(v.Days) - 1; last < 0 || !sameDay(v.Days[last].Date, entry.At.Local()) {
			v.Days = append(v.Days, logDay{Date: entry.At.Local()})
		}
		day := &v.Days[len(v.Days)-1]
		day.Entries = append(day.Entries, entry)
	}
	return v, err
}

// Custom is what was asked for, unless a button stands for it.
func (v changelogView) Custom() string {
	if slices.ContainsFunc(v.Periods, func(p logPeriod) bool { return p.Since == v.Asked }) {
		return ""
	}
	return v.Asked
}

// Name is what people call the day.
func (d logDay) Name() string {
	switch now := time.Now(); {
	case sameDay(d.Date, now):
		return "Today"
	case sameDay(d.Date, now.AddDate(0, 0, -1)):
		return "Yesterday"
	}
	return d.Date.Weekday().String()
}

func sameDay(a, b time.Time) bool { return a.Year() == b.Year() && a.YearDay() == b.YearDay() }

// changelogMarkdown answers with the whole period, which is too much to put on each page.
func changelogMarkdown(r *request) (string, error) {
	log, err := r.engine.Tasks.Log(r.ctx, r.caller, changelog.Request{Since: r.Value("since")})
	return log.Changelog, err
}
