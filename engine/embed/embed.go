// Package embed turns text into vectors with a small model on ONNX Runtime. model.go has the table of models.
// It installs the model, and lets one process keep it warm for the others.
package embed

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"mesh/engine/concurrent"
)

// A lane bounds how many windows are embedded at once. Back-fill has its own,
// so a query never queues behind it.
type lane byte

const (
	foreground lane = iota
	background
	lanes // how many there are
)

// foregroundWidth is how many windows are embedded at once for those who wait.
const foregroundWidth = 4

// BackgroundWidth is how many calls of EmbedBackground can run at once.
func BackgroundWidth() int {
	const widest = 8
	return min(runtime.GOMAXPROCS(0), widest)
}

// An Embedder embeds text. It is safe for concurrent use.
type Embedder struct {
	options Options
	sidecar client
	slots   [lanes]chan struct{}
	lastUse atomic.Pointer[time.Time]
	pieces  atomic.Pointer[pieceTable] // of the model that last made sketches

	mu    sync.RWMutex // read-locked while the model runs, locked to load or free it
	model atomic.Pointer[loadedModel]
}

// New returns an Embedder. It does no I/O.
func New(o Options) *Embedder {
	return &Embedder{
		options: o,
		sidecar: client{options: o, idle: make(chan connection, max(foregroundWidth, BackgroundWidth()))},
		slots: [lanes]chan struct{}{
			foreground: make(chan struct{}, foregroundWidth),
			background: make(chan struct{}, BackgroundWidth()),
		},
	}
}

// ID is stored with each vector. It is the model's id, with a suffix when the user has pinned other files.
func (e *Embedder) ID() string { return e.options.model().id }

// Model is the model in use.
func (e *Embedder) Model() Model { return e.options.model().Model }

// Calibration says what the cosines of its vectors mean.
func (e *Embedder) Calibration() Calibration { return e.options.model().calibration }

// Available reports whether the model and runtime are installed.
func (e *Embedder) Available() bool { return Locate(e.options).Complete() }

// Loaded reports whether this process holds the model.
func (e *Embedder) Loaded() bool { return e.model.Load() != nil }

// Embed returns a vector for each overlapping window of text, and at least one.
// It asks the sidecar first, unless this process holds the model.
func (e *Embedder) Embed(ctx context.Context, text string) ([]Vector, error) {
	return e.embed(ctx, text, foreground)
}

// Pending waits for a text's vectors.
type Pending func() ([]Vector, error)

// Begin starts Embed in the background, so that the caller can do its other work meanwhile.
func (e *Embedder) Begin(ctx context.Context, text string) Pending {
	return concurrent.Start(func() ([]Vector, error) { return e.Embed(ctx, text) })
}

// EmbedBackground returns what Embed does, without holding up calls to Embed.
func (e *Embedder) EmbedBackground(ctx context.Context, text string) ([]Vector, error) {
	return e.embed(ctx, text, background)
}

func (e *Embedder) embed(ctx context.Context, text string, l lane) ([]Vector, error) {
	m := e.options.model()
	if loaded := e.model.Load(); loaded != nil && loaded.id != m.id {
		e.Unload()
	}
	if !e.Loaded() {
		if vectors, err := e.sidecar.embed(ctx, m, text, l); err == nil {
			return vectors, nil
		}
	}
	var vectors []Vector
	err := e.embedHere(ctx, m, text, l, func(v Vector, _ bool) error {
		vectors = append(vectors, v)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return vectors, nil
}

// embedHere runs the model in this process and emits each vector when it is ready.
func (e *Embedder) embedHere(ctx context.Context, described model, text string, l lane, emit func(v Vector, last bool) error) error {
	var tokens tokenizer
	err := e.withModel(ctx, described, l, func(m *loadedModel) error {
		tokens = m.tokenizer
		return nil
	})
	if err != nil {
		return err
	}

	// The lane is given up after each window, so that a long text does not keep others waiting.
	windows := tokens.windows(tokens.tokenize(text))
	for i, window := range windows {
		var vector Vector
		err := e.withModel(ctx, described, l, func(m *loadedModel) (err error) {
			vector, err = m.embed(window)
			return err
		})
		if err != nil {
			return err
		}
		if err := emit(vector, i == len(windows)-1); err != nil {
			return err
		}
	}
	return nil
}

// withModel waits for room in the lane, and keeps the model loaded during use.
func (e *Embedder) withModel(ctx context.Context, described model, l lane, use func(*loadedModel) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case e.slots[l] <- struct{}{}:
		defer func() { <-e.slots[l] }()
	case <-ctx.Done():
		return ctx.Err()
	}
	e.lastUse.Store(new(time.Now()))
	if m := e.model.Load(); m != nil && m.truncated() {
		e.Unload()
	}
	for {
		e.mu.RLock()
		if m := e.model.Load(); m != nil && m.id == described.id {
			defer e.mu.RUnlock()
			return use(m)
		}
		e.mu.RUnlock()
		if err := e.load(described); err != nil {
			return err
		}
	}
}

// load replaces whatever other model is loaded.
func (e *Embedder) load(described model) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if m := e.model.Load(); m != nil && m.id == described.id {
		return nil
	}
	m, err := loadModel(e.options, described)
	if err != nil {
		return err
	}
	if old := e.model.Swap(m); old != nil {
		_ = old.session.Destroy()
	}
	return nil
}

// Unload frees the model. It loads again on demand.
func (e *Embedder) Unload() {
	e.mu.Lock()
	defer e.mu.Unlock()
	m := e.model.Swap(nil)
	if m != nil {
		_ = m.session.Destroy()
	}
}

// Close frees the model and hangs up on the sidecar.
func (e *Embedder) Close() error {
	e.Unload()
	e.sidecar.close()
	return nil
}
