package code

import (
	"fmt"
	"strings"
	"testing"

	"mesh/engine/code/survey"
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
			rule: "a library's own names, another type's and another language's are no uses", symbol: "Cart.close",
			files: files{
				"a.py": "import os, io\nclass Door:\n    def close(self): pass\nos.close(1)\nio.StringIO().close()\nDoor().close()\nstate = 'close'\n",
				"a.js": "export function f(x) { x.close() }\n", "a.html": "<p>We close at six.</p>\n", "a.md": "`Cart.close()`\n",
				"ci.yml": "issues: close\nif: ${{ github.close }}\n", "b.py": "emit('socket:close')\nrunner.invoke(cli, ['close'])\n",
			},
		},
		{
			rule: "a library's module has none of the project's functions", symbol: "dumps",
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
			rule: "code inside a longer string", symbol: "saveDraft", mentioned: "b.js:1",
			files: files{"a.js": "function saveDraft() {}\n", "b.js": "el.innerHTML = `<a onclick=\"saveDraft()\">`\nlog('saveDraft failed')\n"},
		},
		{
			rule: "a notebook's prose is no mention", symbol: "drop_outliers", dependents: "b.py:2",
			files: files{
				"a.py": "def drop_outliers(): pass\n", "b.py": "import a\na.drop_outliers()\n",
				"a.ipynb": `{"cells": [{"cell_type": "markdown", "source": ["We call drop_outliers(rows)."]}], "metadata": {}}`,
			},
		},
		{
			rule: "a template in a string", symbol: "Page.Title", mentioned: "a.go:4",
			files: files{"a.go": "package a\ntype Page struct{}\nfunc (Page) Title() {}\nconst t = `<h1>{{.Title}}</h1>`\n"},
		},
		{
			rule: "an annotation's argument", symbol: "items", mentioned: "A.java:2",
			files: files{"A.java": "class A {\n@MethodSource(\"items\") void t() {}\nstatic void items() {} }\n"},
		},
		{
			rule: "PHP's callable", symbol: "boot", mentioned: "a.php:3",
			files: files{"a.php": "<?php class A {\nfunction boot() {}\nfunction f() { hook([$this, 'boot']); } }\n"},
		},
		{rule: "a type's name as a string", symbol: "Cart", mentioned: "a.py:1", files: files{"a.py": "cart = relationship('Cart')\n"}},
		{
			rule: "a namesake, a document and a comment leave no doubt", symbol: "Cart.close", noUsers: true,
			files: files{"a.py": "class Door:\n    def close(self): pass\nDoor().close()\n# close it\n", "a.md": "`Cart.close()`\n"},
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
			rule: "a function's parameter has the type that its alias declares", symbol: "Ctx.text", dependents: "a.ts:4 a.ts:5 a.ts:6", unresolved: "a.ts:8",
			files: files{"a.ts": "class Ctx { text() {} }\nclass Body { text() {} }\ntype Handler = (c: Ctx, next: Next) => void\n" +
				"const one: Handler = (c) => c.text()\nfunction two(): Handler { return async (c, next) => c.text() }\n" +
				"const three = (): Handler => { return function named(c) { c.text() } }\nconst own: Handler = (c: Body) => c.text()\n" +
				"const foreign: Callback<Ctx> = (c) => c.text()\n"},
		},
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

