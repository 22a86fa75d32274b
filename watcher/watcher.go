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
	"time"

	"github.com/fsnotify/fsnotify"
	"gopkg.in/natefinch/lumberjack.v2"

	"mesh/engine"
	"mesh/engine/project"
)

// Options says how a sidecar runs.
type Options struct {
	Getenv      func(string) string
	Log         io.Writer     // gets the log too
	Background  bool          // nobody is looking, so a sidecar in a terminal may take over
	IdleTimeout time.Duration // zero: never exit for want of work
	// ServeHooks, if set, does the work of the hooks that fire under root, until ctx ends.
	ServeHooks func(ctx context.Context, root string) error
}

// sidecar runs the jobs whenever there is a reason to.
type sidecar struct {
	*jobs
	control  Control
	watched  watchList
	schedule schedule
	queues   []chan []project.Place // one for each slow job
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

	logFile := &lumberjack.Logger{Filename: control.LogPath, MaxSize: 1, MaxBackups: 1} // the size is in megabytes
	defer logFile.Close()
	logger := log.New(io.MultiWriter(logFile, options.Log), "", log.LstdFlags)
	j, err := newJobs(e, place, options.Getenv, logger)
	if err != nil {
		return err
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		logger.Printf("cannot watch files: %v", err)
		return fmt.Errorf("cannot watch files: %w; raise the system's limit on watchers", err)
	}
	defer events.Close()

	s := &sidecar{jobs: j, control: control, watched: watchList{Watcher: events}, schedule: schedule{idleTimeout: options.IdleTimeout}}
	stopWorkers := s.startWorkers(ctx, place.Root, options)
	defer stopWorkers()

	logger.Printf("watching %s (namespace %s)", place.Root, place.Clone.Namespace)
	reason := s.loop(ctx)
	logger.Printf("stopped: %s", reason)
	return nil
}

// loop runs a pass soon after each change, and now and then without one. It returns the reason for its end.
func (s *sidecar) loop(ctx context.Context) string {
	timer := time.NewTimer(0)
	passIsNear := true // then more events do not put it off
	lastWork := time.Now()
	passSoon := func() {
		lastWork = time.Now()
		if !passIsNear {
			timer.Reset(settleDelay)
			passIsNear = true
		}
	}

	for {
		select {
		case <-ctx.Done():
			return "interrupted"
		case <-s.watched.Errors: // such as an overflow, in which events were lost
			passSoon()
		case event := <-s.watched.Events:
			isRequest := filepath.Dir(event.Name) == s.control.dir
			if !isRequest {
				if s.watched.concerns(event) {
					passSoon()
				}
				continue
			}
		case <-timer.C:
			retry, err := s.pass(ctx)
			if err != nil {
				return err.Error()
			}
			quietFor := time.Since(lastWork)
			if s.schedule.isIdle(quietFor) {
				return "idle"
			}
			wait := s.schedule.nextPass(quietFor, retry)
			passIsNear = wait <= settleDelay
			timer.Reset(wait)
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
			passSoon()
		}
	}
}

// pass runs the quick jobs and queues the slow ones. It says whether another pass should follow without an event.
// An error ends the sidecar.
func (s *sidecar) pass(ctx context.Context) (retry bool, err error) {
	result, err := s.run(ctx)
	if errors.Is(err, errGone) || errors.Is(err, engine.ErrNewer) { // the next session starts the newer Mesh
		return false, err
	}
	if err != nil && ctx.Err() == nil {
		result.problems = append(result.problems, err.Error())
	}
	s.report(result.problems)

	for _, queue := range s.queues {
		select {
		case queue <- result.places:
		default: // the job has a run waiting already
		}
	}

	if len(result.paths) == 0 { // the pass failed early, so keep the watches as they are
		result.paths = s.watched.list()
	}
	// Whatever changed in a folder before its watch began has sent no event.
	newWatch := s.watched.follow(append(result.paths, s.control.dir))
	return newWatch || result.unsettled, nil
}
