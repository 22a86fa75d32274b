package main

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"mesh/cmd/internal/scratch"
)

const writers = 16

// burst is what came of many servers that each learned as fast as it could.
type burst struct {
	waits []float64 // for each acknowledgement, in milliseconds
	took  float64
}

func writesPerSecond(ctx context.Context, b *bench) ([]float64, error) {
	written, err := b.writeAtOnce(ctx)
	if err != nil {
		return nil, err
	}
	return []float64{1000 * float64(len(written.waits)) / written.took}, nil
}

func slowestWrites(ctx context.Context, b *bench) ([]float64, error) {
	written, err := b.writeAtOnce(ctx)
	if err != nil {
		return nil, err
	}
	return []float64{percentile(written.waits, 0.99)}, nil
}

// writeAtOnce has each server learn once for each run, after a first time that loads the model. Any error ends it.
func (b *bench) writeAtOnce(ctx context.Context) (burst, error) {
	var agents []*scratch.Agent
	for range writers {
		agent, err := b.Connect(ctx, "meshbench")
		if err != nil {
			return burst{}, err
		}
		defer agent.Close()
		if err := learnNew(ctx, b, agent); err != nil {
			return burst{}, err
		}
		agents = append(agents, agent)
	}
	texts := make([]string, writers*b.runs)
	for i := range texts {
		texts[i] = b.fresh.memory()
	}

	waits := make([]float64, len(texts))
	start := time.Now()
	var group errgroup.Group
	for first, agent := range agents {
		group.Go(func() error {
			for i := first; i < len(texts); i += writers {
				wait, err := milliseconds(func() error { return learn(ctx, agent, texts[i], "fact") })
				if err != nil {
					return err
				}
				waits[i] = wait
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return burst{}, err
	}
	return burst{waits: waits, took: millisecondsSince(start)}, nil
}
