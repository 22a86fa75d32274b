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

// Most clients vanish without a word. Their claims and presence run out much sooner than this, by silence;
// the limits only bound memory, and are generous because not every host starts a new session by itself.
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

func (s *sessions) Generate() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := rand.Text()
	s.live[id] = &session{&identity{engine: s.engine, process: s.process, session: caller.Handle(id)}, time.Now()}
	return id
}

func (s *sessions) Validate(id string) (ended bool, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.live[id]
	if found != nil {
		found.seen = time.Now()
	}
	return found == nil, nil
}

func (s *sessions) Terminate(id string) (refused bool, _ error) {
	s.mu.Lock()
	found := s.live[id]
	delete(s.live, id)
	s.mu.Unlock()
	if found != nil {
		_ = s.engine.Projects.EndSession(found.who.session) // silence does the same
	}
	return false, nil
}

// identify gives a client of the protocol's sessionless version an identity for one call.
func (s *sessions) identify(ctx context.Context) *identity {
	s.mu.Lock()
	defer s.mu.Unlock()
	if found := s.live[server.ClientSessionFromContext(ctx).SessionID()]; found != nil {
		return found.who
	}
	return &identity{engine: s.engine, process: s.process}
}

// surplus is the session that has been silent the longest, if there are too many.
func (s *sessions) surplus() (oldest string, crowded bool) {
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
