package store

import (
	"slices"
	"time"
)

// Days is a run of local days, as the midnights around them.
type Days []Time

// LastDays ends with today.
func LastDays(n int) Days {
	year, month, today := time.Now().Date()
	days := make(Days, n+1)
	for i := range days {
		days[i] = At(time.Date(year, month, today+1-n+i, 0, 0, 0, 0, time.Local))
	}
	return days
}

// Count counts rows by the day of a column. `from` is a table with a WHERE clause.
func (d Days) Count(r Reader, from, column string, args ...any) (counts []int, err error) {
	counts = make([]int, len(d)-1)
	for i := 0; i < len(counts) && err == nil; i++ {
		counts[i], err = Value[int](r, "SELECT count(*) FROM "+from+" AND "+column+" >= ? AND "+column+" < ?", append(slices.Clip(args), d[i], d[i+1])...)
	}
	return counts, err
}

// Of finds the day that a time is in.
func (d Days) Of(t Time) (day int, found bool) {
	next, _ := slices.BinarySearch(d, t+1)
	return next - 1, next > 0 && next < len(d)
}
