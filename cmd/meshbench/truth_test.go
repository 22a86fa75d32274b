package main

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

const shopBefore = `package shop

const (
	MaxTries  = 5
	PageSize  = 20
	CartLimit = 9
)

type Cart[T any] struct{}

func (c *Cart[T]) AddItem(itemID string) { checkStock(itemID) }

func checkStock(itemID string) {}

func OldTotal() {}

func dropCart() {}
`

const shopAfter = `package shop

const (
	MaxTries  = 3
	PageSize  = 20
	CartLimit = otherLimit
)

type Cart[T any] struct{}

func (c *Cart[T]) AddItem(itemID string, giftWrap bool) {}

// An item must be in stock before it goes in a cart.
func checkStock(itemID string) {}

// Deprecated: use Total.
func OldTotal() {}
`

// shopHistory makes a repository whose second commit changes shop.go.
func shopHistory(t *testing.T) string {
	t.Helper()
	world, err := scratch.New(t.TempDir(), "mesh", "")
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range []string{shopBefore, shopAfter} {
		if err := world.Commit("shop.go", source, "Change the shop"); err != nil {
			t.Fatal(err)
		}
	}
	return world.Repo
}

func TestTemplateFactsAreLabelledByTheCodeAtTheTip(t *testing.T) {
	repo, err := newReplay(t.TempDir(), "mesh", shopHistory(t))
	if err != nil {
		t.Fatal(err)
	}
	change, err := readGoChange(repo, 1, "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	claims := change.balancedClaims()
	if !slices.Equal(claims, change.balancedClaims()) {
		t.Error("a second choice of claims differs from the first")
	}
	labels := map[string]bool{}
	for _, fact := range change.facts(claims) {
		labels[fact.Text] = fact.Holds
	}
	for text, want := range map[string]bool{
		"MaxTries is 5.":                                 false,
		"PageSize is 20.":                                true,
		"Cart.AddItem calls checkStock.":                 false,
		"Cart.AddItem has no giftWrap parameter.":        false,
		"OldTotal has no itemID parameter.":              true,
		"OldTotal is defined in shop.go.":                true,
		"dropCart is defined in shop.go.":                false,
		"Use OldTotal for this; don't write your own.":   false,
		"Use checkStock for this; don't write your own.": true,
	} {
		if got, written := labels[text]; !written || got != want {
			t.Errorf("%q: written %v, holds %v, want %v", text, written, got, want)
		}
	}
	if _, written := labels["CartLimit is 9."]; written {
		t.Error("a fact was written whose value the oracle cannot judge")
	}
}

func TestScoresSetVerdictsAgainstLabels(t *testing.T) {
	stale := verdict{ID: "a", Stale: true, StaleReason: "it is gone"}
	doubted := verdict{ID: "b", NeedsCheck: json.RawMessage(`"it changed"`)}
	outcomes := []outcome{
		{labelledFact{Text: "caught"}, stale},
		{labelledFact{Text: "doubted"}, doubted},
		{labelledFact{Text: "slipped"}, verdict{ID: "c"}},
		{labelledFact{Text: "lost"}, verdict{}},
		{labelledFact{Text: "wronged", Holds: true}, stale},
		{labelledFact{Text: "queried", Holds: true}, doubted},
		{labelledFact{Text: "spared", Holds: true}, verdict{ID: "d"}},
	}
	want := truthScore{falseFacts: 4, falseFlagged: 2, falseStale: 1, trueFacts: 3, trueFlagged: 2, trueStale: 1, notRecalled: 1}
	if got := scoreOutcomes(outcomes); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}

	var out strings.Builder
	printMistakes(&out, outcomes)
	for _, text := range []string{"missed: slipped", "not recalled: lost", "called stale: wronged", "needs check: queried", "it is gone", "it changed"} {
		if !strings.Contains(out.String(), text) {
			t.Errorf("no %q in\n%s", text, &out)
		}
	}
	if regexp.MustCompile("caught|doubted|spared").MatchString(out.String()) {
		t.Errorf("a right verdict is listed in\n%s", &out)
	}
}

func TestAMarkInABriefIsLookedForBesideTheFact(t *testing.T) {
	facts := []labelledFact{{Text: "A is 1."}, {Text: `B is "stale".`}, {Text: "C is 3.", Holds: true}, {Text: "D is 4."}, {Text: "E is 5."}}
	marked, unmarked := countFalseFacts("- A is 1. (needs check)\n- B is \"stale\".\n- C is 3.\n## Check these\n- D is 4.\n", facts)
	if marked != 2 || unmarked != 1 {
		t.Errorf("got %d marked and %d unmarked, want 2 and 1", marked, unmarked)
	}
}

func TestEveryKeptFactHasAReason(t *testing.T) {
	paths, err := filepath.Glob("testdata/truth/*/*.json")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %v: %v", paths, err)
	}
	for _, path := range paths {
		set, err := readFactSet(path)
		if err != nil {
			t.Fatal(err)
		}
		incomplete := func(fact labelledFact) bool { return fact.Text == "" || fact.Reason == "" }
		if len(set.Facts) == 0 || slices.ContainsFunc(set.Facts, incomplete) {
			t.Errorf("%s has no facts, or one without its text or reason", path)
		}
	}
}

func TestTruthCommandsReplayAHistory(t *testing.T) {
	mesh := scratch.Program(t.TempDir())
	if out, err := exec.Command("go", "build", "-tags", "sqlite_fts5", "-o", mesh, "mesh/cmd/mesh").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	clone := shopHistory(t)
	for command, want := range map[string]string{
		"learn-speed":    `(?s)^1 sentences .*\nlearn +\d.*\nrecall +\d`,
		"truth --back=1": `(?m)^constant +1/1 \(100%\) +1/1 \(100%\) +0/1 \(0%\) +0/1 \(0%\) +0$`,
		"truth-speed --back=1 --memories=20 --anchored=4 --runs=2": `(?s)\nrecall +\d.*\nbrief +\d.*\nwith sidecar +\d.*\nwithout sidecar +\d`,
	} {
		var out strings.Builder
		root := rootCommand()
		root.SetOut(&out)
		root.SetArgs(append(strings.Fields(command), "--mesh", mesh, clone))
		if err := root.Execute(); err != nil {
			t.Fatalf("%s: %v", command, err)
		}
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("%s printed\n%s", command, &out)
		}
	}
}
