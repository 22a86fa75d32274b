package memory

import (
	"math"
	"testing"

	"mesh/engine/standing"
)

func TestATTLLowersConfidenceLinearly(t *testing.T) {
	for _, c := range []struct {
		days       int
		pinned     bool
		confidence Share
		reason     string
	}{{0, false, 1, ""}, {5, false, 0.5, ""}, {8, false, 0.2, "nearly expired"}, {30, false, 0, "expired"}, {30, true, 1, ""}} {
		f := byKeyword(t)
		id := f.learn(agent, Draft{Content: "The freeze is on", TTLDays: 10, Pinned: c.pinned}).MemoryID
		f.age(id, c.days)
		hit, fresh := f.recall(Query{Query: "freeze"}).Results[0], c.reason == ""
		if math.Abs(float64(hit.EffectiveConfidence-c.confidence)) > 0.01 || hit.StaleReason != c.reason || hit.IsStale == fresh {
			t.Errorf("%+v: got %+v", c, hit)
		}
		if unstale := f.recall(Query{Query: "freeze", IncludeStale: new(false)}).Results; len(unstale) > 0 != fresh || len(f.briefed()) > 0 != fresh {
			t.Errorf("%+v: recall gives %+v, and the brief %q", c, unstale, f.briefed())
		}
		f.update(agent, Edit{MemoryID: id})
		want(t, f.briefed(), "The freeze is on")
	}
}

func TestRetentionOrdersTheBrief(t *testing.T) {
	f := byKeyword(t)
	for _, m := range []struct {
		Draft
		days int
	}{
		{Draft{Content: "cold"}, 400}, {Draft{Content: "decided", Type: Decision}, 400}, {Draft{Content: "pinned", Pinned: true}, 400},
		{Draft{Content: "repeated", Type: Error}, 0}, {Draft{Content: "repeated", Type: Error}, 3}, {Draft{Content: "recent"}, 0},
		{Draft{Content: "foreign", Origin: standing.Origin{Branch: "spike"}}, 0},
	} {
		f.age(f.learn(agent, m.Draft).MemoryID, m.days)
	}
	want(t, f.briefed(), "pinned", "repeated", "decided", "recent", "foreign", "cold")
	want(t, f.ask("cold"), "cold")
}

func TestAnExpiredMemoryContradictsNothing(t *testing.T) {
	f := byKeyword(t)
	f.age(f.add(port(5432)).MemoryID, 10)
	f.age(f.learn(agent, Draft{Content: port(5433), TTLDays: 1}).MemoryID, 2)
	want(t, f.briefed(), port(5432))
	want(t, f.ask("postgres port"), port(5432), port(5433))
}

func TestInferType(t *testing.T) {
	for text, wanted := range map[string]Type{
		"We decided to drop IE11": Decision, "I prefer tabs": Preference, "Never push to main": Instruction,
		"The build fails with ENOSPC; the fix is to prune images": Error, "To deploy, run make ship": Process, "The cache is never cleared": Fact,
	} {
		if got := InferType(text); got != wanted {
			t.Errorf("%q is %s, want %s", text, got, wanted)
		}
	}
}
