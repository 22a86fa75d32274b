package project

import (
	"maps"
	"slices"
	"sync"
)

// maxSessions bounds a set in a server that runs for months. The sessions that it then forgets end by their silence.
const maxSessions = 4096

// sessionSet gathers the sessions that have given a sign of life.
type sessionSet struct {
	mu  sync.Mutex
	ids map[string]bool
}

func (s *sessionSet) add(ids ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ids == nil || len(s.ids) >= maxSessions {
		s.ids = map[string]bool{}
	}
	for _, id := range ids {
		if id != "" {
			s.ids[id] = true
		}
	}
}

// remove reports whether the session was in the set.
func (s *sessionSet) remove(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.ids[id]
	delete(s.ids, id)
	return found
}

func (s *sessionSet) takeAll() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	ids := slices.Collect(maps.Keys(s.ids))
	clear(s.ids)
	return ids
}
