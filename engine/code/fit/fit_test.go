package fit

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

type entry struct{ Name, Detail string }

type sample struct {
	Doc     string
	Callers []entry
	Imports []entry
	More    int
	Notice
}

func (s *sample) Parts() []Part {
	return []Part{
		Text("doc", &s.Doc, Useful),
		CountedList("callers", &s.Callers, &s.More, Chief).AtLeast(2),
		Details("details", s.Callers, func(e *entry) *string { return &e.Detail }, Aside),
		List("imports", &s.Imports, Aside),
	}
}

func longSample() *sample {
	s := &sample{Doc: strings.Repeat("数据 and words ", 300), More: 7}
	for i := range 50 {
		s.Callers = append(s.Callers, entry{fmt.Sprint("caller", i), "func(a, b int) <-chan error"})
		s.Imports = append(s.Imports, entry{Name: fmt.Sprint("import", i)})
	}
	return s
}

func TestEveryBudgetIsKeptAndUsed(t *testing.T) {
	const longestItem = 70 // in tokens, with its name in the note
	for tokens := 150; tokens < Tokens(longSample()); tokens += 37 {
		s := longSample()
		Within(tokens, s)
		if size := Tokens(s); size > tokens || size < tokens-longestItem {
			t.Errorf("a budget of %d gives %d tokens", tokens, size)
		}
		if len(s.Callers)+s.More != 57 || s.Callers[0].Name != "caller0" {
			t.Errorf("a budget of %d gives the callers %v and %d more", tokens, s.Callers, s.More)
		}
		if len(s.Imports) > len(s.Callers) || s.Cut == "" || !utf8.ValidString(s.Doc) {
			t.Errorf("a budget of %d gives %+v", tokens, s)
		}
	}
}

func TestTheNoteNamesABudgetThatHoldsEverything(t *testing.T) {
	s := longSample()
	Within(300, s)
	var enough int
	_, err := fmt.Sscanf(s.Cut, "Shortened to fit 300 tokens: doc, callers, details, imports. For more, call again with max_tokens: %d.", &enough)
	if err != nil || !strings.HasSuffix(s.Doc, "…") {
		t.Fatalf("%+v: %v", s, err)
	}

	s = longSample()
	Within(enough, s)
	if s.Cut != "" || Tokens(s) != Tokens(longSample()) {
		t.Errorf("%d tokens give %+v", enough, s)
	}
}

func TestWhatMustStayOutlastsTheBudget(t *testing.T) {
	s := longSample()
	Within(1, s)
	if len(s.Callers) != 2 || len(s.Imports) != 0 || !strings.HasPrefix(s.Doc, "数据 and words") {
		t.Errorf("%+v", s)
	}
}

func TestBudget(t *testing.T) {
	for given, want := range map[int]int{0: DefaultTokens, 100: 100, MostTokens: MostTokens, -1: 0, 99: 0, MostTokens + 1: 0} {
		got, err := Budget(given)
		if got != want || (err != nil) != (want == 0) {
			t.Errorf("Budget(%d) = %d, %v", given, got, err)
		}
	}
}
