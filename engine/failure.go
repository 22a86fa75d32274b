package engine

import (
	"errors"
	"io/fs"
	"os/exec"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/code"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/network"
	"mesh/engine/project"
	"mesh/engine/task"
)

// ErrBusy is wrapped by the error of a write that gave up waiting for another process.
var ErrBusy = store.ErrBusy

// ErrNewer is wrapped by the error for a database that a later Mesh has migrated.
var ErrNewer = store.ErrNewer

// errPanic is wrapped by the error of an operation that met a bug.
var errPanic = errors.New("failed inside Mesh")

// Failure is the kind of an error, for an interface that has more to say than its text.
type Failure int

const (
	BadInput Failure = iota
	TooLarge
	Refused
	NotFound
	Busy  // nothing was changed, and the same call may work later
	Fault // the store, the disk, git or Mesh itself failed
)

// FailureOf classifies an operation's error.
func FailureOf(err error) Failure {
	switch {
	case errors.Is(err, ErrTooLarge):
		return TooLarge
	case hasType[caller.Refusal](err):
		return Refused
	case isAny(err, memory.ErrNotFound, memory.ErrNoConflict, task.ErrNotFound, code.ErrUnknown, network.ErrUnknown):
		return NotFound
	case isAny(err, ErrBusy, store.ErrConverted):
		return Busy
	case isAny(err, ErrNewer, errPanic), store.Failed(err):
		return Fault
	case hasType[project.OpenError](err), hasType[*fs.PathError](err), hasType[*exec.ExitError](err):
		return Fault
	}
	return BadInput
}

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

func hasType[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}
