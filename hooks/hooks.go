// Package hooks is what runs when git or an agent host calls `mesh hook`.
// Whatever happens, a hook that anyone waits for returns soon, and tells its caller nothing of failure:
// it records that, for the brief and `mesh status`.
package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"mesh/engine"
	"mesh/engine/project"
	"mesh/installer/host"
)

// Call is one run of a hook.
type Call struct {
	Source string // "git" or a host's id
	Event  string
	Args   []string // whatever else the caller passed
	Dir    string
	Getenv func(string) string
	Stdin  io.Reader
	Stdout io.Writer
	// StartSidecar starts the place's sidecar, if the user agreed to that.
	StartSidecar func(project.Place) error
	// MovedBinary is the path of mesh in the host's settings, if the program has moved from there.
	MovedBinary func(project.Place, host.Host) (string, error)
}

// A person watches while a commit waits for its hook, so that gets less time than a session's start.
const (
	gitBudget     = 700 * time.Millisecond
	sessionBudget = 4 * time.Second
	gracePeriod   = 100 * time.Millisecond // after the budget, for a running git to be stopped
)

// Run does a hook's work, within its budget. It reports whether the work ended; if not,
// the caller should exit without closing the engine, which SQLite takes as it would a crash.
func Run(e *engine.Engine, call Call) (ended bool) {
	if e.Settings.Disable || e.Settings.Paused() {
		return true
	}
	budget := call.budget()
	ctx, cancel := context.WithTimeout(context.Background(), budget)
	defer cancel()

	done := make(chan struct{})
	go func() {
		defer close(done)
		run(ctx, e, call)
	}()
	select {
	case <-done:
		return true
	case <-time.After(budget + gracePeriod):
		return false
	}
}

// budget is how long the hook may work. It always ends before the host would kill it.
func (c Call) budget() time.Duration {
	event := host.Event(c.Event)
	switch {
	case c.Source == "git":
		return gitBudget
	case event == host.Idle:
		return event.Timeout() - time.Minute
	}
	return min(sessionBudget, event.Timeout()/2)
}

// run does the work and records how it went, even after a panic.
func run(ctx context.Context, e *engine.Engine, call Call) {
	r := &runner{engine: e, call: call}
	var failure error
	defer func() {
		if cause := recover(); cause != nil {
			failure = fmt.Errorf("panic: %v", cause)
		}
		r.recordHealth(failure)
	}()

	if call.Source == "git" {
		failure = r.gitHook(ctx)
	} else {
		failure = r.hostHook(ctx)
	}
}

// runner remembers where a call took place, so that its outcome can be recorded there.
type runner struct {
	engine *engine.Engine
	call   Call
	place  project.Place // empty until it is located
}

func (r *runner) gitHook(ctx context.Context) (err error) {
	r.place, err = r.engine.Projects.Places.Locate(ctx, r.call.Dir)
	if err != nil {
		return err
	}
	if !r.place.Clone.SetUp {
		return nil // the hook was left behind by an uninstall
	}
	return afterGit(ctx, r.engine, r.place, r.call)
}

func (r *runner) hostHook(ctx context.Context) (err error) {
	agentHost, known := host.Lookup(r.call.Source)
	event := host.Event(r.call.Event)
	if !known || !slices.Contains(host.Events(), event) {
		return nil
	}
	h := newHandler(r.engine, agentHost, r.call)
	if h.isGuard() {
		h.guard()
		return nil
	}
	if slices.Contains(r.call.Args, host.ReadFlag) && !h.isRead() { // VS Code runs every entry for every tool
		return nil
	}
	if event == host.Idle && !h.mayWake() {
		return nil
	}

	noteErr := h.noteMeshCall() // even in a project that has no store yet
	r.place, err = r.engine.Projects.Places.Locate(ctx, h.caller.Dir)
	if err != nil {
		// With a root, git found the project, so it is Mesh's own record that fails.
		if event == host.SessionStart && r.place.Root != "" {
			h.notify(noBrief(err))
		}
		return err
	}
	return errors.Join(noteErr, h.handle(ctx, r.place))
}

// recordHealth notes the hook's success or failure for the brief and `mesh status`.
func (r *runner) recordHealth(failure error) {
	if r.place.Clone.ID == "" || r.engine.Settings.ReadOnly {
		return
	}
	if failure != nil {
		failure = fmt.Errorf("the %s %s hook failed: %w; run `mesh doctor`", r.call.Source, r.call.Event, failure)
	}
	registry, err := r.engine.Projects.Places.Registry()
	if err != nil {
		return
	}
	subject := project.HookSubject(r.call.Source, r.call.Event)
	_ = registry.Record(r.place.Clone.ID, subject, failure) // there is nowhere else to report it
}
