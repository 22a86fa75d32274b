package standing

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mesh/engine/git"
)

func addLines(s *sampler, path string, n int) {
	for i := range n {
		s.add(git.ChangedLine{Path: path, Text: fmt.Appendf(nil, "line %d", i)})
	}
}

func TestAGeneratedFileDoesNotCrowdOutTheRest(t *testing.T) {
	written := newSampler()
	addLines(written, "cache.go", 10)
	all := newSampler()
	addLines(all, "cache.go", 10)
	addLines(all, "go.sum", 5000)

	sample := all.sample(sampleSize)
	if got := len(common(sample, written.sample(sampleSize))); got != 10 || len(sample) != sampleSize {
		t.Errorf("the sample has %d lines, %d of them from cache.go", len(sample), got)
	}
}

// What was found of the old sample is kept when a branch grows, so the new sample must need nothing else of the old lines.
func TestNoOldLineEntersAGrowingSample(t *testing.T) {
	s := newSampler()
	addLines(s, "cache.go", 200)
	old, oldSample := s.all(), s.sample(sampleSize)
	addLines(s, "cache.go", 300)
	addLines(s, "pay.go", 5)
	for _, m := range s.sample(sampleSize) {
		if old[m] && !slices.Contains(oldSample, m) {
			t.Errorf("%x is new in the sample", m)
		}
	}
}

func TestSharedWorkSurvivesTheTrip(t *testing.T) {
	first := work{Commit: strings.Repeat("a", 64), Base: strings.Repeat("b", 64), At: 1_800_000_000, Marks: slices.Repeat([]mark{1<<32 - 1}, sampleSize)}
	latest := first
	latest.Last = []mark{0, 7}
	gotFirst, gotLatest := parseShared(formatShared([]work{first, latest}))
	if !reflect.DeepEqual(gotFirst, first) || !reflect.DeepEqual(gotLatest, latest) {
		t.Errorf("got %v and %v", gotFirst, gotLatest)
	}
}

func TestATeammatesWorkNamesOnlyCommits(t *testing.T) {
	sha := strings.Repeat("a", 40)
	for _, text := range []string{"", "HEAD::1::", sha + ":--all:1::", sha + "::-1::", sha + "::1:" + strings.Repeat("1,", 5000) + ":"} {
		if IsWork(text) {
			t.Errorf("%.60q is accepted", text)
		}
	}
}

func TestWhichFactsBearOnAChange(t *testing.T) {
	var changed changeText
	changed.add("Retry failed uploads")
	changed.addLine(git.ChangedLine{Path: "store/cache.py", Text: []byte("import pymemcache")})
	changed.addLine(git.ChangedLine{Path: "store/cache.py", Text: []byte("MAX_KEYS = 500  # the machine has little room")})

	for content, wanted := range map[string]bool{
		"Sessions are kept in Memcached":       true,
		"MAX_KEYS is 500":                      true,
		"See cache.py before you touch this":   true,
		"A failed upload is tried three times": true,
		"Docker needs sudo on this machine":    false,
		"The staging database is on port 5433": false,
	} {
		if got := (statement{content: content}).bearsOn(changed); got != wanted {
			t.Errorf("%q: got %v", content, got)
		}
	}
	if !(statement{content: "Ask first", files: []string{"store"}}).bearsOn(changed) {
		t.Error("a fact about the folder does not bear on its file")
	}
}
