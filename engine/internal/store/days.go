package store

import (
	"slices"
	"time"
)

// Days is a run of local days, as the midnights around them.
type Days []Time

// LastDays returns the n days that end with today.
func LastDays(n int) Days {
	year, month, today := time.Now().Date()
	days := make(Days, n+1)
	for i := range days {
		days[i] = At(time.Date(year, month, today+1-n+i, 0, 0, 0, 0, time.Local))
	}
	return days
}

// Count counts rows by the day of a column. `from` is a table with a WHERE clause.
func (d Days) Count(r Reader, from, column string, args ...any) ([]int, error) {
	query := "SELECT count(*) FROM " + from + " AND " + column + " >= ? AND " + column + " < ?"
	counts := make([]int, len(d)-1)
	for day := range counts {
		count, err := Value[int](r, query, append(slices.Clip(args), d[day], d[day+1])...)
		if err != nil {
			return nil, err
		}
		counts[day] = count
	}
	return counts, nil
}

// Of finds the day that a time is in.
func (d Days) Of(t Time) (day int, found bool) {
	next, _ := slices.BinarySearch(d, t+1)
	return next - 1, next > 0 && next < len(d)
}
