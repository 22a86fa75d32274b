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

// wordDiff compares two texts word by word.
func wordDiff(before, after string) []wordRun {
	var runs []wordRun
	add := func(words []string, run wordRun) {
		run.Text = strings.Join(words, "")
		if run.Text != "" {
			runs = append(runs, run)
		}
	}
	oldWords := splitWords(before)
	newWords := splitWords(after)
	at := 0
	for _, diff := range mergeAcrossSpaces(lcs.DiffLines(oldWords, newWords), oldWords) {
		add(oldWords[at:diff.Start], wordRun{})
		add(oldWords[diff.Start:diff.End], wordRun{Removed: true})
		add(newWords[diff.ReplStart:diff.ReplEnd], wordRun{Added: true})
		at = diff.End
	}
	add(oldWords[at:], wordRun{})
	return runs
}

// mergeAcrossSpaces joins changes that have only spaces between them, which read better as one.
func mergeAcrossSpaces(diffs []lcs.Diff, oldWords []string) []lcs.Diff {
	var merged []lcs.Diff
	for _, diff := range diffs {
		if len(merged) > 0 {
			last := &merged[len(merged)-1]
			between := strings.Join(oldWords[last.End:diff.Start], "")
			if strings.TrimSpace(between) == "" {
				last.End = diff.End
				last.ReplEnd = diff.ReplEnd
				continue
			}
		}
		merged = append(merged, diff)
	}
	return merged
}

// splitWords returns pieces that join up to the text again.
// A space, a sign, or a character of a script without spaces is a word by itself.
func splitWords(text string) []string {
	var words []string
	start := 0
	inWord := false
	for i, r := range text {
		continuesWord := inWord && isWordRune(r)
		if i > 0 && !continuesWord {
			words = append(words, text[start:i])
			start = i
		}
		inWord = isWordRune(r)
	}
	return append(words, text[start:])
}

func isWordRune(r rune) bool {
	if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
		return false
	}
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}
