package main

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"mesh/cmd/internal/scratch"
)

// shopSpan has three commits before its base and four after it.
func shopSpan(t *testing.T) *commitSpan {
	t.Helper()
	world, err := scratch.New(t.TempDir(), "mesh", "")
	if err != nil {
		t.Fatal(err)
	}
	commits := []loggedCommit{
		{"Start", []string{"cart.go", "cart_test.go", "tax rates.go", "schema.sql"}},
		{"Keep carts", []string{"cart.go", "schema.sql"}},
		{"Round the tax", []string{"tax rates.go"}},
		{"Empty a cart on logout (#12)", []string{"cart.go", "cart_test.go", "logout.go"}},
		{"Too short", []string{"cart.go"}},
		{"Change no source file at all", []string{"schema.sql"}},
		{"Add the reduced tax rate", []string{"tax rates.go"}},
	}
	for i, c := range commits {
		for _, name := range c.files {
			if _, err := world.Feed(fmt.Sprintln("// version", i), "tee", name); err != nil {
				t.Fatal(err)
			}
		}
		for _, args := range [][]string{{"add", "."}, {"commit", "--message", c.subject}} {
			if _, err := world.Run("git", args...); err != nil {
				t.Fatal(err)
			}
		}
	}
	repo, err := newReplay(t.TempDir(), "mesh", world.Repo)
	if err != nil {
		t.Fatal(err)
	}
	span, err := readSpan(repo, 4, "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	return span
}

func TestQuestionsComeFromLaterCommits(t *testing.T) {
	span := shopSpan(t)
	tasks := []fileQuestion{{"Add the reduced tax rate", []string{"tax rates.go"}}, {"Empty a cart on logout", []string{"cart.go"}}}
	if got := span.tasks(); !reflect.DeepEqual(got, tasks) {
		t.Errorf("tasks = %q, want %q", got, tasks)
	}
	edits := []fileQuestion{{"cart.go", []string{"cart_test.go"}}}
	if got := span.edits(); !reflect.DeepEqual(got, edits) {
		t.Errorf("edits = %q, want %q", got, edits)
	}
}

func TestBaselinesSeeOnlyThePast(t *testing.T) {
	span := shopSpan(t)
	for _, test := range []struct {
		find  fileFinder
		about string
		want  []string
	}{
		{span.bm25(), "Rate the taxRates", []string{"tax rates.go"}},
		{span.coChange, "cart.go", []string{"schema.sql", "cart_test.go", "tax rates.go"}},
	} {
		got, err := test.find(test.about)
		if err != nil || !slices.Equal(got, test.want) {
			t.Errorf("for %q: %q, %v; want %q", test.about, got, err, test.want)
		}
	}
}

func TestOnlyTheFirstFiveFilesCount(t *testing.T) {
	q := fileQuestion{want: []string{"e", "f"}}
	if got := q.recall([]string{"a", "b", "c", "d", "e", "f"}); got != 0.5 {
		t.Errorf("recall = %v, want 0.5", got)
	}
}
