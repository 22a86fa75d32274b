package main

import (
	"context"
	"fmt"
	"slices"

	"mesh/cmd/internal/scratch"
)

type labelledPair struct{ A, B, Label, Kind string }

// isUnrelated reports whether the row is a lone fact, on a subject that no other row has.
func (p labelledPair) isUnrelated() bool { return p.Label == "unrelated" }

// pairReply is what Mesh says when the second text of a pair is stored.
type pairReply struct {
	Status       string
	Deduplicated bool
	Similar      []struct{ ID string }
}

func (r pairReply) flagsConflict() bool { return r.Status == "stored_with_conflict" }

// pairTally compares the labels with the replies.
type pairTally struct {
	conflicts     int // labelled so
	flagged       int // said to conflict
	caught        int // both of those
	duplicates    int
	pointedOut    int // duplicates that were merged, or called similar
	wronglyMerged int
}

func (t *pairTally) add(label string, reply pairReply) {
	isConflict := label == "conflict"
	t.conflicts += oneIf(isConflict)
	t.flagged += oneIf(reply.flagsConflict())
	t.caught += oneIf(isConflict && reply.flagsConflict())
	if label == "duplicate" {
		t.duplicates++
		t.pointedOut += oneIf(reply.Deduplicated || len(reply.Similar) > 0)
	} else if reply.Deduplicated {
		t.wronglyMerged++
	}
}

func (e evaluation) pairs(ctx context.Context, name, path string) error {
	pairs, err := readRows[labelledPair](path)
	if err != nil {
		return err
	}
	pairs = slices.DeleteFunc(pairs, labelledPair.isUnrelated)
	var t pairTally
	err = e.withAgent(ctx, func(agent *scratch.Agent) error {
		for i, pair := range pairs {
			reply, err := storePair(ctx, agent, fmt.Sprint("pair-", i), pair)
			if err != nil {
				return err
			}
			t.add(pair.Label, reply)
			if e.misses && reply.flagsConflict() != (pair.Label == "conflict") {
				fmt.Fprintf(e.out, "miss (%s, %s): %q then %q\n", pair.Label, pair.Kind, pair.A, pair.B)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}

	fmt.Fprintf(e.out, "%s  %d pairs  conflict precision %.3f  recall %.3f  F1 %.3f  ", name, len(pairs),
		ratio(t.caught, t.flagged), ratio(t.caught, t.conflicts), ratio(2*t.caught, t.flagged+t.conflicts))
	fmt.Fprintf(e.out, "wrongly merged %d  duplicates merged or pointed out %d of %d\n", t.wronglyMerged, t.pointedOut, t.duplicates)
	return nil
}

type learnArgs struct {
	Namespace string `json:"namespace"`
	Content   string `json:"content"`
}

func storePair(ctx context.Context, agent *scratch.Agent, namespace string, pair labelledPair) (pairReply, error) {
	if err := agent.Call(ctx, "mesh_learn", learnArgs{Namespace: namespace, Content: pair.A}, nil); err != nil {
		return pairReply{}, err
	}
	var reply pairReply
	err := agent.Call(ctx, "mesh_learn", learnArgs{Namespace: namespace, Content: pair.B}, &reply)
	return reply, err
}
