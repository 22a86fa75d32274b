package hooks

import (
	"sync"
	"time"

	"mesh/engine"
)

// warmFor is how long the stores and vectors stay in memory after the last hook.
const warmFor = 15 * time.Minute

// warmEngine serves the hooks that a sidecar takes over. It is apart from the sidecar's own engine,
// so that the sidecar's jobs get in a hook's way no more than they would from another process.
type warmEngine struct {
	sidecar *engine.Engine

	mu     sync.Mutex
	engine *engine.Engine // nil while closed
	users  int
	idle   *time.Timer
}

// acquire opens the engine if need be, and keeps it open until release.
func (w *warmEngine) acquire() *engine.Engine {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.engine == nil {
		w.engine = w.sidecar.Twin()
	}
	w.users++
	return w.engine
}

func (w *warmEngine) release() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.users--
	if w.idle != nil {
		w.idle.Stop()
	}
	w.idle = time.AfterFunc(warmFor, w.closeIfUnused)
}

func (w *warmEngine) closeIfUnused() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.engine == nil || w.users > 0 {
		return
	}
	_ = w.engine.Projects.Close() // every write is on disk already
	w.engine = nil
}
