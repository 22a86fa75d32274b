package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"mesh/cmd/internal/scratch"
)

// factSet is facts that are all true at the commit Base, with what became of them at Tip.
type factSet struct {
	Base  string         `json:"base"`
	Tip   string         `json:"tip"`
	Facts []labelledFact `json:"facts"`
}

// labelledFact is what an agent stores, and whether it still holds at the tip.
type labelledFact struct {
	Text   string   `json:"text"`
	Files  []string `json:"files"`
	Holds  bool     `json:"holds"`
	Reason string   `json:"reason"`
	Kind   string   `json:"-"` // the template, if it came from one
}

func readFactSet(path string) (factSet, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return factSet{}, err
	}
	var set factSet
	if err := json.Unmarshal(data, &set); err != nil {
		return factSet{}, fmt.Errorf("reading %s: %w", path, err)
	}
	if set.Base == "" || set.Tip == "" {
		return factSet{}, fmt.Errorf("%s must name a base and a tip", path)
	}
	return set, nil
}

// storedFact is a fact and its memory. It has no id if Mesh merged it into another memory.
type storedFact struct {
	labelledFact
	id string
}

func storeFacts(ctx context.Context, agent *scratch.Agent, facts []labelledFact) ([]storedFact, error) {
	type request struct {
		Content string   `json:"content"`
		Files   []string `json:"files,omitempty"`
	}
	stored := make([]storedFact, len(facts))
	for i, fact := range facts {
		var reply learnReply
		if err := agent.Call(ctx, "mesh_learn", request{fact.Text, fact.Files}, &reply); err != nil {
			return nil, fmt.Errorf("storing %q: %w", fact.Text, err)
		}
		stored[i].labelledFact = fact
		if !reply.Deduplicated {
			stored[i].id = reply.ID
		}
	}
	return stored, nil
}

// verdict is what a recall says of one memory.
type verdict struct {
	ID          string          `json:"id"`
	Stale       bool            `json:"is_stale"`
	StaleReason string          `json:"stale_reason"`
	NeedsCheck  json.RawMessage `json:"needs_check"` // left out when there is no doubt
}

func (v verdict) flagged() bool { return v.Stale || len(v.NeedsCheck) > 0 }

// outcome is a fact's label beside Mesh's verdict. A fact that was not recalled is not flagged.
type outcome struct {
	labelledFact
	verdict
}

func (o outcome) recalled() bool { return o.ID != "" }

func recallFacts(ctx context.Context, agent *scratch.Agent, facts []storedFact) ([]outcome, error) {
	outcomes := make([]outcome, len(facts))
	for i, fact := range facts {
		found, err := recallVerdict(ctx, agent, fact)
		if err != nil {
			return nil, fmt.Errorf("recalling %q: %w", fact.Text, err)
		}
		outcomes[i] = outcome{fact.labelledFact, found}
	}
	return outcomes, nil
}

func recallVerdict(ctx context.Context, agent *scratch.Agent, fact storedFact) (verdict, error) {
	request := struct {
		Query string `json:"query"`
		N     int    `json:"n"`
	}{fact.Text, 50}
	var reply struct {
		Results []verdict `json:"results"`
		Weak    []verdict `json:"other_possible_memories"`
	}
	if err := agent.Call(ctx, "mesh_recall", request, &reply); err != nil {
		return verdict{}, err
	}
	for _, hit := range slices.Concat(reply.Results, reply.Weak) {
		if strings.HasPrefix(fact.id, hit.ID) { // replies shorten ids
			return hit, nil
		}
	}
	return verdict{}, nil
}
