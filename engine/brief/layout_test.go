package brief

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"mesh/engine/markdown"
)

func randomSections(rng *rand.Rand) (sections []*section, lines map[string]bool) {
	lines = map[string]bool{}
	for range rng.IntN(8) {
		s := &section{heading: "Heading", noun: []string{"task", "memory", "notice"}[rng.IntN(3)], share: 1 + rng.IntN(6), notLoaded: rng.IntN(2) * rng.IntN(100_000)}
		for range rng.IntN(15) {
			long := strings.Repeat([]string{"word ", "語", "🚀", "x"}[rng.IntN(4)], 2+rng.IntN(1<<rng.IntN(12))) + "."
			s.add(long, "short.")
			lines["- "+long+"\n"], lines["- short.\n"] = true, true
		}
		sections = append(sections, s)
	}
	return sections, lines
}

func TestTheBudgetIsHardAndItemsAreWhole(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		budget := 1 + rng.IntN(1<<rng.IntN(13))
		sections, whole := randomSections(rng)
		text := layOut("# "+strings.Repeat("é", rng.IntN(150))+"\n", sections, budget)
		if markdown.Tokens(text) > budget || !utf8.ValidString(text) {
			t.Fatalf("%d tokens for a budget of %d:\n%s", markdown.Tokens(text), budget, text)
		}
		shown, offered := 0, 0
		for line := range strings.Lines(text) {
			if strings.HasPrefix(line, "- ") {
				if shown++; !whole[line] {
					t.Fatalf("an item was cut: %q", line)
				}
			}
		}
		for _, s := range sections {
			offered += len(s.entries) + s.notLoaded
		}
		if budget > 100 && strings.Contains(text, "Left out: ") != (shown < offered) {
			t.Fatalf("%d of %d items are shown in:\n%s", shown, offered, text)
		}
	}
}
