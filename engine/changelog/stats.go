package changelog

import (
	"context"
	"math"
	"slices"
	"time"

	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/task"
)

// Stats is how many tasks were finished, and how long they took.
type Stats struct {
	Pace
	Weeks []Week `json:"weeks"` // oldest first
}

// Pace is of some finished tasks. Lead time runs from a task's creation to its end.
type Pace struct {
	Finished     int     `json:"finished"`
	MedianHours  float64 `json:"median_lead_hours"`
	LongestHours float64 `json:"longest_lead_hours"`
}

// Week runs from a Monday, in local time.
type Week struct {
	Monday string `json:"monday"`
	Pace
}

// usualWeeks is how many weeks the figures cover if they are given no start.
const usualWeeks = 12

// BuildStats counts the tasks that the changelog of the same period lists. Goals are left out, since they only group tasks.
func BuildStats(ctx context.Context, c caller.Caller, request Request, tasks *task.Ledger, repo *git.Repo) (Stats, error) {
	p, err := periodOf(ctx, request, repo, tasks)
	if err != nil {
		return Stats{}, err
	}
	last := time.Now()
	if !p.end.IsZero() && p.end.Before(last) {
		last = p.end.Add(-time.Millisecond)
	}
	if request.Since == "" {
		p.start = mondayOf(last).AddDate(0, 0, -7*(usualWeeks-1))
		p.earliest = p.start
	}
	items, err := tasks.Finished(c, store.At(p.earliest))
	if err != nil {
		return Stats{}, err
	}
	items, err = p.narrowItems(ctx, repo, items)
	if err != nil {
		return Stats{}, err
	}
	items = slices.DeleteFunc(items, func(item task.Item) bool { return item.Kind == task.Goal })
	return statsOf(items, p.start, last), nil
}

// statsOf has every week from first to last, and any others in which an item was finished, but no more than a year of idle ones in front.
func statsOf(items []task.Item, first, last time.Time) Stats {
	if yearAgo := last.AddDate(-1, 0, 0); first.Before(yearAgo) {
		first = yearAgo
	}
	var all []time.Duration
	byWeek := map[string][]time.Duration{}
	for _, item := range items {
		finished := item.CompletedAt.Local()
		lead := max(0, finished.Sub(item.CreatedAt.Local())) // teammates' clocks may differ
		monday := mondayOf(finished).Format(time.DateOnly)
		byWeek[monday] = append(byWeek[monday], lead)
		all = append(all, lead)
		if finished.Before(first) {
			first = finished
		}
	}

	stats := Stats{Pace: paceOf(all), Weeks: []Week{}}
	for day := mondayOf(first); !day.After(last); day = day.AddDate(0, 0, 7) {
		monday := day.Format(time.DateOnly)
		stats.Weeks = append(stats.Weeks, Week{Monday: monday, Pace: paceOf(byWeek[monday])})
	}
	return stats
}

func paceOf(leads []time.Duration) Pace {
	n := len(leads)
	if n == 0 {
		return Pace{}
	}
	slices.Sort(leads)
	hours := func(d time.Duration) float64 { return math.Round(100*d.Hours()) / 100 }
	return Pace{Finished: n, MedianHours: hours(leads[(n-1)/2]/2 + leads[n/2]/2), LongestHours: hours(leads[n-1])}
}

func mondayOf(t time.Time) time.Time {
	t = t.Local()
	daysSince := (int(t.Weekday()) + 6) % 7
	return time.Date(t.Year(), t.Month(), t.Day()-daysSince, 0, 0, 0, 0, time.Local)
}
