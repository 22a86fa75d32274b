package dashboard

import (
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// wordRun is a stretch of text that two versions share, or that only one of them has.
type wordRun struct {
	Text           string
	Removed, Added bool
}

// wordDiff lays one text over another, word by word.
func wordDiff(before, after string) (runs []wordRun) {
	a, b := splitWords(before), splitWords(after)
	add := func(words []string, run wordRun) {
		if run.Text = strings.Join(words, ""); run.Text != "" {
			runs = append(runs, run)
		}
	}
	at := 0
	for diffs := lcs.DiffLines(a, b); len(diffs) > 0; {
		d := diffs[0]
		// Changes with only a space between them read better as one.
		for diffs = diffs[1:]; len(diffs) > 0 && strings.TrimSpace(strings.Join(a[d.End:diffs[0].Start], "")) == ""; diffs = diffs[1:] {
			d.End, d.ReplEnd = diffs[0].End, diffs[0].ReplEnd
		}
		add(a[at:d.Start], wordRun{})
		add(a[d.Start:d.End], wordRun{Removed: true})
		add(b[d.ReplStart:d.ReplEnd], wordRun{Added: true})
		at = d.End
	}
	add(a[at:], wordRun{})
	return runs
}

// splitWords loses nothing. A space, a sign, or a character of a script without spaces is a word by itself.
func splitWords(text string) (words []string) {
	start, inWord := 0, false
	for i, r := range text {
		joins := unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
		if i > 0 && (!joins || !inWord) {
			words, start = append(words, text[start:i]), i
		}
		inWord = joins
	}
	return append(words, text[start:])
}
