package survey

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mesh/engine/config"
)

func wantPlaces(t *testing.T, m Map, want ...string) {
	t.Helper()
	var got []string
	for _, group := range m.Findings {
		for _, place := range group.Places {
			got = append(got, place.At+" "+place.Note)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestConventionsAreTheRepositorysOwn(t *testing.T) {
	files := tree{
		"odd.py":      "import unittest\ndef load_user(): pass\ndef run(): pass\nclass Case(unittest.TestCase):\n    def setUp(self): pass\n",
		"test_odd.py": "def test_it(): pass\n",
		"odd.tsx":     "function UserCard() {}\nfunction _parse_http_url() {}\n",
		"few.go":      "package a\nfunc load_user() {}\nfunc LoadAll() {}\n",
	}
	for i := range 20 {
		files["usual.py"] += fmt.Sprintf("def loadItem%d(): pass\nclass K%[1]d:\n    def get_it(self): pass\n", i)
		files["usual.ts"] += fmt.Sprintf("function loadItem%d() {}\n", i)
	}
	wantPlaces(t, draw(t, files.index(t), Request{Report: Conventions}),
		"odd.py:2 load_user, not loadUser", "odd.tsx:2 _parse_http_url, not _parseHttpUrl")
	if got := snakeCase.restyle("parseHTTPHeader"); got != "parse_http_header" {
		t.Errorf("got %q", got)
	}
}

func TestRulesJudgeDirectImports(t *testing.T) {
	g := tree{
		"db/rows.ts":      "export function rows() {}\n",
		"db/more.ts":      "import { rows } from './rows'\n",
		"api/index.ts":    "export { rows } from '../db/rows'\n",
		"ui/good.ts":      "import { rows } from '../api'\nimport pgx from 'pgx'\nrows()\n",
		"ui/bad.ts":       "import { rows } from '../db/rows'\nimport { Pool } from 'pg/lib'\n",
		"ui/bad.test.ts":  "import { rows } from '../db/rows'\n",
		"ui/view.py":      "from django import db\nfrom django import forms\n",
		"ui/Page.java":    "package shop;\nclass Page {\n  Table table;\n}\n",
		"db/Table.java":   "package shop;\nclass Table {}\n",
		"go.mod":          "module shop\n",
		"db/db.go":        "package db\n",
		"ui/ui.go":        "package ui\nimport _ \"shop/db\"\n",
		"parts/a/one.ts":  "import './two'\nimport '../b/one'\n",
		"parts/a/two.ts":  "export const two = 2\n",
		"parts/b/one.ts":  "export const one = 1\n",
		"parts/b/more.ts": "import './one'\n",
	}.index(t)
	verdict, err := CheckImports(g, []config.ImportRule{
		{From: config.Paths{"ui/**"}, Deny: config.Paths{"db/**", "pg", "django.db"}},
		{From: config.Paths{"**", "!ui/"}, Deny: config.Paths{"./db/**"}},
		{From: config.Paths{"parts/*"}, Deny: config.Paths{"parts/*"}},
		{From: config.Paths{"iu"}, Deny: config.Paths{"db"}},
	})
	check(t, err)
	var got []string
	for _, b := range verdict.Breaches {
		got = append(got, placeOf(b.File, b.Line)+" "+b.Target)
	}
	want := []string{
		"ui/Page.java:3 db/Table.java", "ui/bad.ts:1 db/rows.ts", "ui/bad.ts:2 pg", "ui/ui.go:2 db/", "ui/view.py:1 django.db",
		"api/index.ts:1 db/rows.ts", "parts/a/one.ts:2 parts/b/one.ts",
	}
	if !slices.Equal(got, want) || len(verdict.Idle) != 1 {
		t.Errorf("got %q and %q, want %q and one idle rule", got, verdict.Idle, want)
	}
}

func TestCyclesLeaveOutImportsThatLoadNothing(t *testing.T) {
	g := tree{
		"a.py":            "import b\nimport c\nimport d\n",
		"b.py":            "def f():\n    import a\n",
		"c.py":            "if TYPE_CHECKING:\n    from a import (\n        x,\n    )\n",
		"d.py":            "from a import (\n    x,\n)\n",
		"app.py":          "from app.main import run\n",
		"app/__init__.py": "x = 1\n",
		"app/main.py":     "from . import x\ndef run(): pass\n",
		"web/a.ts":        "import './b'\nimport './c'\nimport './d'\nexport type A = 1\n",
		"web/b.ts":        "import type {\n  A,\n} from './a'\n",
		"web/c.ts":        "import { type A } from './a'\n",
		"web/d.ts":        "const a = await import('./a')\n",
		"x/m/M.java":      "package m;\nimport n.N;\npublic class M {}\n",
		"x/n/N.java":      "package n;\npublic class N {}\n",
		"x/n/O.java":      "package n;\nimport m.M;\nclass O {}\n",
	}.index(t)
	wantPlaces(t, draw(t, g, Request{Report: Drift}), "a.py:3 a.py → d.py → a.py", "x/m/M.java:2 m/ → n/ → m/")
}

func TestCyclesInGoRubyAndRust(t *testing.T) {
	g := tree{
		"go.mod":      "module m\n",
		"p/p.go":      "package p\nimport (\n_ \"m/q\"\n_ \"m/r\"\n)\n",
		"q/q.go":      "package q\nimport _ \"m/p\"\n",
		"r/gen.go":    "//go:build ignore\npackage main\nimport _ \"m/p\"\n",
		"r/r.go":      "package r\n",
		"r/r_test.go": "package r_test\nimport _ \"m/p\"\n",
		"a.rb":        "require_relative 'b'\nrequire_relative 'c'\n",
		"b.rb":        "require_relative 'a'\n",
		"c.rb":        "autoload :A, './a'\ndef f\n  require_relative 'a'\nend\n",
		"src/lib.rs":  "mod a;\nmod b;\nmod c;\npub use a::A;\npub struct Top;\n",
		"src/a.rs":    "use crate::{\n    b::B,\n    c::C,\n};\npub struct A;\n",
		"src/b.rs":    "use crate::a::A;\npub struct B;\n",
		"src/c.rs":    "use crate::Top;\npub struct C;\nmod tests {\n    use crate::a::A;\n}\n",
	}.index(t)
	wantPlaces(t, draw(t, g, Request{Report: Drift}), "a.rb:1 a.rb → b.rb → a.rb", "p/p.go:3 p/ → q/ → p/", "src/a.rs:2 a.rs → b.rs → a.rs")
}

func TestTestsReachThroughCallsAndOverrides(t *testing.T) {
	g := tree{
		"test_a.py": "from base import Base\ndef test(b: Base):\n    b.run()\n",
		"base.py":   "class Base:\n    def run(self): pass\n",
		"impl.py":   "from base import Base\nfrom deep import go\nfrom far import no\nclass Impl(Base):\n    def run(self): go()\ndef idle(): no()\n",
		"deep.py":   "def go(): pass\n",
		"far.py":    "def no(): pass\n",
	}.index(t)
	reached := newScope(g, ".").reachedByTests()
	if !reached[g.File("deep.py")] || reached[g.File("far.py")] {
		t.Errorf("deep.py is reached: %v; far.py: %v", reached[g.File("deep.py")], reached[g.File("far.py")])
	}
}

func TestRisksAreInTheProjectsOwnCode(t *testing.T) {
	const risky = "def run(a):\n    eval(a)\n    eval(a + a)\n"
	files := tree{"app/run.py": risky, "tests/a.py": risky, "app/fixtures.py": risky, "vendored-api/a.py": risky, "static/lib/a.js": "eval(a)\n"}
	for i := range 5 {
		files[fmt.Sprintf("lib/p%d/__init__.py", i)] = risky
	}
	wantPlaces(t, draw(t, files.index(t), Request{Report: Risks}), "app/run.py:2 in run, which has 1 more")
}

func TestARuleThatCouldNeverFailIsPointedOut(t *testing.T) {
	g := tree{"ui/a.ts": "import '../db/b'\nimport '@aws-sdk/client-s3'\n", "db/b.ts": "export const b = 1\n"}.index(t)
	denying := func(paths ...string) (Verdict, error) {
		return CheckImports(g, []config.ImportRule{{From: config.Paths{"ui/"}, Deny: paths}})
	}
	for _, malformed := range []string{"db/[a-z", `db\`} {
		if _, err := denying(malformed); err == nil {
			t.Errorf("%q was accepted", malformed)
		}
	}
	verdict, err := denying("bd/", "db/*", "pg", "@aws-sdk/*")
	check(t, err)
	if len(verdict.Breaches) != 2 || len(verdict.Idle) != 1 || !strings.Contains(verdict.Idle[0], `denies "bd/"`) {
		t.Errorf("got %+v", verdict)
	}
}

func TestRisksLeaveOutTranslationsAndSettingsForCI(t *testing.T) {
	const key = `"api_key": "Zq8vN3kLw7Rt2YbX5mHc9JdF"`
	g := tree{"lang/sv.json": "{" + key + "}\n", "ci-config/a.json": "{" + key + "}\n", "lang/a.py": "a = {" + key + "}\n"}.index(t)
	found := draw(t, g, Request{Report: Risks}).Findings
	if len(found) != 1 || found[0].Total != 1 || found[0].Places[0].At != "lang/a.py:1" {
		t.Errorf("got %+v", found)
	}
}
