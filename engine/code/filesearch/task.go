package filesearch

import (
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/identifier"
)

// task is a request in plain words, taken apart.
type task struct {
	text  string
	words []keyword
	names []string // what is written like an identifier
}

// keyword is a word to look for.
type keyword struct {
	index.Word
	weight float64 // from 0 to 1
}

func parseTask(text string) task {
	const mostWords, mostNames = 200, 20 // each costs a pass over the files, and a task may be a pasted log
	t := task{text: text}
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return !identifier.IsPart(r) }) {
		isCode := identifier.LooksLikeCode(name) && !identifier.IsAcronym(name)
		if isCode && !slices.Contains(t.names, name) && len(t.names) < mostNames {
			t.names = append(t.names, name)
		}
	}

	for _, word := range index.WordsOf(text) {
		isListed := slices.ContainsFunc(t.words, func(k keyword) bool { return k.Hash == word.Hash })
		if !isListed && len(t.words) < mostWords {
			t.words = append(t.words, keyword{Word: word, weight: 1})
		}
	}
	return t
}