func TestAnyTraceOfAUseRulesOutNoUsers(t *testing.T) {
	const start = "export function start() {}\n"
	for _, test := range []struct {
		symbol, want string
		files        files
	}{
		{"visit_name", "put together at a.py:2", files{"a.py": "class W:\n    def go(self, k): getattr(self, 'visit_' + k)()\n    def visit_name(self): pass\n"}},
		{"start", "computed name at a.py:2", files{"cmds.py": "def start(): pass\n", "a.py": "import cmds\ngetattr(cmds, name)()\n"}},
		{"start", "computed name at a.py:2", files{"a.py": "def start(): pass\nglobals()[name]()\n"}},
		{"start", "computed name at a.py:2", files{"a.py": "class A:\n    def go(self, n): getattr(self, n)()\nclass B(A):\n    def start(self): pass\n"}},
		{"start", "computed name at a.ts:2", files{"cmds.ts": start, "a.ts": "import * as cmds from './cmds'\nregister(cmds)\n"}},
		{"start", "computed name at a.js:2", files{"a.js": "class A { start() {}\ngo(n) { this[n]() } }\n"}},
		{"start", "computed name at a.rb:3", files{"a.rb": "class A\n  def start; end\n  def go; steps.each { |s| send(s) }; end\nend\n"}},
		{"start", "also at a.c:2", files{"a.c": "static void start(void) {}\n#define TABLE { start, 0 }\n"}},
		{"LIMIT", "also at a.rs:2", files{"a.rs": "const LIMIT: u8 = 1;\nfn main() { println!(\"at {LIMIT}\"); }\n"}},
		{"start", "also at a.slim:1", files{"a.rb": "def start; end\n", "a.slim": "p = start\n"}},
		{"start", "also at a.mdx:1", files{"a.ts": start, "a.mdx": "import { start } from './a'\n"}},
		{"getServerSideProps", "framework", files{"pages/a.tsx": "export function getServerSideProps() {}\n"}},
		{"flush", "framework", files{"a.py": "import sys\nclass Tee:\n    def flush(self): pass\nsys.stdout = Tee()\n"}},
		{"DEBUG", "framework", files{"conf.py": "DEBUG = True\n"}},
	} {
		g := test.files.graph(t)
		got, err := Impact(t.Context(), g, nil, nameOf(test.symbol), Reach{})
		check(t, err)
		if got.NoUsers || !strings.Contains(got.Caveat, test.want) {
			t.Errorf("%q: got %v and %q, want %q", test.files, got.NoUsers, got.Caveat, test.want)
		}
		report, err := survey.Draw(t.Context(), g, survey.Sources{}, survey.Request{Report: survey.DeadCode, MaxTokens: 1000}, nil)
		check(t, err)
		if strings.Contains(fmt.Sprint(report.Unused), test.symbol) {
			t.Errorf("%q: the dead code is %v", test.files, report.Unused)
		}
	}
}

func TestAGoMethodMayImplementAnInterfaceThatIsNotHere(t *testing.T) {
	g := files{"a.go": "package a\ntype S struct{}\nfunc (S) Open() {}\nfunc (S) Apply() {}\nfunc f(s S) { s.Open() }\n"}.graph(t)
	got, err := Impact(t.Context(), g, nil, nameOf("S.Apply"), Reach{})
	check(t, err)
	expect(t, "caveat", got.Caveat, "No use was found, but it may implement an interface of another module.")
}

func TestLookupShowsWhatElseMayUseASymbol(t *testing.T) {
	g := files{"cart.py": pythonCart, "a.py": "from cart import Cart\ndef f(c):\n    c.close()\ndef g(c: Cart):\n    c.close()\n"}.graph(t)
	found, err := Lookup(g, nameOf("Cart.close"))
	check(t, err)
	expect(t, "callers", placesIn(found.Symbol.Callers), "a.py:5")
	expect(t, "unresolved", placesIn(found.Symbol.Unresolved), "a.py:3")
}

func TestALinkedRepositoryMayUseASymbol(t *testing.T) {
	library := committed(t, files{"pyproject.toml": "[project]\nname = 'cart'\n", "cart.py": pythonCart + "def banner(): pass\n"})
	linked := []Linked{{Name: "app", Graph: files{
		"till.py":   "import cart\ndef pay(c):\n    c.close()\n",
		"door.py":   "def shut(d):\n    d.close()\n",
		"page.html": "{{ banner() }}\n",
	}.graph(t)}}
	g := graphOf(t, library)

	got, err := Impact(t.Context(), g, linked, nameOf("Cart.close"), Reach{})
	check(t, err)
	expect(t, "unresolved", placesIn(got.Unresolved), "till.py:3")
	expect(t, "repository", got.Unresolved.First[0].Repo, "app")

	got, err = Impact(t.Context(), g, linked, nameOf("banner"), Reach{})
	check(t, err)
	if got.NoUsers || !strings.Contains(got.Caveat, ":page.html:1") {
		t.Errorf("got %v and %q", got.NoUsers, got.Caveat)
	}

	files{"cart.py": "class Cart: pass\n"}.write(t, library.Root)
	got, err = ImpactOfDiff(t.Context(), graphOf(t, library), linked, git.Diff{From: "HEAD"}, []git.FileChange{{Path: "cart.py", Status: 'M'}}, Reach{})
	check(t, err)
	expect(t, "after a removal", placesIn(got.Unresolved), "till.py:3")
}
