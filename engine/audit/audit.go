// Package audit keeps who called what, when, and for how long. It holds ids and no text,
// so nothing in it needs forgetting, and only the latest calls, so it stays small.
package audit

import (
	"embed"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"mesh/engine/internal/store"
)

//go:embed schema
var files embed.FS

// Call is one operation.
type Call struct {
	At             store.Time `json:"at"`
	Action         string     `json:"action"`
	Author         string     `json:"author"`
	Session        string     `json:"session,omitempty"`
	Micros         int64      `json:"duration_us"`
	Failed         bool       `json:"failed,omitempty"`
	IncludePrivate bool       `json:"include_private,omitempty"`
	Subjects       []string   `json:"ids,omitempty"` // what it wrote or returned
}

const (
	// Kept is how many calls the log holds.
	Kept        = 10_000
	maxSubjects = 5
	lockWait    = 200 * time.Millisecond
)

// Log is one namespace's audit.db. Calls gather in memory until Flush, so that no read waits for a write.
type Log struct {
	path string

	mu      sync.Mutex
	pending []Call

	opening sync.Mutex // guards the two below, so that Add never waits for the disk
	db      *store.DB
	closed  bool
}

// New returns the log at path. It does no I/O.
func New(path string) *Log { return &Log{path: path} }

// Add notes a call.
func (l *Log) Add(call Call) {
	call.Subjects = call.Subjects[:min(len(call.Subjects), maxSubjects)]
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.pending) == Kept {
		l.pending = l.pending[1:]
	}
	l.pending = append(l.pending, call)
}

// Prepare opens the log ahead of Flush, for a short-lived process that has a core to spare.
func (l *Log) Prepare() {
	if store.Exists(l.path) {
		_, _ = l.open() // Flush tries again
	}
}

func (l *Log) open() (*store.DB, error) {
	l.opening.Lock()
	defer l.opening.Unlock()
	if l.closed {
		return nil, fs.ErrClosed
	}
	if l.db != nil {
		return l.db, nil
	}
	db, err := store.Open(l.path, store.Schema{Files: files, Expendable: true})
	if err != nil {
		return nil, err
	}
	l.db = db
	return db, nil
}

// Flush writes the calls that have gathered. If it cannot do so promptly, they are lost.
func (l *Log) Flush() error {
	l.mu.Lock()
	calls := l.pending
	l.pending = nil
	l.mu.Unlock()
	if len(calls) == 0 {
		return nil
	}
	err := l.write(calls)
	if store.Damaged(err) { // the next process starts a new log
		return os.Rename(l.path, l.path+".damaged")
	}
	return err
}

func (l *Log) write(calls []Call) error {
	db, err := l.open()
	if err != nil {
		return err
	}
	return db.WriteWithin(lockWait, func(tx *store.Tx) error {
		for _, c := range calls {
			err := tx.Exec("INSERT INTO calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
				c.At, c.Action, c.Author, c.Session, c.Micros, c.Failed, c.IncludePrivate, strings.Join(c.Subjects, " "))
			if err != nil {
				return err
			}
		}
		return tx.Exec("DELETE FROM calls WHERE num <= (SELECT max(num) FROM calls) - ?", Kept)
	})
}

// Latest returns up to limit calls, newest first: those of one action, or all of them if action is empty.
func (l *Log) Latest(action string, limit int) ([]Call, error) {
	if err := l.Flush(); err != nil {
		return []Call{}, err
	}
	if !store.Exists(l.path) {
		return []Call{}, nil
	}
	db, err := l.open()
	if err != nil {
		return nil, err
	}
	return store.All(db, func(row store.Row) (c Call, err error) {
		var subjects string
		err = row.Scan(&c.At, &c.Action, &c.Author, &c.Session, &c.Micros, &c.Failed, &c.IncludePrivate, &subjects)
		c.Subjects = strings.Fields(subjects)
		return c, err
	}, `SELECT at, action, author, session, micros, failed, private, subjects FROM calls
		WHERE ? IN (action, '') ORDER BY at DESC, num DESC LIMIT ?`, action, limit)
}

// Actions lists, in order, the actions of the calls that have been written.
func (l *Log) Actions() ([]string, error) {
	if !store.Exists(l.path) {
		return nil, nil
	}
	db, err := l.open()
	if err != nil {
		return nil, err
	}
	return store.All(db, store.Column[string], "SELECT DISTINCT action FROM calls ORDER BY action")
}

// Revision changes whenever any process adds to the log.
func (l *Log) Revision() int64 {
	if !store.Exists(l.path) {
		return 0
	}
	db, err := l.open()
	if err != nil {
		return 0
	}
	return db.Revision()
}

// Close closes the log, without flushing it.
func (l *Log) Close() error {
	l.opening.Lock()
	defer l.opening.Unlock()
	l.closed = true
	if l.db == nil {
		return nil
	}
	return l.db.Close()
}
