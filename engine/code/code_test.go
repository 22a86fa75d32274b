package code

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"mesh/engine/code/index"
	"mesh/engine/git"
)

// files is a work tree: each file's text, by its path.
type files map[string]string

// shop is a small program in which main calls Checkout, which calls Cart.Total, which calls price.
func shop() files {
	return files{
		"go.mod":  "module shop\n",
		"main.go": "package main\nimport \"shop/cart\"\nfunc main() { cart.Checkout(&cart.Cart{}) }\n",
		"cart/cart.go": `package cart

// Cart holds what a customer means to buy.
type Cart struct{}

// Total adds up the prices, with tax.
func (c *Cart) Total() int {
	return price(1)
}

func (c *Cart) Close() {}

func price(item int) int { return item }
`,
		"cart/checkout.go":  "package cart\nfunc Checkout(c *Cart) int { return c.Total() }\n",
		"cart/cart_test.go": "package cart\nfunc TestCheckout() { Checkout(nil) }\nfunc Open() {}\n",
		"store/store.go":    "package store\ntype DB struct{}\nfunc Open() *DB { return nil }\nfunc (d *DB) Close() {}\n",
		"README.md":         "# Checkout\n\nPay by card.\n\n# store\n\nThe tax is kept here.\n",
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f files) write(t *testing.T, root string) {
	t.Helper()
	for name, text := range f {
		name = filepath.Join(root, name)
		check(t, os.MkdirAll(filepath.Dir(name), 0o700))
		check(t, os.WriteFile(name, []byte(text), 0o600))
	}
}

// graph indexes the files in a scratch folder.
func (f files) graph(t *testing.T) *index.Graph {
	t.Helper()
	root := t.TempDir()
	f.write(t, root)
	repo, err := git.Unversioned(root, filepath.Join(t.TempDir(), "empty.git"))
	check(t, err)
	return graphOf(t, repo)
}

func graphOf(t *testing.T, repo *git.Repo) (graph *index.Graph) {
	t.Helper()
	x := index.New("", repo)
	t.Cleanup(func() { check(t, x.Close()) })
	check(t, x.View(t.Context(), index.Options{}, func(g *index.Graph) error {
		graph = g
		return nil
	}))
	return graph
}

func nameOf(symbol string) Name { return Name{Symbol: symbol, Relative: path.Clean} }

func namesIn(some Some) string {
	var names []string
	for _, m := range some.First {
		names = append(names, m.Name)
	}
	return strings.Join(names, " ")
}
