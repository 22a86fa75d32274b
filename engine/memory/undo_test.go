package memory

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"mesh/engine/field"
)

func (f fixture) apply(action Action, ids ...string) Applied {
	f.t.Helper()
	batch := Batch{Action: action, Tags: []string{"Ops"}}
	for _, id := range ids {
		batch.Chosen = append(batch.Chosen, Chosen{ID: id})
	}
	applied, err := f.Apply(f.t.Context(), person, batch)
	check(f.t, err)
	return applied
}

func (f fixture) read(id string) Memory {
	f.t.Helper()
	m, _, err := stored(f.db, id)
	check(f.t, err)
	return m
}

func TestEachActionIsUndoneExactly(t *testing.T) {
	for _, action := range []Action{Confirm, Pin, AddTags, Retire} {
		f := byKeyword(t)
		id := f.learn(agent, Draft{Content: "The cache is the cause", Confidence: new(0.1), Tags: []string{"db"}}).MemoryID
		f.age(id, 3)
		before := f.read(id)
		applied := f.apply(action, id)
		if reflect.DeepEqual(f.read(id), before) {
			t.Errorf("%s changed nothing", action)
		}
		check(t, f.Undo(t.Context(), person, applied.Reversal))
		if after := f.read(id); !reflect.DeepEqual(after, before) {
			t.Errorf("after undoing %s it is\n%+v, not\n%+v", action, after, before)
		}
	}
}

func TestAnUndoneEditIsFoundByItsOldWordsAndConflictsAgain(t *testing.T) {
	eitherWay(t, func(t *testing.T, f fixture) {
		f.add("The staging database listens on port 5433")
		id := f.add("The staging database listens on port 6432").MemoryID
		edited := f.update(person, Edit{MemoryID: id, Content: new("Coupons do not stack")})
		check(t, f.Undo(t.Context(), person, edited.Reversal))
		want(t, f.ask("coupons"))
		if len(f.conflicts()) != 1 {
			t.Errorf("the conflicts are %+v", f.conflicts())
		}
	})
}

func TestAnUndoLeavesLaterChangesAlone(t *testing.T) {
	f := byKeyword(t)
	backups := f.add("Backups are kept for a month").MemoryID
	deploys := f.add("Deploys are on Tuesdays").MemoryID
	tagged := f.apply(AddTags, backups, deploys)
	f.update(agent, Edit{MemoryID: backups, Tags: []string{"db"}})
	if err := f.Undo(t.Context(), person, tagged.Reversal); !errors.Is(err, field.ErrChangedSince) {
		t.Errorf("got %v", err)
	}
	want(t, f.read(backups).Tags, "db")
	want(t, f.read(deploys).Tags, "ops")
}

func TestABatchIsOnlyOnTheTextsThatWereShown(t *testing.T) {
	f := byKeyword(t)
	var chosen []Chosen
	for _, text := range []string{"Backups are kept for a month", "Deploys are on Tuesdays"} {
		m := f.read(f.add(text).MemoryID)
		chosen = append(chosen, Chosen{ID: m.ID, Wording: m.Wording()})
	}
	f.update(agent, Edit{MemoryID: chosen[1].ID, Content: new("Deploys are on Fridays")})
	_, retireErr := f.Apply(t.Context(), person, Batch{Action: Retire, Chosen: chosen})
	_, forgetErr := f.ForgetChosen(person, chosen)
	for _, err := range []error{retireErr, forgetErr} {
		if err == nil || !strings.Contains(err.Error(), "has changed") {
			t.Errorf("got %v", err)
		}
	}
	want(t, f.ask("backups"), "Backups are kept for a month")
}

func TestAnEditIsRefusedOnlyForWhatItReliesOn(t *testing.T) {
	f := byKeyword(t)
	id := f.add("Deploys are on Tuesdays").MemoryID
	shown := f.read(id).Editable()
	f.update(agent, Edit{MemoryID: id, Content: new("Deploys are on Fridays")})
	for _, edit := range []Edit{{Content: new("Deploys are daily")}, {Pinned: new(true)}, {}} {
		edit.MemoryID = id
		edit.Shown = shown
		_, err := f.Update(t.Context(), person, edit)
		if changed, _ := errors.AsType[field.Changed](err); changed.Now != "Deploys are on Fridays" {
			t.Errorf("%+v gave %v", edit, err)
		}
	}
	f.update(person, Edit{MemoryID: id, Tags: []string{"ops"}, Shown: shown})
}

func TestWhatEndsALowConfidence(t *testing.T) {
	for _, test := range []struct {
		name     string
		byAgent  bool
		edit     Edit
		endsThat bool
	}{
		{"a confirmation", false, Edit{}, true},
		{"an agent's confirmation", true, Edit{}, true},
		{"a correction", false, Edit{Content: new("The index is the cause")}, true},
		{"an agent's new wording", true, Edit{Content: new("The index is the cause")}, false},
		{"a correction that is a guess too", false, Edit{Content: new("The index is the cause"), Confidence: new(0.2)}, false},
		{"a tag", false, Edit{Tags: []string{"db"}}, false},
	} {
		f := byKeyword(t)
		test.edit.MemoryID = f.learn(agent, Draft{Content: "The cache is the cause", Confidence: new(0.1)}).MemoryID
		c := person
		if test.byAgent {
			c = agent
		}
		if isStale := f.update(c, test.edit).Memory.IsStale; isStale == test.endsThat {
			t.Errorf("after %s, stale is %v", test.name, isStale)
		}
	}
}

func TestWhatAForgottenMemoryReplacedComesBack(t *testing.T) {
	f := byKeyword(t)
	loser := f.add("Deploys are on Tuesdays").MemoryID
	winner := f.learn(agent, Draft{Content: "Releases go out daily", Supersedes: loser}).MemoryID
	if _, err := f.Apply(t.Context(), person, Batch{Action: Restore, Chosen: []Chosen{{ID: loser}}}); err == nil {
		t.Error("it came back beside what replaced it")
	}
	want(t, idsOf(f.drop(winner).Stranded), loser)
	f.apply(Restore, loser)
	want(t, f.ask("deploys"), "Deploys are on Tuesdays")
}

func TestAnUndoRevealsNothing(t *testing.T) {
	hide := Edit{LocalOnly: new(true)}
	reword := Edit{Content: new("The contract ends in May")}
	publish := Edit{LocalOnly: new(false)}
	for name, test := range map[string]struct {
		startsPrivate bool
		undone, later Edit
	}{
		"a text that was written after it was hidden": {false, hide, reword},
		"a text from before it was made public":       {true, reword, publish},
	} {
		f := byKeyword(t)
		id := f.learn(person, Draft{Content: "The contract ends in March", LocalOnly: test.startsPrivate}).MemoryID
		test.undone.MemoryID = id
		test.later.MemoryID = id
		reversal := f.update(person, test.undone).Reversal
		f.update(person, test.later)
		if err := f.Undo(t.Context(), person, reversal); !errors.Is(err, field.ErrChangedSince) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
