package index

import (
	"slices"
	"strings"
	"testing"

	"mesh/engine/code/outline"
)

func TestEmbeddingText(t *testing.T) {
	longList := "# 2.0\n\n" + strings.Repeat("- Fixed.\n", 100)
	for _, c := range []struct{ path, source, want string }{
		{"shop.py", "async def pay_bill(self, bill: Bill, card: Card) -> None: pass", "pay bill. card"},
		{"shop.py", "def pay_bill(card):\n    \"\"\"Charges once (no retry).\"\"\"", "pay bill. Charges once (no retry)."},
		{"Shop.java", "class Shop { public Receipt payBill(Card card) { return null; } }", "shop pay bill. receipt card"},
		{"test_shop.py", "def test_pay_bill(tmp_path): pass", "test pay bill"},
		{"shop.py", "LIMIT = 3", ""},
		{"pay.md", "# Paying\n\nDon't **retry** [`pay_bill`](https://example.com/a): 支付。", "Paying. Don't retry pay bill 支付"},
		{"pay.rst", "Paying\n======\n\n.. note:: See :class:`Card`.\n", "Paying. See Card"},
		{"fixes.md", longList, "2.0." + strings.Repeat(" Fixed", 100)},
		{"CHANGELOG.md", longList, "2.0. " + strings.Repeat("Fixed ", longestSummary/len("Fixed "))},
	} {
		f, parsed := parsedFile(c.path, c.source)
		last := len(parsed.Defs) - 1
		text := Text{Signature: parsed.Defs[last].Signature, Doc: parsed.Defs[last].Doc}
		if got := EmbeddingText(Symbol{f, int32(last)}, text); got != c.want {
			t.Errorf("%s in %s gives %q, want %q", c.source, c.path, got, c.want)
		}
	}
}

func TestCodeIsEmbeddedFirstAndTestsLast(t *testing.T) {
	var got []int
	for _, path := range []string{"shop/news.py", "docs/change-detection.md", "docs/news.rst", "CHANGES.md", "tests/test_shop.py"} {
		f, _ := parsedFile(path, "# Shop\n")
		got = append(got, stageOf(f))
	}
	if want := []int{codeStage, documentStage, testStage, testStage, testStage}; !slices.Equal(got, want) {
		t.Errorf("the stages are %v, want %v", got, want)
	}
}

func parsedFile(path, source string) (*File, *outline.File) {
	parsed, state := parse(path, []byte(source))
	f := &File{Path: path, State: state}
	f.setParsed(parsed)
	return f, parsed
}
