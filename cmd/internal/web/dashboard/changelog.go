package dashboard

import (
	"errors"
	"slices"
	"time"

	"mesh/engine/changelog"
	"mesh/engine/field"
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
	Asked   logPeriod
	Problem *field.Error // with the period that was asked for
	Periods []logPeriod
	Days    []logDay
	Pager   pager
	Stats   changelog.Stats
	Charts  []weekChart
}

// logPeriod is a period as the address has it.
type logPeriod struct{ Since, Until, Label string }

func usualPeriods(now time.Time) []logPeriod {
	firstOfMonth := now.AddDate(0, 0, 1-now.Day())
	return []logPeriod{
		{Since: "24h", Label: "Day"},
		{Since: "7d", Label: "Week"},
		{Since: "30d", Label: "30 days"},
		{Since: firstOfMonth.AddDate(0, -1, 0).Format(time.DateOnly), Until: firstOfMonth.AddDate(0, 0, -1).Format(time.DateOnly), Label: "Last month"},
		{Since: "90d", Label: "Quarter"},
		{Since: "365d", Label: "Year"},
	}
}

// Is reports whether two periods have the same bounds.
func (p logPeriod) Is(other logPeriod) bool { return p.Since == other.Since && p.Until == other.Until }

type logDay struct {
	Date    time.Time
	Entries []changelog.Entry
}

func viewChangelog(r *request) (any, error) {
	const size = 50
	from := r.number("from")
	asked := logPeriod{Since: r.Value("since"), Until: r.Value("until")}
	if asked == (logPeriod{}) {
		asked.Since = "7d"
	}
	log, err := r.engine.Tasks.LogPage(r.ctx, r.caller, changelog.Part{Since: asked.Since, Until: asked.Until, From: from, Size: size})
	problem, isOfField := errors.AsType[*field.Error](err)
	if err != nil && !isOfField {
		return nil, err
	}
	pace, err := r.engine.Tasks.Stats(r.ctx, r.caller, changelog.Request{})
	if err != nil {
		return nil, err
	}
	return changelogView{
		Stats:   pace.Stats,
		Charts:  paceCharts(pace.Stats),
		LogPage: log,
		Asked:   asked,
		Problem: problem,
		Periods: usualPeriods(time.Now()),
		Days:    groupByDay(log.Entries),
		Pager:   r.pageOf(len(log.Entries), size, log.Total(), from+size < log.Total()),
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

// Custom is the period that was asked for, unless one of the buttons says all that there is to say of it.
func (v changelogView) Custom() logPeriod {
	if v.Asked.Until == "" && slices.ContainsFunc(v.Periods, v.Asked.Is) {
		return logPeriod{}
	}
	return v.Asked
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
	log, err := r.engine.Tasks.Log(r.ctx, r.caller, changelog.Request{Since: r.Value("since"), Until: r.Value("until"), All: true})
	if err != nil {
		return "", err
	}
	return log.Changelog, nil
}
