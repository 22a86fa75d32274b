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

func (e evaluation) pairs(ctx context.Context, name, path string) error {
	pairs, err := readRows[labelledPair](path)
	if err != nil {
		return err
	}
	pairs = slices.DeleteFunc(pairs, labelledPair.isUnrelated)
	var conflicts, flagged, caught, wronglyMerged, duplicates, pointedOut int
	err = e.withAgent(ctx, func(agent *scratch.Agent) error {
		for i, pair := range pairs {
			var reply struct {
				Status       string
				Deduplicated bool
				Similar      []struct{ ID string }
			}
			namespace := fmt.Sprint("pair-", i)
			if err := agent.Call(ctx, "mesh_learn", lesson{namespace, pair.A}, nil); err != nil {
				return err
			}
			if err := agent.Call(ctx, "mesh_learn", lesson{namespace, pair.B}, &reply); err != nil {
				return err
			}
			said, is := reply.Status == "stored_with_conflict", pair.Label == "conflict"
			conflicts, flagged, caught = conflicts+count(is), flagged+count(said), caught+count(said && is)
			duplicates += count(pair.Label == "duplicate")
			pointedOut += count(pair.Label == "duplicate" && (reply.Deduplicated || len(reply.Similar) > 0))
			wronglyMerged += count(pair.Label != "duplicate" && reply.Deduplicated)
			if e.misses && said != is {
				fmt.Fprintf(e.out, "miss (%s, %s): %q then %q\n", pair.Label, pair.Kind, pair.A, pair.B)
			}
		}
		return nil
	})
	fmt.Fprintf(e.out, "%s  %d pairs  conflict precision %.3f  recall %.3f  F1 %.3f  wrongly merged %d  duplicates merged or pointed out %d of %d\n",
		name, len(pairs), ratio(caught, flagged), ratio(caught, conflicts), ratio(2*caught, flagged+conflicts), wronglyMerged, pointedOut, duplicates)
	return err
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
