package code

import (
	"os/exec"
	"strings"
	"testing"

	"mesh/engine/git"
)

func TestImpact(t *testing.T) {
	g := shop().graph(t)
	const cartTest = "cart/cart_test.go"
	for _, test := range []struct {
		rule, symbol                    string
		reach                           Reach
		dependents, dependencies, tests string
	}{
		{rule: "two hops by default", symbol: "price", dependents: "Cart.Total Checkout", tests: cartTest},
		{rule: "tests are sought past the depth", symbol: "price", reach: Reach{Depth: new(1)}, dependents: "Cart.Total", tests: cartTest},
		{rule: "a test is no dependent", symbol: "Checkout", dependents: "main", tests: cartTest},
		{rule: "a folder does not depend on itself", symbol: "cart/", dependents: "main"},
		{rule: "what nothing uses", symbol: "DB.Close"},
		{rule: "downstream", symbol: "Total", reach: Reach{Direction: Downstream}, dependencies: "price"},
		{rule: "both", symbol: "Total", reach: Reach{Direction: Both}, dependents: "Checkout main", dependencies: "price", tests: cartTest},
	} {
		t.Run(test.rule, func(t *testing.T) {
			got, err := Impact(t.Context(), g, nil, nameOf(test.symbol), test.reach)
			check(t, err)
			expect(t, "dependents", namesIn(got.Dependents), test.dependents)
			expect(t, "dependencies", namesIn(got.Dependencies), test.dependencies)
			expect(t, "tests", strings.Join(got.Tests, " "), test.tests)
		})
	}
}

func TestImpactRefusesABadReach(t *testing.T) {
	g := shop().graph(t)
	for _, reach := range []Reach{{Depth: new(0)}, {Depth: new(maxDepth + 1)}, {Direction: "sideways"}} {
		if _, err := Impact(t.Context(), g, nil, nameOf("price"), reach); err == nil {
			t.Errorf("%+v is taken", reach)
		}
	}
}

func TestImpactOfDiff(t *testing.T) {
	const checkout = "func Checkout(c *Cart) int { return c.Total() }"
	for _, test := range []struct{ rule, becomes, edited, atRisk string }{
		{rule: "a comment changes nothing", becomes: "// Checkout pays.\n" + checkout},
		{rule: "a new body breaks nothing", becomes: "func Checkout(c *Cart) int { return 0 }", edited: "Checkout"},
		{rule: "callers do not see a parameter's name", becomes: "func Checkout(x *Cart) int { return x.Total() }"},
		{
			rule:    "a new parameter",
			becomes: "func Checkout(c *Cart, n int) int { return n }",
			atRisk:  "main: signature changed, TestCheckout: signature changed",
		},
		{rule: "a removal", becomes: "", atRisk: "main: removed, TestCheckout: removed"},
		{rule: "a syntax error is no removal", becomes: "<<<<<<< ours"},
	} {
		t.Run(test.rule, func(t *testing.T) {
			repo := committed(t, shop())
			files{"cart/checkout.go": "package cart\n" + test.becomes + "\n"}.write(t, repo.Root)
			changes := []git.FileChange{{Path: "cart/checkout.go", Status: 'M'}}
			got, err := ImpactOfDiff(t.Context(), graphOf(t, repo), nil, git.Diff{From: "HEAD"}, changes, Reach{})
			check(t, err)

			var risks []string
			for _, r := range got.Diff.AtRisk.First {
				risks = append(risks, r.Name+": "+string(r.Because))
			}
			expect(t, "at risk", strings.Join(risks, ", "), test.atRisk)
			if len(got.Diff.Notes) == 0 {
				expect(t, "edited", namesIn(got.Diff.Edited), test.edited)
			}
		})
	}
}

// committed makes a scratch repository with the files as its one commit.
func committed(t *testing.T, f files) *git.Repo {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	root := t.TempDir()
	f.write(t, root)
	for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm start"} {
		cmd := exec.Command("git", strings.Fields(args)...)
		cmd.Dir = root
		check(t, cmd.Run())
	}
	repo, err := git.Discover(t.Context(), root)
	check(t, err)
	return repo
}

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestImpactFollowsFixturesToTheirTests(t *testing.T) {
	g := files{
		"db.py": "def connect(): pass\n",
		"tests/conftest.py": "from db import connect\n@pytest.fixture\ndef engine(): connect()\n" +
			"@pytest.fixture\ndef session(engine): pass\n@pytest.fixture\ndef user(session): pass\n",
		"tests/test_direct.py": "from db import connect\ndef test_it(): connect()\n",
		"tests/test_login.py":  "def test_it(user): pass\n",
		"tests/test_other.py":  "def test_it(tmp_path): pass\n",
	}.graph(t)
	got, err := Impact(t.Context(), g, nil, nameOf("connect"), Reach{Depth: new(1)})
	check(t, err)
	expect(t, "tests", strings.Join(got.Tests, " "), "tests/test_direct.py tests/test_login.py")
}

func TestImpactIsOfTheImplementationAndNotOfItsStubs(t *testing.T) {
	g := files{
		"size.py":  "@overload\ndef parse(a: str): ...\ndef parse(a): pass\n",
		"size.pyi": "def parse(a: str) -> int: ...\n",
		"use.py":   "from size import parse\ndef run(): parse('')\n",
	}.graph(t)
	got, err := Impact(t.Context(), g, nil, nameOf("parse"), Reach{})
	check(t, err)
	expect(t, "place", got.Of.At, "size.py:3")
	expect(t, "dependents", namesIn(got.Dependents), "run")
}
