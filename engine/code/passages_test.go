package code

import (
	"strings"
	"testing"

	"mesh/engine/code/index"
)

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
		{".github/ISSUE_TEMPLATE/bug.md", false, false},
		{"docs/pull_request_template.md", false, false},
		{"parser/testdata/page.md", false, false},
	} {
		f := &index.File{Path: c.path, Language: "Markdown"}
		if isProse(f) != c.prose || isDecisionRecord(f) != c.decision {
			t.Errorf("%s: prose is %v, and decision %v", c.path, isProse(f), isDecisionRecord(f))
		}
	}
}

func TestQuoteOf(t *testing.T) {
	filler := strings.Repeat("- Something else was changed.\n", 20)
	for _, c := range []struct{ name, section, want string }{
		{"a short section", "Retries wait.\n\nThey stop at five.", "Retries wait. They stop at five."},
		{"a long list", filler + "- Retries wait.\n" + filler, "- Retries wait."},
		{"a table of contents", "1. [Retries](#retries)\r\n   * [Limits](#limits)", ""},
		{"an item that says more", "- [Retries](#retries) wait.", "- [Retries](#retries) wait."},
	} {
		if got := quoteOf(c.section, []string{"retries"}); got != c.want {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}

func TestOnlyADecisionRecordIsQuotedTwice(t *testing.T) {
	for kind, want := range map[PassageKind]bool{FromDocument: true, FromDecision: false} {
		first := candidate{Passage: Passage{Kind: kind, Title: "Context"}, file: "queue.md"}
		second := candidate{Passage: Passage{Kind: kind, Title: "Decision"}, file: "queue.md"}
		if second.repeats(first) != want {
			t.Errorf("%s: want %v", kind, want)
		}
	}
}
