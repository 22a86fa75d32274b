package memory

import (
	"context"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"mesh/engine/embed"
	"mesh/engine/markdown"
)

// One vector for many sentences may be far from some of them, so a long memory also has one for each such passage.
const (
	longMemory      = 400 // bytes, as is the next
	shortestPassage = 25
	manySentences   = 5
	maxPassages     = 32
)

// embedMemory returns the vectors of a memory's whole text, and then those of the passages that they do not stand for.
func (s *Store) embedMemory(ctx context.Context, embedText embedFunc, content string) ([]embed.Vector, error) {
	whole, err := embedText(ctx, content)
	if err != nil {
		return nil, err
	}
	// A passage that is this close to the whole is found without a vector of its own, which would only favour long memories over short.
	closeToWhole := s.embedder.Calibration().Similar
	all := slices.Clone(whole)
	for _, passage := range passagesOf(content) {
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
func (s *Store) beginEmbedding(ctx context.Context, content string) embed.Pending {
	pending := sync.OnceValues(func() ([]embed.Vector, error) { return s.embedMemory(ctx, s.embedder.Embed, content) })
	go pending() //nolint:errcheck // the caller reads the result
	return pending
}

// passagesOf splits the prose of a long text into sentences, and joins those that are too short to stand alone or too many.
// A text with few whole sentences, such as code or a log, has none.
func passagesOf(content string) (passages []string) {
	if len(content) < longMemory {
		return nil
	}
	least := max(shortestPassage, len(content)/maxPassages)
	passage := ""
	sentences := 0
	for line := range markdown.ProseLines(content) {
		for _, sentence := range markdown.Sentences(line) {
			if isWholeSentence(sentence) {
				sentences++
			}
			passage = strings.TrimSpace(passage + " " + sentence)
			if len(passage) >= least {
				passages = append(passages, passage)
				passage = ""
			}
		}
	}
	if passage != "" {
		passages = append(passages, passage)
	}
	if sentences < manySentences {
		return nil
	}
	return passages
}

// isWholeSentence also takes an item of a list, which often has no full stop.
func isWholeSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune(".!?。！？", last) || strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "* ")
}
