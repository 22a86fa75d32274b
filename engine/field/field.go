// Package field ties an error to the part of an input that caused it, so that a form can show it there, under its own label.
package field

import (
	"fmt"
	"strings"
)

// Error is a fault in one field of an input. Its message is the one that callers of the tools and commands get.
type Error struct {
	Name string // as the input's JSON has it, such as ttl_days
	err  error
}

func (e *Error) Error() string { return e.err.Error() }

func (e *Error) Unwrap() error { return e.err }

// Errorf makes an error whose message starts with the field's name. The format goes on from there, as in " is empty".
func Errorf(name, format string, args ...any) error {
	return &Error{Name: name, err: fmt.Errorf("%s%w", name, fmt.Errorf(format, args...))}
}

// Blame puts an error down to a field, and leaves its message as it is. It returns nil for nil.
func Blame(name string, err error) error {
	if err == nil {
		return nil
	}
	return &Error{Name: name, err: err}
}

// Predicate is the message without the field's name, to follow any other name for it.
func (e *Error) Predicate() string {
	message := e.Error()
	rest, found := strings.CutPrefix(message, e.Name)
	if found && (strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, ":")) {
		return rest
	}
	return ": " + message
}
