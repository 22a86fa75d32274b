package syntax

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"mesh/engine/code/outline"
)

var sampleFiles = strings.Fields("a.py a.js a.ts a.tsx a.java a.rs a.c a.cpp a.cs a.rb a.php a.kt a.scala")

func readableSamples() []string {
	return slices.DeleteFunc(slices.Clone(sampleFiles), func(file string) bool { return !Reads(file) })
}

func checkSound(t *testing.T, file *outline.File) {
	t.Helper()
	for i, def := range file.Defs {
		if i > 0 && int(def.Parent) >= i || def.Name == "" || def.Line < 1 || def.EndLine < def.Line || !utf8.ValidString(def.Name+def.Signature+def.Doc) {
			t.Fatalf("%s: definition %d is %+v", file.Path, i, def)
		}
	}
	for _, ref := range file.Refs {
		if int(ref.From) >= len(file.Defs) || ref.Line < 1 || !isNamed(ref.Target) {
			t.Fatalf("%s: a reference is %+v", file.Path, ref)
		}
	}
}

func TestReads(t *testing.T) {
	for file, want := range map[string]bool{"a/B.PY": true, "a.d.ts": true, "a.go": false, "py": false, "a.py/b": false} {
		if Reads(file) != want {
			t.Errorf("Reads(%q) is not %v", file, want)
		}
	}
}

// Tree-sitter also finds the patterns that no tree of the grammar can fit.
func TestTreeSitterAcceptsTheQueries(t *testing.T) {
	for _, file := range readableSamples() {
		l := languageOf(filepath.Ext(file))()
		q, err := sitter.NewQuery(sitter.NewLanguage(l.grammar()), l.querySource())
		if err != nil {
			t.Errorf("%s: %v", file, err)
			continue
		}
		q.Close()
	}
}

func TestSyntaxErrorKeepsTheRest(t *testing.T) {
	file := Parse("a.py", []byte("def a():\r\n    \"\"\"One.\r\n    Two.\"\"\"\r\n    x = = 1\r\ndef b(): c()\r\n"))
	got := describe(file)
	if !file.Partial || !slices.Contains(got, "b calls c") || !slices.Contains(got, `a doc "One.\nTwo."`) {
		t.Errorf("partial is %v, with %q", file.Partial, got)
	}
}

func TestEmptyFile(t *testing.T) {
	for _, path := range readableSamples() {
		if file := Parse("src/"+path, nil); file.Partial || len(file.Defs) != 1 || file.Defs[0].Name != path {
			t.Errorf("got %+v", file)
		}
	}
}

func TestDeepNesting(t *testing.T) {
	const depth = 20_000
	for _, deep := range []string{
		strings.Repeat("f(", depth) + strings.Repeat(")", depth),
		"a" + strings.Repeat(".b()", depth),
		"a" + strings.Repeat("[0]", depth) + ".b()",
		strings.Repeat("{", depth),
	} {
		for _, path := range []string{"a.py", "a.ts", "a.c"} {
			file := Parse(path, []byte("x = "+deep+";\n"))
			checkSound(t, file)
			if !file.Partial {
				t.Errorf("%s: %.10s... is not partial", path, deep)
			}
		}
	}
}

func TestParsingStopsAtItsDeadline(t *testing.T) {
	source := strings.Repeat("def a(): pass\n", 1000)
	tree := parseTree(python().grammar(), source, source, -1)
	defer tree.close()
	if !tree.partial || len(tree.nodes) > 1000 {
		t.Errorf("partial is %v, with %d nodes", tree.partial, len(tree.nodes))
	}
}

func TestRandomTokens(t *testing.T) {
	words := strings.Split("a|B|é|MACRO|self|this|class|struct|def|fn|function|impl|for|in|let|import|use|from|export|typedef|namespace|template|operator|"+
		"int|(|)|{|}|[|]|<|>|.|,|;|:|::|=|=>|*|@|\"|'|\"s\"|\\|/*|*/|//|#|\n#if a\n|\n#else\n|\n#endif\n|\n#define |\n|\n  |a()|a.b|() {", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		var source []byte
		for range random.IntN(40) {
			source = append(append(source, words[random.IntN(len(words))]...), " "[:random.IntN(2)]...)
		}
		for _, path := range readableSamples() {
			checkSound(t, Parse(path, source))
		}
	}
}

func BenchmarkParse(b *testing.B) {
	source := []byte(strings.Repeat("class A(B):\n    def f(self, db: DB):\n        row = db.get(self.key)\n        return row.name\n", 500))
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		Parse("a.py", source)
	}
}

func BenchmarkCompileQuery(b *testing.B) {
	l := tsx()
	grammar := sitter.NewLanguage(l.grammar())
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			compileQuery(grammar, l.querySource())
		}
	})
	b.Run("tree-sitter", func(b *testing.B) {
		for b.Loop() {
			q, err := sitter.NewQuery(grammar, l.querySource())
			if err != nil {
				b.Fatal(err)
			}
			q.Close()
		}
	})
}

func TestMacroArgumentsLoseNoCall(t *testing.T) {
	for _, argument := range []string{
		"UPCAST(p, struct event, base)", "EXTRA(union cell, p)", "NEXT(p, const struct event *)", "timercmp(a, b, <=)", "a, ==, b", `"%" PRIu64 " of %" PRId32, n`,
		"sizeof(struct event), (struct event *)p, (unsigned int)n",
	} {
		for _, path := range []string{"a.c", "a.cc"} {
			if file := Parse(path, []byte("void f(void) {\n  g("+argument+");\n}\n")); file.Partial || !slices.Contains(describe(file), "f calls g") {
				t.Errorf("%s in %s: partial is %v, with %q", argument, path, file.Partial, describe(file))
			}
		}
	}
}
