package project

import (
	"errors"
	"math"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"mesh/engine/audit"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
	"mesh/engine/truth"
)

// storeFile is the database in a namespace's folder.
const storeFile = "mesh.db"

// flushDelay is how long audit rows and use counts gather before they are written.
const flushDelay = 500 * time.Millisecond

// Store is a namespace's open database, with the caches that go with it.
type Store struct {
	DB         *store.DB
	Dir        string // the namespace's folder
	Memories   *memory.Store
	Audit      *audit.Log
	TopicCache task.TopicCache
	TruthCache truth.Cache

	flushTimer *time.Timer
	flushDue   atomic.Bool
	auditOnce  sync.Once
	active     sessionSet // the sessions whose claims the next flush renews
	backfill   backfill
}

func newStore(db *store.DB, dir string, embedder *embed.Embedder) *Store {
	s := &Store{
		DB:       db,
		Dir:      dir,
		Memories: memory.NewStore(db, embedder),
		Audit:    audit.New(filepath.Join(dir, "audit.db")),
	}
	s.flushTimer = time.AfterFunc(math.MaxInt64, s.Flush) // flushSoon starts it
	return s
}

// IsEncrypted reports whether the store's text is sealed.
func (s *Store) IsEncrypted() bool {
	return s.DB.Key().Data != nil
}

// ledger is for work on claims, which needs no work tree.
func (s *Store) ledger() *task.Ledger {
	return task.NewLedger(s.DB, "", "")
}

// ClaimedBy finds the task that a session holds.
func (s *Store) ClaimedBy(sessionID string) (item task.Item, found bool, err error) {
	return s.ledger().ClaimedBy(sessionID)
}

// prepareAudit opens the audit log while the first call does its work.
func (s *Store) prepareAudit() {
	s.auditOnce.Do(func() { go s.Audit.Prepare() })
}

func (s *Store) flushSoon() {
	if !s.flushDue.Swap(true) {
		s.flushTimer.Reset(flushDelay)
	}
}

// Flush writes what reads have gathered. It is best effort, and never brings back a store that was deleted.
func (s *Store) Flush() {
	if !s.flushDue.Swap(false) || s.DB.Replaced() {
		return
	}
	_ = s.Memories.FlushUsage()
	if sessions := s.active.takeAll(); len(sessions) > 0 {
		_ = s.ledger().Renew(sessions)
	}
	_ = s.Audit.Flush()
}

// settle is close, but for the database itself.
func (s *Store) settle() error {
	s.backfill.stop()
	s.flushTimer.Stop()
	s.Flush()
	return s.Audit.Close()
}

func (s *Store) close() error {
	return errors.Join(s.settle(), s.DB.Close())
}
