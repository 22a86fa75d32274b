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
	// The model's time grows with the text, and a long prompt says what it wants at its start, at its end or in a question.
	promptHead = 320
	promptTail = 160
	// A hit plainly bears on a prompt from either of these on.
	plainCoverage = 0.5
)

// ForPrompt picks the memories that plainly bear on a prompt, or on a question within it. The best for each comes first.
func ForPrompt(ctx context.Context, c caller.Caller, prompt, branch string, sources ...Source) ([]Memory, error) {
	if !slices.ContainsFunc(sources, Source.hasMemories) {
		return nil, nil
	}
	questions := questionsIn(prompt)
	if len(prompt) > promptHead+promptTail {
		prompt = prompt[:promptHead] + " " + prompt[len(prompt)-promptTail:]
	}

	var best, others []Memory
	for _, query := range append(questions, prompt) {
		found, err := bearingOn(ctx, c, query, branch, sources)
		if err != nil {
			return nil, err
		}
		first := firstN(found, 1)
		best = append(best, first...)
		others = append(others, found[len(first):]...)
	}
	var memories []Memory
	for _, m := range slices.Concat(best, others) {
		if !slices.Contains(idsOf(memories), m.ID) {
			memories = append(memories, m)
		}
	}
	return FirstWithOtherSides(memories, maxForPrompt), nil
}

func bearingOn(ctx context.Context, c caller.Caller, text, branch string, sources []Source) ([]Memory, error) {
	query, err := guard.Query(strings.ToValidUTF8(text, " "))
	if err != nil {
		return nil, nil //nolint:nilerr // there is nothing to search by
	}
	answer, err := Recall(ctx, c, Query{Query: query, Branch: branch}, sources...)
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
	return memories, nil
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
