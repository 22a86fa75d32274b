// Package team shares a namespace through a git remote. Each replica appends batches of its
// events to a ref of its own, and every replica folds all the events into the same rows.
//
// A sync fetches the log, stages what changed here (stage.go), takes in what is new (receive.go) and pushes (push.go).
// When something was withdrawn it also reads the whole log (review.go) and takes the text out (erase.go).
package team

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
)

// Team is one namespace's side of a shared log.
type Team struct {
	db       *store.DB
	memories *memory.Store
	dir      string // the store's folder
	project  Project
	tables   map[string]table
}

// New returns the team of the store in dir, whether or not it has joined one.
func New(db *store.DB, memories *memory.Store, dir string, project Project) *Team {
	return &Team{db: db, memories: memories, dir: dir, project: project, tables: tables()}
}

// ErrNotJoined means that the namespace is not shared.
var ErrNotJoined = errors.New("this namespace is not shared: run `mesh team join REMOTE`")

func (t *Team) archiveDir() string { return filepath.Join(t.dir, "team.git") }

// openArchive opens a copy of the log. An unattended store has no credentials but those of its clone.
func (t *Team) openArchive(ctx context.Context, dir, remote string, unattended bool) (*git.Archive, error) {
	archive, err := git.OpenArchive(dir)
	if err != nil {
		return nil, fmt.Errorf("opening the copy of the team's log: %w", err)
	}
	if !unattended {
		return archive, nil
	}
	return archive, archive.BorrowAccess(ctx, t.project.Repo, remote)
}

// Exclusively runs work while no sync of the store in dir is under way.
func Exclusively(ctx context.Context, dir string, work func() error) (err error) {
	lock := flock.New(filepath.Join(dir, "team.lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("waiting for another team sync: %w", err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	return work()
}
