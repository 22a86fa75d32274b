package engine

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"mesh/engine/caller"
	"mesh/engine/code/index"
	"mesh/engine/code/survey"
)

// browsed is what an index keeps for a person who looks at it again and again.
type browsed struct {
	start       sync.Once
	ready       chan struct{} // closed when the first reading is over
	read, total atomic.Int64  // its files

	mu      sync.Mutex
	atlas   survey.Atlas
	atlasOf *index.Graph
}

// Readiness is how far the first reading of a work tree has come.
type Readiness struct {
	Ready       bool
	Read, Total int // files; zero until they are listed
}

// PrepareCode has the caller's code read in the background, and waits only a while for that. Later questions read just what has changed.
func (e *Engine) PrepareCode(ctx context.Context, c caller.Caller, patience time.Duration) (Readiness, error) {
	p, err := e.codebase(ctx, c, Reads)
	if err != nil {
		return Readiness{}, err
	}
	x, err := e.indexOf(ctx, p.Place)
	if err != nil {
		return Readiness{}, err
	}
	b := &x.browsed
	b.start.Do(func() {
		b.ready = make(chan struct{})
		settings, _ := p.Config() // status and the brief report what is wrong with it
		options := index.Options{Exclude: settings.Code.Exclude, Progress: func(done, total int) { b.total.Store(int64(total)); b.read.Store(int64(done)) }}
		x.filler.Go(func() {
			defer close(b.ready)
			_ = x.View(x.life, options, func(*index.Graph) error { return nil }) // the next question meets the same fault
		})
	})
	select {
	case <-b.ready:
		return Readiness{Ready: true}, nil
	case <-time.After(patience):
		return Readiness{Read: int(b.read.Load()), Total: int(b.total.Load())}, nil
	}
}

// Atlas gives the communities of the caller's code, which it works out once for each state of the files.
func (e *Engine) Atlas(ctx context.Context, c caller.Caller) (survey.Atlas, error) {
	return audited(ctx, e.codebase, c, "map", Reads, func(p *Project) (out survey.Atlas, err error) {
		x, err := e.indexOf(ctx, p.Place)
		if err != nil {
			return out, err
		}
		err = e.viewCode(ctx, p.Place, func(g *index.Graph) error {
			b := &x.browsed
			b.mu.Lock()
			defer b.mu.Unlock()
			if b.atlasOf != g {
				b.atlas, b.atlasOf = survey.NewAtlas(g), g
			}
			out = b.atlas
			return nil
		})
		return out, err
	})
}
