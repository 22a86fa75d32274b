package code

import (
	"errors"
	"strings"
	"testing"

	"mesh/engine/embed"
)

func TestSearchByKeyword(t *testing.T) {
	g := shop().graph(t)
	noModel := func() ([]embed.Vector, error) { return nil, errors.New("no model") }
	for _, test := range []struct {
		rule, query string
		scope       Scope
		best        string
	}{
		{rule: "a name comes before its test", query: "checkout", scope: Symbols, best: "cart/checkout.go:2"},
		{rule: "a qualified name", query: "DB.Close", scope: Symbols, best: "store/store.go:4"},
		{rule: "a test gives way", query: "Open", scope: Symbols, best: "store/store.go:3"},
		{rule: "words of a doc comment", query: "tax", scope: Symbols, best: "cart/cart.go:7"},
		{rule: "only documents", query: "tax", scope: Docs, best: "README.md:5"},
		{rule: "only routes", query: "tax", scope: API},
		{rule: "no match", query: "zebra", scope: All},
	} {
		t.Run(test.rule, func(t *testing.T) {
			search := Search{Query: test.query, Scope: test.scope, N: 5, Meaning: noModel, Model: embed.DefaultCalibration()}
			found, err := search.Run(t.Context(), Linked{Graph: g})
			check(t, err)
			best := ""
			if len(found.Hits) > 0 {
				best = found.Hits[0].At
			}
			expect(t, "best hit", best, test.best)
		})
	}
}

func TestExcerpt(t *testing.T) {
	filler := strings.Repeat("word ", 150)
	for _, test := range []struct{ rule, doc, want string }{
		{"a short doc is whole", "First.\n\nThe tax.", "First. The tax."},
		{"a long doc gives the paragraph that matched", filler + "\n\nThe tax.", "The tax."},
		{"it is cut between words", filler, strings.Repeat("word ", 39) + "word…"},
	} {
		expect(t, test.rule, excerpt(test.doc, []string{"tax"}), test.want)
	}
}
