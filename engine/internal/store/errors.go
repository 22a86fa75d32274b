package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"
)

// Damaged reports whether an error means that a database's file is corrupt.
func Damaged(err error) bool {
	failure, ok := errors.AsType[sqlite3.Error](err)
	return ok && (failure.Code == sqlite3.ErrCorrupt || failure.Code == sqlite3.ErrNotADB)
}

func isBusy(err error) bool {
	failure, ok := errors.AsType[sqlite3.Error](err)
	return ok && failure.Code == sqlite3.ErrBusy
}

// Failed reports whether an error comes from a database, and not from what was asked of it.
func Failed(err error) bool { return errors.As(err, new(sqlite3.Error)) || errors.Is(err, errAltered) }

// explainedError is one of SQLite's errors, with its file and what to do about it.
type explainedError struct {
	text  string
	cause error
}

func (e explainedError) Error() string { return e.text }
func (e explainedError) Unwrap() error { return e.cause }

// explain adds the file and some advice to SQLite's own errors, and returns any other as it is.
func (db *DB) explain(err error) error {
	failure, ok := errors.AsType[sqlite3.Error](err)
	if !ok || errors.As(err, new(explainedError)) {
		return err
	}
	if isBusy(err) {
		return fmt.Errorf("%s: %w", db.path, ErrBusy)
	}
	parts := slices.Compact(strings.Split(err.Error(), "\n")) // the statements of a transaction tend to fail alike
	if advice := db.adviceFor(failure); advice != "" {
		parts = append(parts, advice)
	}
	return explainedError{text: db.path + ": " + strings.Join(parts, "; "), cause: err}
}

func (db *DB) adviceFor(failure sqlite3.Error) string {
	if Damaged(failure) {
		return db.Remedy()
	}
	switch failure.Code {
	case sqlite3.ErrIoErr:
		return "check that the disk has room and is sound"
	case sqlite3.ErrFull:
		return "free some disk space"
	case sqlite3.ErrReadonly:
		return "make it and its folder writable"
	case sqlite3.ErrCantOpen:
		return "make it and its folder readable and writable"
	}
	return ""
}
