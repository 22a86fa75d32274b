package mcp

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"mesh/engine"
	"mesh/engine/caller"
)

// Most clients vanish without ending their session. Their claims and presence run out much sooner than this.
// These limits only bound memory, and are generous because not every host starts a new session by itself.
const (
	idleLimit   = 24 * time.Hour
	maxSessions = 512
)

// sessions are the clients over HTTP. It is the transport's server.SessionIdManager.
type sessions struct {
	engine  *engine.Engine
	process Process

	mu   sync.Mutex
	live map[string]*session
}

type session struct {
	who  *identity
	seen time.Time
}

// Generate starts a session.
func (s *sessions) Generate() string {
	id := rand.Text()
	who := &identity{engine: s.engine, process: s.process, session: caller.Handle(id)}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.live[id] = &session{who: who, seen: time.Now()}
	return id
}

// Validate notes that a session is in use. An unknown one counts as ended, so that its client starts anew.
func (s *sessions) Validate(id string) (ended bool, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.live[id]
	if found == nil {
		return true, nil
	}
	found.seen = time.Now()
	return false, nil
}

// oldestOverLimit is the session that has been silent the longest, if there are too many.
func (s *sessions) oldestOverLimit() (oldest string, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.live) <= maxSessions {
		return "", false
	}
	for id, candidate := range s.live {
		if oldest == "" || candidate.seen.Before(s.live[oldest].seen) {
			oldest = id
		}
	}
	return oldest, true
}

// Terminate ends a session, and frees what it has claimed.
func (s *sessions) Terminate(id string) (refused bool, _ error) {
	s.mu.Lock()
	found := s.live[id]
	delete(s.live, id)
	s.mu.Unlock()
	if found != nil {
		_ = s.engine.Projects.EndSession(found.who.session) // its claims and presence also run out by themselves
	}
	return false, nil
}

// identify finds a session's client. It gives a client of the protocol's sessionless version an identity for one call.
func (s *sessions) identify(ctx context.Context) *identity {
	s.mu.Lock()
	defer s.mu.Unlock()
	if found := s.live[server.ClientSessionFromContext(ctx).SessionID()]; found != nil {
		return found.who
	}
	return &identity{engine: s.engine, process: s.process}
}
