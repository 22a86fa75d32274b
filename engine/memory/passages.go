package memory

import (
	"context"
	"strings"
	"sync"

	"mesh/engine/embed"
	"mesh/engine/markdown"
)

// One vector for many sentences is close to none of them, so a long memory also has one for each passage. Lengths are in bytes.
const (
	longMemory      = 400
	shortestPassage = 40
	maxPassages     = 32
)

// embedMemory returns the vectors of a memory's whole text, and then those of its passages.
func embedMemory(ctx context.Context, embedText embedFunc, content string) ([]embed.Vector, error) {
	var all []embed.Vector
	for _, text := range append([]string{content}, passagesOf(content)...) {
		vectors, err := embedText(ctx, text)
		if err != nil {
			return nil, err
		}
		all = append(all, vectors...)
	}
	return all, nil
}

// beginEmbedding starts embedMemory in the background.
func (s *Store) beginEmbedding(ctx context.Context, content string) embed.Pending {
	pending := sync.OnceValues(func() ([]embed.Vector, error) { return embedMemory(ctx, s.embedder.Embed, content) })
	go pending() //nolint:errcheck // the caller reads the result
	return pending
}

// passagesOf splits the prose of a long text into sentences, and joins those that are too short to stand alone or too many.
func passagesOf(content string) (passages []string) {
	if len(content) < longMemory {
		return nil
	}
	least := max(shortestPassage, len(content)/maxPassages)
	passage := ""
	for line := range markdown.ProseLines(content) {
		for _, sentence := range markdown.Sentences(line) {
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
	if len(passages) == 1 { // the whole text's vector serves
		return nil
	}
	return passages
}
