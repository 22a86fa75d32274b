package codemap

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"mesh/engine/caller"
	"mesh/engine/code/index"
	"mesh/engine/code/survey"
	"mesh/engine/project"
)

// browsedIndex is what is kept for a person who looks at one index again and again, as on the dashboard.
type browsedIndex struct {
	firstRead             sync.Once
	firstReadDone         chan struct{}
	filesRead, filesTotal atomic.Int64

	mu      sync.Mutex
	atlas   survey.CommunityGraph
	atlasOf *index.Graph
}

func (o *Ops) browsedState(x *project.Index) *browsedIndex {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.browsed[x] == nil {
		o.browsed[x] = &browsedIndex{firstReadDone: make(chan struct{})}
	}
	return o.browsed[x]
}

// Readiness is how far the first reading of a work tree has come.
type Readiness struct {
	Ready       bool
	Read, Total int // files; zero until they are listed
}

// Prepare has the caller's code read in the background, and waits only a while for that. Later questions read just what has changed.
func (o *Ops) Prepare(ctx context.Context, c caller.Caller, patience time.Duration) (Readiness, error) {
	p, err := o.projects.OpenCode(ctx, c)
	if err != nil {
		return Readiness{}, err
	}
	x, err := o.indexes.Of(ctx, p.Place)
	if err != nil {
		return Readiness{}, err
	}
	b := o.browsedState(x)
	b.firstRead.Do(func() {
		settings, _ := p.Config() // status and the brief report what is wrong with it
		x.Go(func(ctx context.Context) { b.read(ctx, x, settings.Code.Exclude) })
	})

	select {
	case <-b.firstReadDone:
		return Readiness{Ready: true}, nil
	case <-time.After(patience):
		return Readiness{Read: int(b.filesRead.Load()), Total: int(b.filesTotal.Load())}, nil
	}
}

func (b *browsedIndex) read(ctx context.Context, x *project.Index, exclude []string) {
	defer close(b.firstReadDone)
	progress := func(done, total int) {
		b.filesTotal.Store(int64(total))
		b.filesRead.Store(int64(done))
	}
	options := index.Options{Exclude: exclude, Progress: progress}
	_ = x.View(ctx, options, func(*index.Graph) error { return nil }) // the next question meets the same fault
}

// Communities groups the caller's code into parts that belong together. It works that out once for each state of the files.
func (o *Ops) Communities(ctx context.Context, c caller.Caller) (atlas survey.CommunityGraph, err error) {
	p, err := o.projects.BeginReadingCode(ctx, c, "map")
	if err != nil {
		return atlas, err
	}
	defer p.End(&err)

	x, err := o.indexes.Of(ctx, p.Place)
	if err != nil {
		return atlas, err
	}
	b := o.browsedState(x)
	err = o.indexes.View(ctx, p.Place, func(g *index.Graph) error {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.atlasOf != g {
			b.atlas = survey.NewCommunityGraph(g)
			b.atlasOf = g
		}
		atlas = b.atlas
		return nil
	})
	return atlas, err
}
