package changelog

import (
	"reflect"
	"testing"
	"time"

	"mesh/engine/internal/store"
	"mesh/engine/task"
)

func TestStatsGoByLocalWeeksFromMonday(t *testing.T) {
	at := func(day, hour int) time.Time { return time.Date(2027, time.January, day, hour, 0, 0, 0, time.Local) }
	took := func(created, finished time.Time) task.Item {
		return task.Item{CreatedAt: store.At(created), CompletedAt: store.At(finished)}
	}
	items := []task.Item{
		took(at(4, 0), at(4, 1)),
		took(at(10, 20), at(10, 23)), // a Sunday
		took(at(17, 0), at(18, 0)),
		took(at(19, 5), at(19, 4)), // by a clock that is behind
		took(at(19, 0), at(19, 6)),
	}
	want := Stats{Pace: Pace{5, 3, 24}, Weeks: []Week{{"2027-01-04", Pace{2, 2, 3}}, {"2027-01-11", Pace{}}, {"2027-01-18", Pace{3, 6, 24}}}}
	if got := statsOf(items, at(4, 0), at(20, 0)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := statsOf(nil, time.Unix(0, 0), at(20, 0)); len(got.Weeks) != 53 {
		t.Errorf("all of time has %d idle weeks", len(got.Weeks))
	}
}
