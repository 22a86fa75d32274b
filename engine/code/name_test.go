package code

import (
	"errors"
	"strings"
	"testing"
)

func TestWhatANameMeans(t *testing.T) {
	g := shop().graph(t)
	for _, test := range []struct{ rule, symbol, file, want string }{
		{rule: "a plain name", symbol: "Total", want: "cart/cart.go:7"},
		{rule: "any letter case", symbol: "total", want: "cart/cart.go:7"},
		{rule: "in backticks", symbol: "`Total`", want: "cart/cart.go:7"},
		{rule: "qualified by its type", symbol: "DB.Close", want: "store/store.go:4"},
		{rule: "qualified by its package", symbol: "cart.Close", want: "cart/cart.go:11"},
		{rule: "as a stack trace has it", symbol: "(*DB).Close()", want: "store/store.go:4"},
		{rule: "as Rust has it", symbol: "crate::DB::Close", want: "store/store.go:4"},
		{rule: "narrowed to a file", symbol: "Close", file: "store.go", want: "store/store.go:4"},
		{rule: "code before a test", symbol: "Open", want: "store/store.go:3"},
		{rule: "code before a heading", symbol: "Checkout", want: "cart/checkout.go:2"},
		{rule: "a folder before a heading", symbol: "store", want: "folder store"},
		{rule: "a service is its folder", symbol: "shop", want: "folder ."},
		{rule: "a file", symbol: "cart/cart.go", want: "cart/cart.go:1"},
		{rule: "a line", symbol: "cart.go:8:2", want: "cart/cart.go:7"},
		{rule: "a line in a link", symbol: "cart/cart.go#L8", want: "cart/cart.go:7"},
		{rule: "equals are left to the caller", symbol: "Close", want: "one of Cart.Close DB.Close"},
	} {
		t.Run(test.rule, func(t *testing.T) {
			name := nameOf(test.symbol)
			name.File = test.file
			found, err := Lookup(g, name)
			check(t, err)

			got := "one of " + namesIn(found.Candidates)
			if found.Folder != nil {
				got = "folder " + found.Folder.Path
			}
			if found.Symbol != nil {
				got = found.Symbol.At
			}
			if got != test.want {
				t.Errorf("%s means %q, want %q", test.symbol, got, test.want)
			}
		})
	}
}

func TestAnUnknownNameGetsAdvice(t *testing.T) {
	g := shop().graph(t)
	for symbol, want := range map[string]string{
		"Totl":      "did you mean Cart.Total?",
		"check_out": "did you mean Checkout,",
		"DB.Total":  "did you mean Cart.Total?",
		"zebra":     "try a search",
	} {
		_, err := Lookup(g, nameOf(symbol))
		if !errors.Is(err, ErrUnknown) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", symbol, err, want)
		}
	}
}
