package cli

import (
	"strings"
	"testing"
)

func TestTableAligns(t *testing.T) {
	var out strings.Builder
	new(app).table(&out, [][]string{
		{"日本語", "created", "a\x1b[2J\tb\nc"},
		{"e\u0301", "started, and so on", ""},
		{"abc", "linked", "x"},
	}, faintLabels)
	want := "日本語  created  a [2J b c\n" + "e\u0301       started, and so on\n" + "abc     linked   x\n"
	if out.String() != want {
		t.Errorf("got:\n%swant:\n%s", &out, want)
	}
}
