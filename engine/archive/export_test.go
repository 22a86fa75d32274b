package archive

import (
	"encoding/csv"
	"math/rand/v2"
	"strings"
	"testing"

	"mesh/engine/caller"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// busyTarget has a little of everything, in text that is awkward for some format.
func busyTarget(t *testing.T) Target {
	target, person, agent := newTarget(t), caller.Caller{}, caller.Caller{Agent: "codex"}
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"=SUM(A1)", "'", "'=", "-", "- ", "@", "+", "\n", "\n\n", "\n# ", "\n- ", `"`, ",", ";", "<b>", "&lt;", "&amp;", "](x)", "-->", "é", "日本", "word ", "[x] ", markdownEnd}
	awkward := func() (text string) {
		for range 6 {
			text += pieces[random.IntN(len(pieces))]
		}
		return text + string(rune('a'+random.IntN(26)))
	}
	var last string
	for i := range 60 {
		draft := memory.Draft{Content: awkward(), Tags: []string{"a,b", "=c"}[:i%3], Files: []string{"src/a.go"}[:i%2], Pinned: i%5 == 0}
		if i%7 == 6 {
			draft.Supersedes = last
		}
		learned, err := target.Memories.Learn(t.Context(), person, draft)
		check(t, err)
		if last = learned.MemoryID; i%4 == 0 && !draft.Pinned {
			_, err = target.Memories.Update(t.Context(), agent, memory.Edit{MemoryID: last, Content: new(awkward()), Confidence: new(0.5)})
			check(t, err)
		}
	}
	ok := func(_ task.Changed, err error) { check(t, err) }
	ok(target.Tasks.Create(person, task.Draft{Title: "Billing", Kind: task.Goal, Description: awkward()}))
	ok(target.Tasks.Create(agent, task.Draft{Title: "=Invoices", ParentID: "goal-1", Priority: "high"}))
	ok(target.Tasks.Create(agent, task.Draft{Title: "Refunds", DependsOn: []string{"task-1"}}))
	ok(target.Tasks.Update(agent, task.Edit{ItemID: "task-1", Status: task.InProgress, Note: awkward()}))
	ok(target.Tasks.Complete(agent, task.Completion{ItemID: "task-1", Summary: "First try"}))
	ok(target.Tasks.Update(person, task.Edit{ItemID: "task-1", Status: task.Reopened}))
	ok(target.Tasks.Complete(person, task.Completion{ItemID: "task-1", Summary: awkward(), Evidence: []string{"a, b", "c"}}))
	return target
}

func TestRoundTrips(t *testing.T) {
	source := busyTarget(t)
	for _, format := range JSON.Choices() {
		first, target := exported(t, source, format), newTarget(t)
		importInto(t, target, write(t, "export", first), Options{})
		want, got := strings.Split(first, "\n"), strings.Split(exported(t, target, format), "\n")
		for i := range want {
			if i >= len(got) || got[i] != want[i] {
				t.Fatalf("%s, line %d:\n%s\ncame back as\n%s", format, i+1, want[i], got[min(i, len(got)-1)])
			}
		}
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(exported(t, busyTarget(t), CSV))).ReadAll()
	check(t, err)
	for _, row := range rows {
		for _, cell := range row {
			if strings.IndexAny(cell, "=+-@\t\r") == 0 {
				t.Errorf("a spreadsheet would run %q", cell)
			}
		}
	}
}

func TestNoFormulaHidesBehindAnotherSeparator(t *testing.T) {
	for text, want := range map[string]string{
		"a;=1+1": "a;'=1+1", "steps:\n- one\n＠two": "steps:\n'- one\n'＠two", "'quoted';'=x": "''quoted';''=x", "a-b; c=d": "a-b; c=d",
	} {
		if got := escapeFormulas(text); got != want || unescapeFormulas(got) != text {
			t.Errorf("%q is written as %q, and read back as %q", text, got, unescapeFormulas(got))
		}
	}
}

func TestCutExportIsRefused(t *testing.T) {
	source := busyTarget(t)
	for _, format := range []Format{JSON, Markdown} {
		whole := exported(t, source, format)
		for cut := len(markdownStart); cut < len(whole)-2; cut += 397 {
			if _, err := Read(write(t, "export", whole[:cut]), nil); err == nil {
				t.Fatalf("%s was read, though cut after %q", format, whole[max(cut-40, 0):cut])
			}
		}
	}
}

func TestCommitLinksComeAlong(t *testing.T) {
	link, target := `"commit_links":[{"sha":"`+strings.Repeat("ab", 20)+`","reason":"message"}]`, newTarget(t)
	importInto(t, target, write(t, "a.json", `{"work_items":[{"title":"Add invoices",`+link+`}]}`), Options{})
	if got := exported(t, target, JSON); !strings.Contains(got, link) {
		t.Error(got)
	}
}
