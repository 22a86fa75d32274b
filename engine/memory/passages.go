package memory

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mesh/engine/concurrent"
	"mesh/engine/embed"
	"mesh/engine/markdown"
)

// One vector for many sentences may be far from some of them, so a long memory also has one for each such passage.
const (
	longMemory      = 400 // bytes, as is the next
	shortestPassage = 25
	manySentences   = 5
	fewSentences    = 3
	nearlyAll       = 0.85
	maxPassages     = 32
)

// embedMemory returns the vectors of a memory's whole text, and then those of the passages that they do not stand for.
func embedMemory(ctx context.Context, embedder *embed.Embedder, embedText embedFunc, content string) ([]embed.Vector, error) {
	whole, err := embedText(ctx, content)
	if err != nil {
		return nil, err
	}
	passages := passagesOf(content)
	if len(passages) == 0 {
		return whole, nil
	}
	// A passage that is this close to the whole is found without a vector of its own, which would only favour long memories over short.
	closeToWhole := embedder.Calibration().Similar
	all := slices.Clone(whole)
	for _, passage := range passages {
		vectors, err := embedText(ctx, passage)
		if err != nil {
			return nil, err
		}
		for _, own := range vectors {
			isClose := func(v embed.Vector) bool { return embed.Similarity(own, v) >= closeToWhole }
			if own.Model() == embed.ModelOf(whole) && !slices.ContainsFunc(whole, isClose) { // the user may just have chosen another model
				all = append(all, own)
			}
		}
	}
	return all, nil
}

// beginEmbedding starts embedMemory in the background.
func beginEmbedding(ctx context.Context, embedder *embed.Embedder, content string) embed.Pending {
	return concurrent.Start(func() ([]embed.Vector, error) { return embedMemory(ctx, embedder, embedder.Embed, content) })
}

// passagesOf splits the prose of a long text into sentences, and joins those that are too short to stand alone or too many.
// Code or a log has none.
func passagesOf(content string) (passages []string) {
	if len(content) < longMemory {
		return nil
	}
	sentences := sentencesOf(content)
	if !isProse(sentences, len(content)) {
		return nil
	}

	least := max(shortestPassage, len(content)/maxPassages)
	passage := ""
	for _, sentence := range sentences {
		passage = strings.TrimSpace(passage + " " + sentence)
		if len(passage) >= least {
			passages = append(passages, passage)
			passage = ""
		}
	}
	if passage != "" {
		passages = append(passages, passage)
	}
	return passages
}

// sentencesOf also ends a sentence at the end of a line, and at a semicolon.
func sentencesOf(content string) (sentences []string) {
	for line := range markdown.ProseLines(content) {
		for _, sentence := range markdown.Sentences(line) {
			for clause := range strings.SplitAfterSeq(sentence, "; ") {
				sentences = append(sentences, strings.TrimSpace(clause))
			}
		}
	}
	return sentences
}

// isProse reports whether a text of some size has many whole sentences, or else a few that are nearly all of it.
// Those need no full stops, which notes often lack.
func isProse(sentences []string, size int) bool {
	var whole, plain, plainSize int
	for _, sentence := range sentences {
		if isWholeSentence(sentence) {
			whole++
		}
		if isPlainWords(sentence) {
			plain++
			plainSize += len(sentence)
		}
	}
	return whole >= manySentences || plain >= fewSentences && float64(plainSize) >= nearlyAll*float64(size)
}

// isPlainWords reports whether a text has several words, and little but letters and spaces.
func isPlainWords(text string) bool {
	const leastWords = 4
	plain := 0
	for _, r := range text {
		if unicode.IsLetter(r) || r == ' ' {
			plain += utf8.RuneLen(r)
		}
	}
	hasWords := len(strings.Fields(text)) >= leastWords || isWholeSentence(text)
	return hasWords && float64(plain) >= nearlyAll*float64(len(text))
}

// isWholeSentence also takes an item of a list, which often has no full stop.
func isWholeSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune(".!?。！？", last) || strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "* ")
}
