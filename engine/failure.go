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
	"mesh/engine/task"
)

// Failure is the kind of an error, for an interface that has more to say than its text.
type Failure int

const (
	BadInput Failure = iota
	TooLarge
	Refused
	NotFound
	Busy  // nothing was changed, and the same call may work later
	Fault // of the store, the disk, git or Mesh itself
)

// fault marks an error that no other input would avoid.
type fault struct{ error }

func (f fault) Unwrap() error { return f.error }

// FailureOf classifies an operation's error.
func FailureOf(err error) Failure {
	isAny := func(targets ...error) bool {
		return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
	}
	switch {
	case isAny(ErrTooLarge):
		return TooLarge
	case wraps[caller.Refusal](err):
		return Refused
	case isAny(memory.ErrNotFound, memory.ErrNoConflict, task.ErrNotFound, code.ErrUnknown, network.ErrUnknown):
		return NotFound
	case isAny(ErrBusy, store.ErrConverted):
		return Busy
	case wraps[fault](err), isAny(ErrNewer), store.Failed(err), wraps[*fs.PathError](err), wraps[*exec.ExitError](err):
		return Fault
	}
	return BadInput
}

func wraps[E error](err error) bool { return errors.As(err, new(E)) }
