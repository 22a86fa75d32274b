package engine

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"mesh/engine/internal/store"
	"mesh/engine/session"
	"mesh/engine/task"
)

// sessionSet gathers the sessions that have given a sign of life.
type sessionSet struct {
	mu   sync.Mutex
	seen map[string]bool
}

// maxSessions bounds a set in a server that runs for months. Silence ends the sessions that it forgets.
const maxSessions = 4096

func (s *sessionSet) add(sessions ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range sessions {
		if s.seen == nil || len(s.seen) >= maxSessions {
			s.seen = map[string]bool{}
		}
		if id != "" {
			s.seen[id] = true
		}
	}
}

func (s *sessionSet) take() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer clear(s.seen)
	return slices.Collect(maps.Keys(s.seen))
}

func (s *sessionSet) takeOnly(id string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.seen[id] {
		return nil
	}
	delete(s.seen, id)
	return []string{id}
}

func (s *openStore) renewClaims() error {
	if sessions := s.alive.take(); len(sessions) > 0 {
		return task.NewLedger(s.db, "", "").Renew(sessions)
	}
	return nil
}

// Sessions is the activity in the project.
func (p *Project) Sessions() *session.Log { return session.NewLog(p.store.db) }

// Act records what the caller's session is doing, which is also a sign of life for its claims.
func (p *Project) Act(work func(*session.Step)) error {
	if !p.Caller.ReadOnly {
		p.store.alive.add(p.Caller.Session)
		p.store.flushSoon()
	}
	return p.Sessions().Act(p.Caller, work)
}

// EndSession frees the tasks that a session has claimed, in every store that this engine has open.
func (e *Engine) EndSession(id string) (err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, s := range e.stores {
		if s.flushNow(); !e.Settings.ReadOnly && id != "" {
			err = errors.Join(err, task.NewLedger(s.db, "", "").Release(id))
		}
	}
	return err
}

// passOnHush drops the last words in the caller's own project, if what it did in another namespace dropped those there.
func (p *Project) passOnHush(since store.Time) error {
	if p.own == "" {
		return nil
	}
	if hushed, err := p.Sessions().HushedSince(since); err != nil || !hushed {
		return err
	}
	own, err := p.engine.storeFor(p.own, false)
	if err != nil {
		return err
	}
	return session.NewLog(own.db).Hush()
}
