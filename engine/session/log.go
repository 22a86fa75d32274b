// Package session keeps what agents' sessions are doing: the files that they edit, their
// last words, and what their hooks have told them. None of it is memory, and all of it expires.
package session

import (
	"time"

	"mesh/engine/internal/store"
)

// Log is one namespace's sessions.
type Log struct{ db *store.DB }

// NewLog returns the sessions in db.
func NewLog(db *store.DB) *Log { return &Log{db} }

const (
	retention = 14 * 24 * time.Hour
	// lockWait is short because an agent waits for each hook, and activity may be lost.
	lockWait = 200 * time.Millisecond
)
