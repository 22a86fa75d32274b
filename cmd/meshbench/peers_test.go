package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestAFillIsGivenUpOnceItsPaceOverrunsTheBudget(t *testing.T) {
	for _, c := range []struct {
		spent time.Duration
		done  int
		want  bool
	}{
		{5 * time.Second, 1, false}, // loading the model says nothing of the pace
		{20 * time.Second, 0, false},
		{20 * time.Second, 250, false},
		{20 * time.Second, 150, true},
		{101 * time.Second, 999, true},
	} {
		if got := overrunsBudget(c.spent, 100*time.Second, c.done, 1000); got != c.want {
			t.Errorf("%d of 1000 after %v of 100 s: got %v", c.done, c.spent, got)
		}
	}
}

func TestTurnsRotateShareTheirInputsAndDropTheWarmUp(t *testing.T) {
	a, b := &participant{samples: map[string][]float64{}}, &participant{samples: map[string][]float64{}}
	a.name, b.name = "a", "b"
	h, made, log := trial{participants: []*participant{a, b}}, 0, ""
	next := func() input {
		made++
		return input{text: fmt.Sprint(made)}
	}
	err := h.takeTurns(3, 2, next, func(e *participant, task input, note func(string, float64)) error {
		log += e.name + task.text + " "
		note(recallTime, 1)
		return nil
	})
	if err != nil || log != "a1 a2 b1 b2 b3 b4 a3 a4 a5 b5 " || len(a.samples[recallTime]) != 3 || len(b.samples[recallTime]) != 3 {
		t.Errorf("got %v, the turns %q, and the samples %v and %v", err, log, a.samples, b.samples)
	}
}

func TestTheProbeCheckNeedsTheProbeAmongRealHits(t *testing.T) {
	checkProbe := func(a recallResult, err error) error {
		s := session{peer: peer{recall: func(context.Context, *session, string, int) (recallResult, error) { return a, err }}}
		return s.checkProbe(t.Context())
	}
	if err := checkProbe(recallResult{[]string{"1"}, "1. " + probe}, nil); err != nil {
		t.Error(err)
	}
	if checkProbe(recallResult{[]string{"2"}, "1. Something else"}, nil) == nil || checkProbe(recallResult{nil, "Perhaps: " + probe}, nil) == nil ||
		checkProbe(recallResult{[]string{"1"}, probe}, errors.New("no model")) == nil {
		t.Error("another hit, a mere suggestion or an error was taken as proof")
	}
}

func TestMnemoHitsAreWholeTexts(t *testing.T) {
	reply := "# Memory Search: 'port'\n\n- [architecture] The port is 5433\n- in staging\n- [preference] Tabs\n\n*Showing 2 of 9 total memories.*"
	if got := mnemoHits(reply); !slices.Equal(got, []string{"The port is 5433\n- in staging", "Tabs"}) {
		t.Errorf("got %q", got)
	}
	if got := mnemoHits("No memories found for 'port'."); got != nil {
		t.Errorf("got %q", got)
	}
}
