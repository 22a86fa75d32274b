package anchor

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestADictionaryGivesATextsOwnTerms(t *testing.T) {
	source, err := os.ReadFile("statement.go")
	if err != nil {
		t.Fatal(err)
	}
	texts := append(strings.Split(string(source), "\n"),
		"C++ and C#, or c+d", "https://example.com/a_b?q=getUserByID", "naïve café=\u0338ﬁle…next", "重试次数(retries)", "\xff bad\x00bytes",
		strings.Repeat("é", 199)+" überlong", strings.Repeat("longName", 80))
	var d dictionary
	for _, text := range texts {
		if got, want := d.termsOf(text), termsOf(text); !slices.Equal(got, want) {
			t.Errorf("%q has the terms %q, want %q", text, got, want)
		}
		wantEachTermFound(t, &d, text)
	}
}

func wantEachTermFound(t *testing.T, d *dictionary, text string) {
	t.Helper()
	for _, term := range termsOf(text) {
		found := false
		newTermSearch(map[string]bool{term: true}).each(d, text, func(string) { found = true })
		if !found {
			t.Errorf("%q was not found in %q", term, text)
		}
	}
}

func TestATermIsFoundWhateverTheStemmerDoesToItsEnd(t *testing.T) {
	roots := strings.Fields("d l t sk cr us id gent ug ear sing hop poss sens rel generat commun ab a y say")
	suffixes := strings.Fields(`s y ies ied ying sses eed eedly ed edly ing ingly ly tional enci ency anci ancy abli ably entli ently izer
		ization ational ation ator alism aliti ality alli ally fulness ousli ousness iveness iviti ivity biliti bility bli bly ogi logy
		fulli lessly alize icate iciti icity ical ful ness ative ate at bl iz i e`)
	var d dictionary
	for _, root := range roots {
		for _, first := range suffixes {
			wantEachTermFound(t, &d, root+first)
			for _, second := range suffixes {
				wantEachTermFound(t, &d, root+first+second)
			}
		}
	}
}
