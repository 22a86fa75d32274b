package dashboard

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAWordDiffHoldsBothTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"port", "5432", " ", " ", "\n", ",", "é", "数据", "a_b"}
	text := func() string {
		var b strings.Builder
		for range random.IntN(1 << random.IntN(10)) {
			b.WriteString(words[random.IntN(len(words))])
		}
		return b.String()
	}
	for range 500 {
		before, after := text(), text()
		var a, b string
		for _, run := range wordDiff(before, after) {
			if !run.Added {
				a += run.Text
			}
			if !run.Removed {
				b += run.Text
			}
		}
		if a != before || b != after {
			t.Fatalf("%q and %q came back as %q and %q", before, after, a, b)
		}
	}
}
