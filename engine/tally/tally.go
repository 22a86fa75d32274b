// Package tally counts what Mesh told agents, and what became of facts. It keeps numbers and no text.
//
// Each day has a file, to which any process appends a line for each count. Unlike a write to SQLite,
// that takes no lock, so a hook neither waits for another writer nor loses its count to one.
package tally

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Kind is a thing that is counted. Its value is written in the files.
type Kind string

// What agents are told.
const (
	Brief         Kind = "brief"
	PromptMemory  Kind = "prompt_memory"
	FileMemory    Kind = "file_memory"
	FailureMemory Kind = "failure_memory"
	Doubt         Kind = "doubt"
	Request       Kind = "request" // to record what was learned
	Notice        Kind = "notice"  // anything else that a hook says, such as mail
	ToolReply     Kind = "tool_reply"
)

// What happens to facts.
const (
	Recorded  Kind = "recorded"
	Confirmed Kind = "confirmed"
	Corrected Kind = "corrected"
)

// Entry is some things of one kind, with the tokens that it took to tell them.
type Entry struct {
	Kind   Kind `json:"kind"`
	Count  int  `json:"count"`
	Tokens int  `json:"estimated_tokens"`
}

// keptDays is how long a day's file stays. It is a day more than a week, since processes may differ in their time zone.
const keptDays = weekDays + 1

// Log is one namespace's counts. The zero Log keeps none.
type Log struct {
	dir string
}

// New returns the log in a folder. It does no I/O.
func New(dir string) Log { return Log{dir} }

// Add counts some entries. It is best effort: a count is not worth failing the work that it counts.
func (l Log) Add(entries ...Entry) {
	_ = l.add(time.Now(), entries)
}

// AddOne counts one thing that takes no tokens.
func (l Log) AddOne(kind Kind) { l.Add(Entry{Kind: kind, Count: 1}) }

func (l Log) add(now time.Time, entries []Entry) error {
	if l.dir == "" || len(entries) == 0 {
		return nil
	}
	// A line starts with its line break, so that one which a full disk cut short does not spoil the next.
	var lines []byte
	for _, e := range entries {
		lines = fmt.Appendf(lines, "\n%s %d %d.", e.Kind, e.Count, e.Tokens)
	}

	file, err := os.OpenFile(l.path(now), os.O_WRONLY|os.O_APPEND, 0)
	if errors.Is(err, fs.ErrNotExist) {
		file, err = l.startDay(now)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(lines)
	return errors.Join(err, file.Close())
}

func (l Log) path(day time.Time) string { return filepath.Join(l.dir, day.Format(time.DateOnly)) }

// startDay makes a day's file, and clears old ones away. It never brings back the folder of a deleted namespace.
func (l Log) startDay(now time.Time) (*os.File, error) {
	if err := os.Mkdir(l.dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	files, err := os.ReadDir(l.dir)
	if err != nil {
		return nil, err
	}
	oldest := now.AddDate(0, 0, -keptDays).Format(time.DateOnly)
	for _, file := range files {
		if file.Name() < oldest {
			_ = os.Remove(filepath.Join(l.dir, file.Name())) // tomorrow tries again
		}
	}
	return os.OpenFile(l.path(now), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
}
