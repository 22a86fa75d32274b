// Package concurrent runs part of a call on another core. A panic there reaches whoever waits for
// the work, so that a damaged file fails one call, and does not end a server that has other callers.
package concurrent

import (
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Start begins some work. The function that it returns waits for the results, and may be called many times.
func Start[A, B any](work func() (A, B)) (wait func() (A, B)) {
	wait = sync.OnceValues(work)
	go func() {
		defer func() { _ = recover() }() // each call of wait panics again
		wait()
	}()
	return wait
}

// Each does n pieces of work on all cores, and returns the first error.
func Each(n int, work func(i int) error) error {
	var group Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { return work(i) })
	}
	return group.Wait()
}

// Group is an errgroup.Group whose Wait panics if any of its work did.
type Group struct {
	group    errgroup.Group
	panicked atomic.Pointer[any]
}

// SetLimit bounds how much work runs at once.
func (g *Group) SetLimit(n int) { g.group.SetLimit(n) }

// Go begins some work.
func (g *Group) Go(work func() error) {
	g.group.Go(func() error {
		defer func() {
			if cause := recover(); cause != nil {
				g.panicked.Store(&cause)
			}
		}()
		return work()
	})
}

// Wait waits for all the work, and returns the first error.
func (g *Group) Wait() error {
	err := g.group.Wait()
	if cause := g.panicked.Load(); cause != nil {
		panic(*cause)
	}
	return err
}
