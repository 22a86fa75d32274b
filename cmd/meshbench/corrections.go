package main

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"mesh/cmd/internal/scratch"
)

// writersView is the part of mesh_learn's reply that shows older facts.
type writersView struct {
	MemoryID string `json:"memory_id"`
	Conflict struct {
		ExistingContent string `json:"existing_content"`
	}
	Similar []struct{ Content string }
}

func (v writersView) shown() []string {
	var texts []string
	if v.Conflict.ExistingContent != "" {
		texts = append(texts, v.Conflict.ExistingContent)
	}
	for _, similar := range v.Similar {
		texts = append(texts, similar.Content)
	}
	return texts
}

// corrections measures how often a writer is shown the fact that they correct, among all the others
// of a set, and how often they are shown anything for a fact on a new subject.
func (e evaluation) corrections(ctx context.Context, name, path string) error {
	rows, err := readRows[labelledPair](path)
	if err != nil || !slices.ContainsFunc(rows, labelledPair.isUnrelated) {
		return err
	}
	known, err := factsBeside(path)
	if err != nil {
		return err
	}

	shown := map[string]int{}
	tried := map[string]int{}
	err = e.withAgent(ctx, func(agent *scratch.Agent) error {
		for _, fact := range known {
			if err := agent.Call(ctx, "mesh_learn", learnArgs{name, fact}, nil); err != nil {
				return err
			}
		}
		for _, row := range rows {
			if row.Label != "conflict" && !row.isUnrelated() {
				continue
			}
			texts, err := shownFor(ctx, agent, learnArgs{name, row.B})
			if err != nil {
				return err
			}
			group := row.Label + ", " + row.Kind
			tried[group]++
			shown[group] += oneIf(slices.Contains(texts, row.A) || row.isUnrelated() && len(texts) > 0)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, group := range slices.Sorted(maps.Keys(tried)) {
		fmt.Fprintf(e.out, "%s  among %d facts  %s: shown for %d of %d\n", name, len(known), group, shown[group], tried[group])
	}
	return nil
}

// factsBeside lists the older fact of every pair in a split's set, and the unrelated facts of its other splits.
func factsBeside(split string) ([]string, error) {
	paths, err := filepath.Glob(filepath.Join(filepath.Dir(split), "*.jsonl"))
	if err != nil {
		return nil, err
	}
	var facts []string
	for _, path := range paths {
		rows, err := readRows[labelledPair](path)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if !row.isUnrelated() {
				facts = append(facts, row.A)
			} else if path != split {
				facts = append(facts, row.B)
			}
		}
	}
	return facts, nil
}

// shownFor learns a fact, returns the older ones in the reply, and forgets it again.
func shownFor(ctx context.Context, agent *scratch.Agent, fact learnArgs) ([]string, error) {
	var reply writersView
	if err := agent.Call(ctx, "mesh_learn", fact, &reply); err != nil {
		return nil, err
	}
	forget := struct {
		Namespace string `json:"namespace"`
		MemoryID  string `json:"memory_id"`
	}{fact.Namespace, reply.MemoryID}
	return reply.shown(), agent.Call(ctx, "mesh_forget", forget, nil)
}
