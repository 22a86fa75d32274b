package tally

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

func weekOf(t *testing.T, l Log, now time.Time) Week {
	t.Helper()
	week, err := l.Week(now)
	if err != nil {
		t.Fatal(err)
	}
	return week
}

func TestAWeekIsSevenDaysAndOlderFilesGo(t *testing.T) {
	log := New(filepath.Join(t.TempDir(), "tally"))
	today := time.Date(2026, 3, 3, 0, 30, 0, 0, time.Local)
	for ago := 30; ago >= 0; ago-- {
		if err := log.add(today.AddDate(0, 0, -ago), []Entry{{Brief, 1, 100}, {Recorded, 2, 0}}); err != nil {
			t.Fatal(err)
		}
	}
	week := weekOf(t, log, today)
	if week.Since != "2026-02-25" || week.Told[0] != (Entry{Brief, 7, 700}) || week.Tokens != 700 || week.Recorded != 14 {
		t.Errorf("got %+v", week)
	}
	if files, _ := os.ReadDir(log.dir); len(files) != keptDays+1 {
		t.Errorf("%d files are left", len(files))
	}
}

func TestManyWritersLoseNoCount(t *testing.T) {
	const writers, each = 8, 1500 // more in all than the audit log keeps
	dir := filepath.Join(t.TempDir(), "tally")
	var all sync.WaitGroup
	for range writers {
		all.Go(func() {
			for range each {
				New(dir).Add(Entry{Doubt, 2, 30}, Entry{ToolReply, 1, 5})
			}
		})
	}
	all.Wait()
	if week := weekOf(t, New(dir), time.Now()); week.Tokens != writers*each*35 {
		t.Errorf("got %+v", week)
	}
}

func TestADamagedLineCostsOnlyItself(t *testing.T) {
	log := New(t.TempDir())
	now := time.Now()
	if err := os.WriteFile(log.path(now), []byte("\nbrief 1 10.\x00\x00\nof_a_later_mesh 1 9.\n\xff.\nbrief 1 4"), 0o600); err != nil {
		t.Fatal(err)
	}
	log.Add(Entry{Brief, 1, 20})
	if week := weekOf(t, log, now); week.Told[0] != (Entry{Brief, 2, 30}) || week.Tokens != 30 {
		t.Errorf("got %+v", week)
	}
}

func TestADeletedNamespaceStaysDeleted(t *testing.T) {
	namespace := filepath.Join(t.TempDir(), "gone")
	New(filepath.Join(namespace, "tally")).AddOne(Recorded)
	if _, err := os.Stat(namespace); err == nil {
		t.Error("counting made its folder")
	}
}
