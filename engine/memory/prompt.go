package memory

import (
	"context"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
)

const (
	maxForPrompt = 3
	// The model's time grows with the text, and a long prompt says what it wants at its start or its end.
	promptHead = 320
	promptTail = 160
	// A hit plainly bears on a prompt from either of these on.
	plainCoverage = 0.5
)

// ForPrompt picks the memories that plainly bear on a prompt.
func ForPrompt(ctx context.Context, c caller.Caller, prompt, branch string, sources ...Source) ([]Memory, error) {
	if len(prompt) > promptHead+promptTail {
		prompt = prompt[:promptHead] + " " + prompt[len(prompt)-promptTail:]
	}
	prompt, err := guard.Query(strings.ToValidUTF8(prompt, " "))
	if err != nil || !slices.ContainsFunc(sources, Source.hasMemories) {
		return nil, nil //nolint:nilerr // there is nothing to search by, or in
	}
	answer, err := Recall(ctx, c, Query{Query: prompt, Branch: branch, skipRerank: true}, sources...)
	if err != nil {
		return nil, err
	}

	var memories []Memory
	for _, hit := range answer.Results {
		isPlain := hit.match.Cosine >= sources[0].Store.embedder.Calibration().ForPrompt || hit.match.Coverage >= plainCoverage || hit.match.Exact
		if isPlain && hit.Holds() {
			memories = append(memories, hit.Memory)
		}
	}
	return FirstWithOtherSides(memories, maxForPrompt), nil
}

func (s Source) hasMemories() bool {
	count, err := store.Tally(s.Store.db, "memories")
	return count > 0 || err != nil // the search reports it
}

// Holds reports whether the memory is fit to be shown unasked: it has not faded, nor been abandoned.
// One that a commit has made stale still is, with its mark, since it is about to be relied on.
func (m Memory) Holds() bool {
	return m.EffectiveConfidence >= staleBelow && m.Standing != standing.Abandoned
}
