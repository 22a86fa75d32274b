// Package task is the ledger: tasks and goals, their history, and the commits that prove them.
package task

import (
	"time"

	"mesh/engine/internal/store"
)

// Ledger is one namespace's tasks, as seen from one work tree.
type Ledger struct {
	db       *store.DB
	clone    string
	worktree string
}

// NewLedger returns the ledger in db. Outside a project, clone and worktree are empty.
func NewLedger(db *store.DB, clone, worktree string) *Ledger {
	return &Ledger{db: db, clone: clone, worktree: worktree}
}

// briefWait is how long a write that nobody asked for waits for the lock.
// It is short because readers and hooks make these writes too, and whoever comes next will try again.
const briefWait = 500 * time.Millisecond
