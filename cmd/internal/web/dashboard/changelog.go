package dashboard

import (
	"cmp"
	"slices"
	"time"

	"mesh/engine/changelog"
	"mesh/engine/ops/tasks"
)

func changelogPage() page {
	return page{
		Name:    "changelog",
		Title:   "Changelog",
		Key:     "l",
		view:    viewChangelog,
		actions: map[string]action{"markdown": changelogMarkdown},
	}
}

type changelogView struct {
	tasks.LogPage
	SinceText string
	Periods   []logPeriod
	Days      []logDay
	Pager     pager
	Stats     changelog.Stats
	Charts    []weekChart
}

type logPeriod struct{ Since, Label string }

type logDay struct {
	Date    time.Time
	Entries []changelog.Entry
}

func viewChangelog(r *request) (any, error) {
	const size = 50
	from := r.number("from")
	since := cmp.Or(r.Value("since"), "7d")
	log, err := r.engine.Tasks.LogPage(r.ctx, r.caller, changelog.Part{Since: since, From: from, Size: size})
	if err != nil {
		return nil, err
	}
	pace, err := r.engine.Tasks.Stats(r.ctx, r.caller, changelog.Request{})
	if err != nil {
		return nil, err
	}
	return changelogView{
		Stats:     pace.Stats,
		Charts:    paceCharts(pace.Stats),
		LogPage:   log,
		SinceText: since,
		Periods:   []logPeriod{{"24h", "Day"}, {"7d", "Week"}, {"30d", "Month"}, {"90d", "Quarter"}, {"365d", "Year"}},
		Days:      groupByDay(log.Entries),
		Pager:     r.pageOf(len(log.Entries), size, log.Total(), from+size < log.Total()),
	}, nil
}

func groupByDay(entries []changelog.Entry) []logDay {
	var days []logDay
	for _, entry := range entries {
		at := entry.At.Local()
		if len(days) == 0 || !sameDay(days[len(days)-1].Date, at) {
			days = append(days, logDay{Date: at})
		}
		day := &days[len(days)-1]
		day.Entries = append(day.Entries, entry)
	}
	return days
}

// Custom is the period that was asked for, or "" if one of the buttons stands for it.
func (v changelogView) Custom() string {
	if slices.ContainsFunc(v.Periods, func(p logPeriod) bool { return p.Since == v.SinceText }) {
		return ""
	}
	return v.SinceText
}

// Name is what people call the day.
func (d logDay) Name() string {
	now := time.Now()
	switch {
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
	if err != nil {
		return "", err
	}
	return log.Changelog, nil
}
