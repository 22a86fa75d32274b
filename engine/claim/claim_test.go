package claim

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func conflicts(older, newer string) bool { return Conflicts(Parse(older), Parse(newer)) }

type pair struct{ label, older, newer string }

func labelledPairs(t testing.TB) (pairs []pair) {
	data, err := os.ReadFile("testdata/pairs.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if fields := strings.Split(strings.TrimSpace(line), " | "); len(fields) == 4 && line[0] != '#' {
			pairs = append(pairs, pair{fields[0], fields[2], fields[3]})
		}
	}
	return pairs
}

func TestOnlyConflictsAreCalledSo(t *testing.T) {
	var labelled, found int
	for _, p := range labelledPairs(t) {
		said := conflicts(p.older, p.newer)
		if p.label != "conflict" {
			if said || conflicts(p.newer, p.older) {
				t.Errorf("%q and %q were taken to conflict", p.older, p.newer)
			}
			continue
		}
		labelled++
		if said {
			found++
		}
		if Repeats(p.newer, p.older) {
			t.Errorf("%q was taken to repeat %q", p.newer, p.older)
		}
	}
	if found*5 < labelled {
		t.Errorf("found %d of %d conflicts, want a fifth", found, labelled)
	}
}

func TestPlainConflicts(t *testing.T) {
	for _, p := range [][2]string{
		{"We use pnpm", "We no longer use pnpm"},
		{"The route requires a token", "The route doesn't require a token any more"},
		{"Tracing is enabled", "Tracing is disabled because it is slow"},
		{"timeout is 30", "timeout is 60"},
		{"Set WORKERS=4 in production", "Set WORKERS=16 in production"},
		{"The server runs on port 5432", "The server now runs on port 5433"},
		{"Links expire after 15 minutes. Support asked for that.", "Links expire after 1h"},
		{"A merge needs two reviews", "A merge needs 1 review"},
		{"The backup runs at 02:00", "The backup runs at 4:30"},
		{"The build requires Go 1.2", "The build requires Go 1.20"},
		{"protobuf is pinned to 3.20.1", "protobuf is pinned to 4.25.3"},
		{"The bucket is assets-eu1", "The bucket is assets-us2"},
		{"The default theme is light", "The default theme is dark"},
		{"Apply discounts before tax at checkout", "Apply tax before discounts at checkout"},
		{"We use Jest", "We moved to Vitest"},
		{"Unit tests run with Jest", "We switched from Jest to Vitest for unit tests"},
		{"The quota is 10 GB", "We raised the quota from 10 GB to 50 GB"},
		{"Seeds are in db/seeds", "We moved the seeds to test/data"},
	} {
		if !conflicts(p[0], p[1]) {
			t.Errorf("%q and %q were not found to conflict", p[0], p[1])
		}
	}
}

func TestWhatMayBothHoldIsNoConflict(t *testing.T) {
	for _, p := range [][2]string{
		{"", ""},
		{"CI tests against Python 3.11", "CI tests against Python 3.12"},
		{"The app needs Xcode 15", "The app needs iOS 16"},
		{"The build requires Node 22", "The build requires Node 22.1"},
		{"The proxy blocks port 25", "The proxy blocks port 23"},
		{"Logs are kept for 12 months", "Logs are kept for one year"},
		{"The feed is slow", "The feed is flaky"},
		{"The build took 5 minutes", "The build took 9 minutes"},
		{"Some tests need Docker", "Some tests do not need Docker"},
		{"Warn if the cache is full", "Warn if the cache is not full"},
		{"Is the cache shared?", "The cache is not shared"},
		{"Jest is slow", "We moved to Vitest"},
		{"We use Vitest", "We moved from Jest to Vitest"},
		{"The port is 1." + strings.Repeat(" It says much more.", 700), "The port is 2."},
	} {
		if conflicts(p[0], p[1]) || conflicts(p[1], p[0]) {
			t.Errorf("%q and %q were taken to conflict", p[0], p[1])
		}
	}
}

func TestSeriesAreDistinct(t *testing.T) {
	for _, format := range []string{
		"Service %d listens on port 80%[1]d", "Fact number %d about the cache", "worker 3 wrote item %d", "Fixed issue #%d",
		"memory %d", "Note %d: check the headers", "ADR-%d is accepted", "Merged PR %d", "fact %d from writer 2", "Module m%d uses port 90%[1]d",
	} {
		for i := range 30 {
			older, newer := fmt.Sprintf(format, i), fmt.Sprintf(format, i+1)
			if conflicts(older, newer) {
				t.Errorf("%q and %q were taken to conflict", older, newer)
			}
		}
	}
}

func TestAnnouncesChange(t *testing.T) {
	for text, want := range map[string]bool{
		"We replaced the queue":           true,
		"Builds no longer need a network": true,
		"The importer was retired":        true,
		"It used to be nightly":           true,
		"The key is used to sign builds":  false,
		"Old logs are removed daily":      false,
		"The queue is durable":            false,
	} {
		if got := Parse(text).AnnouncesChange(); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func TestRepeats(t *testing.T) {
	if !Repeats("Don't edit generated files", "Do not edit the generated files under gen/") {
		t.Error("a shorter form was taken for news")
	}
	for _, p := range [][2]string{
		{"The proxy notifies billing", "Billing notifies the proxy"},
		{"The core team owns the parser", "The core team is owned by the parser"},
		{"Staging uses 5433 and production 5432", "Staging uses 5432 and production 5433"},
		{"The job runs every 5 minutes", "The job runs for 5 minutes"},
		{"Alert above 80%", "Alert below 80%"},
		{"Copy logs to S3", "Copy logs from S3"},
		{"Use Go 1.2", "Use Go 1.20"},
		{"The offset is 5", "The offset is -5"},
		{"Pass -v to the script", "Pass -V to the script"},
		{"Plan A is the fallback", "The plan is the fallback"},
		{"Check that a == b", "Check that a != b"},
		{"The cache is shared", "Is the cache shared?"},
		{"The cache is shared", "The cache was shared"},
		{"The cache is shared", "The cache should be shared"},
		{"The cache is shared", "The cache will be shared"},
		{"Tests run on CI", "Tests run only on CI"},
		{"Not all tests need Docker", "No tests need Docker"},
		{"The tests are in the container", "The tests are for the container"},
		{"Use tabs, not spaces", "Use spaces, not tabs"},
	} {
		if Repeats(p[1], p[0]) {
			t.Errorf("%q was taken to repeat %q", p[1], p[0])
		}
	}
}

func FuzzNoTextConflictsWithItself(f *testing.F) {
	for _, p := range labelledPairs(f) {
		f.Add(p.older, p.newer)
	}
	f.Add("` \" ' , . : ( - = # 1 v2 3:4 1,5 ./ \xff", "to moved from before set to no longer")
	f.Fuzz(func(t *testing.T, a, b string) {
		conflicts(a, b)
		if conflicts(a, a) || conflicts(a+" "+b, a+" "+b) {
			t.Errorf("%q, or that and %q, conflicts with itself", a, b)
		}
	})
}

func BenchmarkConflicts(b *testing.B) {
	pairs := labelledPairs(b)
	for i := 0; b.Loop(); i++ {
		p := pairs[i%len(pairs)]
		conflicts(p.older, p.newer)
	}
}
