package code

import (
	"fmt"
	"strings"
	"testing"

	"mesh/engine/git"
)

// placesIn gives each mention's place, and its lines if it has several.
func placesIn(some Some) string {
	var places []string
	for _, m := range some.First {
		places = append(places, m.At+linesOf(m.Lines))
	}
	return strings.Join(places, " ")
}

func linesOf(lines []int32) string { return strings.TrimSuffix(fmt.Sprint(lines), "[]") }

func mentionsIn(e *Effects) string {
	var places []string
	for _, m := range e.MentionedIn.First {
		places = append(places, m.At+linesOf(m.Lines))
	}
	return strings.Join(places, " ")
}

const pythonCart = "class Cart:\n    def close(self): pass\n    @property\n    def total(self): pass\n    def empty_all(self): pass\n"

func TestImpactShowsEveryUse(t *testing.T) {
	for _, test := range []struct {
		rule, symbol                      string
		files                             files
		dependents, unresolved, mentioned string
		noUsers                           bool
	}{
		{
			rule: "a common method of an unknown value, the likeliest first", symbol: "Cart.close", unresolved: "till.py:3[3 4] any.py:2",
			files: files{
				"any.py":  "def shut(thing):\n    thing.close()\n",
				"till.py": "from cart import Cart\ndef pay(cart):\n    cart.close()\n    cart.close()\n",
			},
		},
		{
			rule: "a receiver that is named after the type comes first", symbol: "Cart.close", unresolved: "b.py:2 a.py:2",
			files: files{"a.py": "def f(socket):\n    socket.close()\n", "b.py": "def f(old_cart):\n    old_cart.close()\n"},
		},
		{
			rule: "an import that a fallback hides", symbol: "fast.pack", dependents: "a.py:2", unresolved: "a.py:5",
			files: files{
				"fast.py": "def pack(): pass\n",
				"a.py":    "try:\n    from fast import pack\nexcept ImportError:\n    def pack(): pass\ndef f(): pack()\n",
			},
		},
		{
			rule: "an object's method hides no import", symbol: "wait.wait", dependents: "a.js:2",
			files: files{
				"wait.js": "export function wait() {}\n",
				"a.js":    "import { wait } from './wait'\nexport const helpers = { wait() { wait() } }\n",
			},
		},
		{
			rule: "a function that is put on the global object", symbol: "showHelp", unresolved: "b.js:1",
			files: files{"a.js": "function showHelp() {}\n", "b.js": "window.showHelp()\n"},
		},
		{
			rule: "a closure's variable that is set after it", symbol: "empty_all", unresolved: "a.py:2",
			files: files{"a.py": "def f():\n    def g(): basket.empty_all()\n    basket = make()\n"},
		},
		{
			rule: "an overload that a subtype inherits", symbol: "Node.attr", dependents: "A.java:2 A.java:3", unresolved: "A.java:3",
			files: files{"A.java": "class Node { void attr() {} void attr(int v) {} }\nclass Tag extends Node { void attr(int v) {} }\n" +
				"class A { void f(Tag t) { t.attr(); } }\n"},
		},
		{
			rule: "a method behind a subtype's field", symbol: "Node.size", unresolved: "A.java:3",
			files: files{"A.java": "class Node { void size() {} }\nclass Tag extends Node { int size; }\nclass A { void f(Tag t) { t.size(); } }\n"},
		},
		{
			rule: "a chain through a setter that shares its getter's name", symbol: "Form.send", unresolved: "A.java:2",
			files: files{"A.java": "class Form { int width() {} Form width(int w) {} void send() {} }\nclass A { void f(Form x) { x.width(1).send(); } }\n"},
		},
		{
			rule: "of a type, a member's name counts only if no other has it", symbol: "Bin", unresolved: "a.py:2",
			files: files{
				"bin.py": "class Bin:\n    def empty_all(self): pass\n    lid_size = 1\n",
				"a.py":   "def f(x):\n    return x.lid_size\n", "b.py": "def f(x):\n    return x.empty_all\n",
				"c.py": "import copy\ndef f(x):\n    x.empty_all()\n",
			},
			dependents: "c.py:3",
		},
		{
			rule: "a property of an unknown value", symbol: "Cart.total", dependents: "a.py:4", unresolved: "a.py:2",
			files: files{"a.py": "def f(c):\n    return c.total\ndef g(c):\n    return c.total.round()\n"},
		},
		{
			rule: "what a library returns may be the project's", symbol: "empty_all", unresolved: "a.py:3",
			files: files{"a.py": "import copy\ndef f(c):\n    copy.copy(c).empty_all()\n"},
		},
		{
			rule: "a library's own names, another type's and another language's are no uses", symbol: "Cart.close", noUsers: true,
			files: files{
				"a.py": "import os, io\nclass Door:\n    def close(self): pass\nos.close(1)\nio.StringIO().close()\nDoor().close()\nstate = 'close'\n",
				"a.js": "export function f(x) { x.close() }\n", "a.html": "<p>We close at six.</p>\n", "a.md": "`Cart.close()`\n",
				"ci.yml": "issues: close\nif: ${{ github.close }}\n", "b.py": "emit('socket:close')\nrunner.invoke(cli, ['close'])\n",
			},
		},
		{
			rule: "a library's module has none of the project's functions", symbol: "dumps", noUsers: true,
			files: files{"wire.py": "def dumps(): pass\n", "a.py": "import json\nfrom pickle import dumps as save\njson.dumps(save())\n"},
		},
		{
			rule: "an import through an unknown alias", symbol: "format", unresolved: "b.ts:2",
			files: files{
				"lib/money.ts": "export function format() {}\n",
				"b.ts":         "import { format as show } from '@/nowhere'\nexport function f() { show() }\n",
				"c.ts":         "import { format } from 'date-fns'\nexport function f() { format() }\n",
			},
		},
		{
			rule: "an interface that is implemented without a word", symbol: "Disk.readBlock", unresolved: "a.ts:3",
			files: files{"a.ts": "interface Source { readBlock(): void }\nclass Disk { readBlock() {} }\nfunction f(s: Source) { s.readBlock() }\n"},
		},
		{
			rule: "a variable that is only a receiver", symbol: "registry", dependents: "a.py:3",
			files: files{"a.py": "registry = make()\ndef f():\n    registry.add(1)\n"},
		},
		{
			rule: "templates, settings and strings", symbol: "Cart.close", mentioned: "page.html:1[1 3] jobs.yml:1 settings.py:1 a.py:1",
			files: files{
				"page.html": "{{ cart.close }}\nclose the page\n{% if cart.close %}\n", "jobs.yml": "run: cart.Cart.close\n",
				"settings.py": "HOOK = 'cart.Cart.close'\n# 'cart.Cart.close'\n", "a.py": "getattr(thing, 'close')()\n",
			},
		},
		{
			rule: "a setting that names a handler", symbol: "resize", mentioned: "deploy.yml:2",
			files: files{"a.py": "def resize(): pass\n", "deploy.yml": "title: resize\nhandler: resize\n"},
		},
		{
			rule: "a Ruby symbol", symbol: "authorize", mentioned: "a.rb:2",
			files: files{"a.rb": "class A\n  HOOKS.push(:authorize)\n  def authorize; end\nend\n"},
		},
		{
			rule: "generated code", symbol: "helpGen", mentioned: "gen.go:3",
			files: files{"a.go": "package a\nfunc helpGen() {}\n", "gen.go": "// Code generated by a tool. DO NOT EDIT.\npackage a\nvar _ = helpGen\n"},
		},
		{
			rule: "a script that is run by its name", symbol: "cart.py", mentioned: "Makefile:2",
			files: files{"Makefile": "cart:\n\tpython cart.py\n"},
		},
		{rule: "a framework needs no name", symbol: "index", files: files{"a.py": "import web\n@web.page\ndef index(): pass\n"}},
		{
			rule: "every call in Go", symbol: "g", dependents: "a.go:4[4 6]",
			files: files{"a.go": "package a\nfunc g() {}\nfunc f() {\n\tg()\n\tprintln()\n\tg()\n}\n"},
		},
		{
			rule: "every call, direct or through a base", symbol: "B.m", dependents: "a.py:6[6 7 8]",
			files: files{"a.py": "class A:\n    def m(self): pass\nclass B(A):\n    def m(self): pass\ndef f(a: A, b: B):\n    b.m()\n    a.m()\n    b.m()\n"},
		},
	} {
		t.Run(test.rule, func(t *testing.T) {
			test.files["cart.py"] = pythonCart
			got, err := Impact(t.Context(), test.files.graph(t), nil, nameOf(test.symbol), Reach{})
			check(t, err)
			expect(t, "dependents", placesIn(got.Dependents), test.dependents)
			expect(t, "unresolved", placesIn(got.Unresolved), test.unresolved)
			expect(t, "mentioned", mentionsIn(got.Effects), test.mentioned)
			if got.NoUsers != test.noUsers {
				t.Errorf("no users: got %v", got.NoUsers)
			}
		})
	}
}

func TestARemovalShowsWhatMayStillUseIt(t *testing.T) {
	repo := committed(t, files{"cart.py": pythonCart, "a.py": "def f(c):\n    c.close()\n", "page.html": "{{ cart.empty_all }}\n"})
	files{"cart.py": "class Cart:\n    @property\n    def total(self): pass\n"}.write(t, repo.Root)
	changes := []git.FileChange{{Path: "cart.py", Status: 'M'}}
	got, err := ImpactOfDiff(t.Context(), graphOf(t, repo), nil, git.Diff{From: "HEAD"}, changes, Reach{})
	check(t, err)
	expect(t, "unresolved", placesIn(got.Unresolved), "a.py:2")
	expect(t, "mentioned", mentionsIn(got.Effects), "page.html:1")
}
