// Package watcher is the sidecar. It keeps one repository's rules blocks and hooks in place, its
// ledger level with git and its vectors filled in, and keeps the model warm for other processes.
// It makes things sooner and faster, never different: file events are only a reason to look.
package watcher

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
	"gopkg.in/natefinch/lumberjack.v2"

	"mesh/engine"
	"mesh/engine/project"
	"mesh/installer"
)

// Options says how a sidecar runs.
type Options struct {
	Getenv      func(string) string
	Log         io.Writer     // gets the log too
	Background  bool          // nobody is looking, so a sidecar in a terminal may take over
	IdleTimeout time.Duration // zero: never exit for want of work
}

const (
	// settle lets a burst of events end, and a file go quiet, before a pass.
	settle = installer.QuietPeriod + 20*time.Millisecond
	// rescan makes up for events that were lost, or that the file system never sends.
	rescan = time.Minute
	// The end of a file's writing may send no event, so a pass that has to wait is retried, ever less often.
	firstRetry, lastRetry = settle / 3, 5 * time.Second
)

type sidecar struct {
	*jobs
	control Control
	watched watchList
	idle    time.Duration
	// The work trees whose memories may need vectors, whose code may need indexing, and whose store a snapshot.
	fill, index, snapshot chan []project.Place
}

// Run watches a place that was set up, until ctx ends or there is no more reason to.
func Run(ctx context.Context, e *engine.Engine, place project.Place, options Options) error {
	control := ControlOf(e, place)
	if !options.Background && control.State().Background {
		if err := control.Stop(ctx); err != nil {
			return err
		}
	}
	lock, err := control.acquire(ctx, options.Background)
	if err != nil {
		return err
	}
	defer control.release(lock)

	logFile := &lumberjack.Logger{Filename: control.LogPath, MaxSize: 1, MaxBackups: 1}
	defer logFile.Close()
	j, err := newJobs(e, place, options.Getenv, log.New(io.MultiWriter(logFile, options.Log), "", log.LstdFlags))
	if err != nil {
		return err
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		j.log.Printf("cannot watch files: %v", err)
		return fmt.Errorf("cannot watch files: %w; raise the system's limit on watchers", err)
	}
	defer events.Close()
	s := sidecar{jobs: j, control: control, watched: watchList{Watcher: events}, idle: options.IdleTimeout,
		fill: make(chan []project.Place, 1), index: make(chan []project.Place, 1), snapshot: make(chan []project.Place, 1)}

	ctx, cancel := context.WithCancel(ctx)
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer cancel()
	helpers.Go(func() { s.serveModel(ctx) })
	helpers.Go(func() { s.keepUp(ctx, s.fill, "fill in vectors", s.fillVectors) })
	helpers.Go(func() { s.keepUp(ctx, s.index, "index the code", s.indexForAWhile) })
	helpers.Go(func() { s.keepUp(ctx, s.snapshot, "take a snapshot", s.keepSnapshots) })
	helpers.Go(func() { s.keepSynced(ctx, place.Root) })
	j.log.Printf("watching %s (namespace %s)", place.Root, place.Clone.Namespace)
	j.log.Printf("stopped: %s", s.loop(ctx))
	return nil
}

// loop returns the reason for its end.
func (s *sidecar) loop(ctx context.Context) string {
	next, due := time.NewTimer(0), true
	lastWork := time.Now()
	soon := func() {
		if lastWork = time.Now(); !due {
			next.Reset(settle)
			due = true
		}
	}
	for {
		select {
		case <-ctx.Done():
			return "interrupted"
		case <-s.watched.Errors: // such as an overflow
			soon()
		case event := <-s.watched.Events:
			if filepath.Dir(event.Name) != s.control.dir {
				if s.watched.concerns(event) {
					soon()
				}
				continue
			}
		case <-next.C:
			again, err := s.pass(ctx)
			if err != nil {
				return err.Error()
			}
			wait := rescan
			if again {
				wait = min(max(time.Since(lastWork)/3, firstRetry), lastRetry)
			}
			if s.idle > 0 && time.Since(lastWork) >= s.idle {
				return "idle"
			}
			if due = wait <= settle; s.idle > 0 {
				wait = min(wait, s.idle-time.Since(lastWork))
			}
			next.Reset(wait)
		}
		if s.control.deleted() {
			return "its folder in MESH_HOME is gone"
		}
		if s.control.take(stop) {
			return "asked to"
		}
		if s.control.take(Unload) {
			s.engine.Embedder.Unload()
			s.log.Print("unloaded the model")
		}
		if s.control.take(KeepAlive) {
			soon()
		}
	}
}

// pass runs the jobs, and says whether another should follow without an event.
func (s *sidecar) pass(ctx context.Context) (again bool, err error) {
	result, err := s.run(ctx)
	if errors.Is(err, errGone) || errors.Is(err, engine.ErrNewer) { // the next session starts the newer Mesh
		return false, err
	}
	if err != nil && ctx.Err() == nil {
		result.problems = append(result.problems, err.Error())
	}
	s.report(result.problems)
	for _, queue := range []chan []project.Place{s.fill, s.index, s.snapshot} {
		select {
		case queue <- result.places:
		default:
		}
	}
	if len(result.paths) == 0 { // the pass failed early, so what was watched still is
		result.paths = s.watched.list()
	}
	// Whatever changed in a folder before its watch began has sent no event.
	return s.watched.follow(append(result.paths, s.control.dir)) || result.unsettled, nil
}

func (s *sidecar) serveModel(ctx context.Context) {
	if err := s.engine.Embedder.Serve(ctx, s.engine.Settings.IdleUnload()); err != nil {
		s.log.Printf("cannot keep the model warm: %v", err)
	}
}

// keepSynced exchanges events with the team. The next pass finds what has arrived without vectors.
func (s *sidecar) keepSynced(ctx context.Context, dir string) {
	const interval = 5 * time.Minute
	for wait := time.Duration(0); ; wait = interval {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
			if err := s.engine.Sharing.SyncIfAuto(ctx, dir); err != nil && ctx.Err() == nil {
				s.log.Printf("cannot sync with the team: %v", err)
			}
		}
	}
}

// indexForAWhile leaves off a long fill in time for the next pass, so that changed files do not wait for it.
func (s *sidecar) indexForAWhile(ctx context.Context, places []project.Place) error {
	fill, cancel := context.WithTimeout(ctx, rescan)
	defer cancel()
	return s.indexCode(ctx, fill, places)
}

// keepUp does a job apart from the loop, since a long one must not delay a repair.
func (s *sidecar) keepUp(ctx context.Context, queue <-chan []project.Place, what string, job func(context.Context, []project.Place) error) {
	var lastFailure string
	for {
		select {
		case <-ctx.Done():
			return
		case places := <-queue:
			if err := job(ctx, places); err != nil && ctx.Err() == nil && err.Error() != lastFailure {
				lastFailure = err.Error()
				s.log.Printf("cannot %s: %v", what, err)
			}
		}
	}
}
