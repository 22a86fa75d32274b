// Package hooks is what runs when git or an agent host calls `mesh hook`.
// Whatever happens, a hook that anyone waits for returns soon, and tells its caller nothing of failure:
// it records that, for the brief and `mesh status`.
package hooks

import (
	"context"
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

// A commit waits for its hook with a person watching; a session's start can spare more.
const (
	gitBudget     = 700 * time.Millisecond
	sessionBudget = 4 * time.Second
)

// Run does a hook's work, within its budget. It reports whether the work ended; if not,
// the caller should exit without closing the engine, which SQLite takes as it would a crash.
func Run(e *engine.Engine, call Call) (ended bool) {
	if e.Settings.Disable || e.Settings.Paused() {
		return true
	}
	budget := min(sessionBudget, host.Event(call.Event).Timeout()/2)
	if call.Source == "git" {
		budget = gitBudget
	} else if host.Event(call.Event) == host.Idle {
		budget = host.Idle.Timeout() - time.Minute
	}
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
	case <-time.After(budget + 100*time.Millisecond): // time for git to be stopped
		return false
	}
}

func run(ctx context.Context, e *engine.Engine, call Call) {
	var place project.Place
	var failure error
	defer func() {
		if cause := recover(); cause != nil {
			failure = fmt.Errorf("panic: %v", cause)
		}
		record(e, place, call, failure)
	}()

	if call.Source == "git" {
		// A hook that is left after an uninstall does nothing.
		if place, failure = e.Projects.Places.Locate(ctx, call.Dir); failure == nil && place.Clone.SetUp {
			failure = afterGit(ctx, e, place, call)
		}
		return
	}
	h, known := host.Lookup(call.Source)
	event := host.Event(call.Event)
	if !known || !slices.Contains(host.Events(), event) {
		return
	}
	m := newMoment(e, h, call)
	if m.isGuard() {
		m.guard()
		return
	}
	if event == host.Idle && !m.mayWake() {
		return
	}
	if place, failure = e.Projects.Places.Locate(ctx, m.caller.Dir); failure == nil {
		failure = m.handle(ctx, place)
	} else if event == host.SessionStart && place.Root != "" { // git found the project, so it is Mesh's own record that fails
		m.tell(noBrief(failure))
	}
}

func record(e *engine.Engine, place project.Place, call Call, failure error) {
	if place.Clone.ID == "" || e.Settings.ReadOnly {
		return
	}
	if failure != nil {
		failure = fmt.Errorf("the %s %s hook failed: %w; run `mesh doctor`", call.Source, call.Event, failure)
	}
	if reg, err := e.Projects.Places.Registry(); err == nil {
		_ = reg.Record(place.Clone.ID, project.HookSubject(call.Source, call.Event), failure) // there is nowhere else to tell
	}
}
