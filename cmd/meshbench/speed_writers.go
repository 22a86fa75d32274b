package main

import (
	"context"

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
	return []float64{1000 * float64(len(written.waits)) / written.took}, err
}

func slowestWrites(ctx context.Context, b *bench) ([]float64, error) {
	written, err := b.writeAtOnce(ctx)
	if err != nil {
		return nil, err
	}
	return []float64{percentile(written.waits, 0.99)}, nil
}

// writeAtOnce has each server learn once for each run, after a first time that loads the model. Any error ends it.
func (b *bench) writeAtOnce(ctx context.Context) (written burst, err error) {
	var agents []*scratch.Agent
	for range writers {
		agent, err := b.Connect(ctx, "meshbench")
		if err != nil {
			return written, err
		}
		defer agent.Close()
		if err := learnNew(ctx, b, agent); err != nil {
			return written, err
		}
		agents = append(agents, agent)
	}
	texts := make([]string, writers*b.runs)
	for i := range texts {
		texts[i] = b.fresh.memory()
	}
	written.waits = make([]float64, len(texts))
	written.took, err = milliseconds(func() error {
		var writing errgroup.Group
		for first, agent := range agents {
			writing.Go(func() (err error) {
				for i := first; i < len(texts) && err == nil; i += writers {
					written.waits[i], err = milliseconds(func() error { return learn(ctx, agent, texts[i], "fact") })
				}
				return err
			})
		}
		return writing.Wait()
	})
	return written, err
}
