package code

import (
	"testing"

	"mesh/engine/code/index"
)

func TestStemOf(t *testing.T) {
	for _, file := range []string{
		"Cart.go", "Cart_test.go", "tests/test_Cart.py", "Cart.spec.tsx", "src/test/CartTest.java", "spec/Cart_spec.rb", "test/test-Cart.c",
	} {
		if got := stemOf(file); got != "Cart" {
			t.Errorf("%s: got %q", file, got)
		}
	}
}

func TestKindsOfDocument(t *testing.T) {
	for _, c := range []struct {
		path            string
		prose, decision bool
	}{
		{"README.md", true, false},
		{".github/CONTRIBUTING.md", true, false},
		{"docs/ADR/0001-queue.md", true, true},
		{"doc/architecture-decisions/queue.md", true, true},
		{"adr-7.md", true, true},
		{"padre/notes.md", true, false},
		{"web/CLAUDE.md", false, false},
		{".github/copilot-instructions.md", false, false},
		{".cursor/rules/style.mdc", false, false},
		{"parser/testdata/page.md", false, false},
	} {
		f := &index.File{Path: c.path, Language: "Markdown"}
		if isProse(f) != c.prose || isDecisionRecord(f) != c.decision {
			t.Errorf("%s: prose is %v, and decision %v", c.path, isProse(f), isDecisionRecord(f))
		}
	}
}
