package dashboard

import (
	"errors"
	"slices"
	"strings"

	"mesh/engine/field"
	"mesh/engine/memory"
)

func patternsPage() page {
	return page{
		Name:    "patterns",
		Title:   "Patterns",
		Key:     "p",
		view:    viewPatterns,
		actions: map[string]action{"answer": answerGap},
	}
}

type patternsView struct {
	memory.Patterns
	Gaps    []gapRow
	Private int // memories that are left out
}

type gapRow struct {
	memory.Gap
	ID string // keeps what is being typed with its question
}

func viewPatterns(r *request) (any, error) {
	out, err := r.engine.Memories.Patterns(r.ctx, r.caller, struct{}{})
	if err != nil {
		return nil, err
	}
	view := patternsView{Patterns: out.Patterns}
	for _, gap := range out.MemoryGaps {
		view.Gaps = append(view.Gaps, gapRow{gap, memory.IDOf(gap.Query)})
	}
	slices.SortStableFunc(view.TopTopics, func(a, b memory.Topic) int { return b.Count - a.Count })
	counts, err := r.engine.Memories.Count(r.ctx, r.caller)
	if err != nil {
		return nil, err
	}
	view.Private = counts.Private
	return view, nil
}

// answerGap stores the question with its answer, so that the memory makes sense alone and that question finds it.
func answerGap(r *request) (string, error) {
	question := r.Value("question")
	answer := r.Value("answer")
	if answer == "" {
		return "", field.Errorf("answer", " is empty: write what an agent should be told")
	}
	if !strings.HasSuffix(question, "?") {
		question += ":"
	}
	notice, _, err := remember(r, memory.Draft{Content: question + " " + answer})
	if fault, isOfField := errors.AsType[*field.Error](err); isOfField {
		return "", field.Errorf("answer", "%s", fault.Predicate())
	}
	return notice, err
}
