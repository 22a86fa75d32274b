// Package embed turns text into vectors with all-MiniLM-L6-v2 on ONNX Runtime.
// It installs the model, and lets one process keep it warm for the others.
package embed

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// A lane bounds how many windows are embedded at once. Back-fill has its own,
// so a query never queues behind it.
type lane byte

const (
	foreground lane = iota
	background
	tokenwise // a vector for each token of the text's start, not for each window
	lanes

	foregroundWidth = 4
)

// An Embedder embeds text. It is safe for concurrent use.
type Embedder struct {
	options Options
	sidecar client
	slots   [lanes]chan struct{}
	lastUse atomic.Pointer[time.Time]

	mu    sync.RWMutex // read-locked while the model runs, locked to load or free it
	model atomic.Pointer[model]
}

// New returns an Embedder. It does no I/O.
func New(o Options) *Embedder {
	return &Embedder{
		options: o,
		sidecar: client{options: o, idle: make(chan net.Conn, foregroundWidth)},
		slots:   [lanes]chan struct{}{make(chan struct{}, foregroundWidth), make(chan struct{}, 1), make(chan struct{}, 2)},
	}
}

// ID is ModelID, with a suffix when the user has pinned other files.
func (e *Embedder) ID() string { return e.options.id() }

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

// Begin sets the model to work. It takes longest, so the caller does the rest meanwhile.
func (e *Embedder) Begin(ctx context.Context, text string) Pending {
	pending := sync.OnceValues(func() ([]Vector, error) { return e.Embed(ctx, text) })
	go pending() //nolint:errcheck // the caller reads the result
	return pending
}

// EmbedBackground returns what Embed does, without holding up calls to Embed.
func (e *Embedder) EmbedBackground(ctx context.Context, text string) ([]Vector, error) {
	return e.embed(ctx, text, background)
}

// maxTokenwise keeps EmbedTokens to a few milliseconds.
const maxTokenwise = 64

// EmbedTokens returns a vector for each token at the start of text, in its context.
func (e *Embedder) EmbedTokens(ctx context.Context, text string) ([]Vector, error) {
	return e.embed(ctx, text, tokenwise)
}

func (e *Embedder) embed(ctx context.Context, text string, l lane) ([]Vector, error) {
	if !e.Loaded() {
		if vectors, err := e.sidecar.embed(ctx, text, l); err == nil {
			return vectors, nil
		}
	}
	var vectors []Vector
	err := e.embedHere(ctx, text, l, func(v Vector, _ bool) error {
		vectors = append(vectors, v)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return vectors, nil
}

// embedHere runs the model in this process and emits each vector when it is ready.
func (e *Embedder) embedHere(ctx context.Context, text string, l lane, emit func(v Vector, last bool) error) error {
	var words vocabulary
	if err := e.withModel(ctx, l, func(m *model) error { words = m.vocabulary; return nil }); err != nil {
		return err
	}
	ids, pool := words.tokenize(text), meanOfTokens
	if l == tokenwise {
		ids, pool = ids[:min(len(ids), maxTokenwise)], eachToken
	}
	all := windows(ids)
	for i, window := range all {
		var states []float32
		if err := e.withModel(ctx, l, func(m *model) (err error) { states, err = m.run(window); return err }); err != nil {
			return err
		}
		vectors := pool(states)
		for j, v := range vectors {
			if err := emit(v, i == len(all)-1 && j == len(vectors)-1); err != nil {
				return err
			}
		}
	}
	return nil
}

// withModel waits for room in the lane, and keeps the model loaded during use.
func (e *Embedder) withModel(ctx context.Context, l lane, use func(*model) error) error {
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
		if m := e.model.Load(); m != nil {
			defer e.mu.RUnlock()
			return use(m)
		}
		e.mu.RUnlock()
		if err := e.load(); err != nil {
			return err
		}
	}
}

func (e *Embedder) load() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.Loaded() {
		return nil
	}
	m, err := loadModel(e.options)
	e.model.Store(m)
	return err
}

// Unload frees the model. It loads again on demand.
func (e *Embedder) Unload() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if m := e.model.Swap(nil); m != nil {
		_ = m.session.Destroy()
	}
}

// Close frees the model and hangs up on the sidecar.
func (e *Embedder) Close() error {
	e.Unload()
	e.sidecar.close()
	return nil
}
