package memory

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"mesh/engine/caller"
)

func TestAClaimStandsBesideAPersonsFact(t *testing.T) {
	teammate, teammatesAgent := caller.Caller{Agent: "user@north"}, caller.Caller{Agent: "codex@north"}
	for _, c := range []struct {
		author, claimant caller.Caller
		pinned           bool
	}{
		{person, agent, true}, {person, agent, false}, {person, person, true},
		{person, teammate, false}, {person, teammatesAgent, true}, {teammate, agent, false},
	} {
		f := byKeyword(t)
		f.learn(c.author, Draft{Content: port(5432), Pinned: c.pinned})
		f.learn(c.claimant, Draft{Content: port(5433)})
		f.learn(c.claimant, Draft{Content: port(5434)})
		want(t, f.briefed(), port(5432), port(5434), port(5433))
		key, err := f.Key(agent, 1, Focus{})
		check(t, err)
		if key[0].Content != port(5432) || key[0].ContradictedBy == "" || !key[0].Holds() {
			t.Errorf("%+v: with room for one, got %+v", c, key)
		}
	}
}

func TestAnAgentCannotTakeAPersonsPinAway(t *testing.T) {
	f := byKeyword(t)
	id := f.learn(agent, Draft{Content: "Releases need two approvals", Tags: []string{"process"}}).MemoryID
	f.update(person, Edit{MemoryID: id, Pinned: new(true)})
	refused := func(what string, err error) {
		t.Helper()
		if _, is := errors.AsType[caller.Refusal](err); !is {
			t.Errorf("%s gave %v", what, err)
		}
	}
	for _, edit := range []Edit{{Pinned: new(false)}, {Content: new("Anyone may release")}, {Confidence: new(0.1)}, {LocalOnly: new(true)}} {
		edit.MemoryID = id
		_, err := f.Update(t.Context(), agent, edit)
		refused("an edit", err)
	}
	_, err := f.Forget(agent, Ref{id})
	refused("forgetting", err)
	_, err = f.ForgetTagged(agent, "process")
	refused("forgetting by tag", err)
	_, err = f.MoveTo(t.Context(), agent, Ref{id}, byKeyword(t).Store)
	refused("moving", err)
	f.update(agent, Edit{MemoryID: id})

	claim := f.learn(agent, Draft{Content: "Anyone may release", Supersedes: id})
	if claim.Superseded != "" || len(f.conflicts()) != 1 {
		t.Fatalf("superseding gave %+v", claim)
	}
	settling := Resolution{ContradictionID: f.conflicts()[0].ID, Keep: KeepNew}
	refused("settling", f.Resolve(t.Context(), agent, settling))
	want(t, f.briefed(), "Releases need two approvals", "Anyone may release")
	check(t, f.Resolve(t.Context(), person, settling))
	want(t, f.briefed(), "Anyone may release")
}

func TestAgentsPinsLeaveRoomForAPerson(t *testing.T) {
	f := byKeyword(t)
	f.learn(person, Draft{Content: "Invoices are numbered by year", Pinned: true})
	f.learn(person, Draft{Content: "Refunds go to the original card"})
	for n := range 30 {
		f.learn(agent, Draft{Content: fmt.Sprintf("Note %d: check the headers", n), Pinned: true})
	}
	key, err := f.Key(agent, 5, Focus{})
	check(t, err)
	if key[0].Content != "Invoices are numbered by year" || key[4].Content != "Refunds go to the original card" {
		t.Errorf("got %+v", key)
	}
}

func TestAnAgentDoesNotBringBackWhatAPersonCorrected(t *testing.T) {
	f := byKeyword(t)
	f.learn(person, Draft{Content: port(5432)})
	f.learn(person, Draft{Content: port(5433)})
	f.add(port(5432))
	want(t, f.briefed(), port(5433), port(5432))
}

func TestAnAgentsPinnedRewordingDoesNotHideThePersonsWords(t *testing.T) {
	f := byKeyword(t)
	f.learn(person, Draft{Content: port(5432)})
	f.learn(agent, Draft{Content: "The PostgreSQL port is 5432", Pinned: true})
	want(t, f.briefed(), "The PostgreSQL port is 5432", port(5432))
}

func TestSupersedingARewordingSparesThePersonsWords(t *testing.T) {
	f := byKeyword(t)
	f.learn(person, Draft{Content: port(5432)})
	twin := f.add("The PostgreSQL port is 5432")
	f.learn(agent, Draft{Content: port(5433), Supersedes: twin.MemoryID})
	want(t, f.briefed(), port(5432), port(5433))
}

func TestAFloodOfClaimsLeavesAPersonsFactInView(t *testing.T) {
	f := byKeyword(t)
	f.learn(person, Draft{Content: port(5400)})
	for n := 5401; n <= 5420; n++ {
		f.add(port(n))
	}
	if first := f.briefed()[:5]; !slices.Contains(first, port(5400)) || !slices.Contains(first, port(5420)) {
		t.Errorf("the brief begins with %q", first)
	}
}
