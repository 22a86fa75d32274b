package dashboard

import (
	"context"
	"strings"
	"sync"
	"time"

	"mesh/engine/caller"
)

// Check is how one part of a set-up is.
type Check struct {
	Name, Detail string
	State        CheckState
}

// CheckState is what a Check found, in the word that a screen reader says.
type CheckState string

const (
	Working CheckState = "working"
	Resting CheckState = "idle" // off, or not yet seen at work, which is no fault
	Faulty  CheckState = "faulty"
)

// surveys keeps each project's latest checks, since making them reads many files and runs git.
type surveys struct {
	survey func(context.Context, caller.Caller) ([]Check, error)

	mu     sync.Mutex
	latest map[string]surveyed
}

type surveyed struct {
	checks []Check
	at     time.Time
}

// of renews the checks in the background, and waits only for ones that are too old to show.
func (s *surveys) of(r *request) []Check {
	const fresh, usable = 2 * time.Second, 90 * time.Second // an open page asks each minute
	s.mu.Lock()
	last := s.latest[r.Project]
	age := time.Since(last.at)
	if age > fresh && age < usable {
		s.latest[r.Project] = surveyed{last.checks, time.Now()} // so that only one request renews them
		go s.renew(r.ctx, r.caller, r.Project)
	}
	s.mu.Unlock()
	if age < usable {
		return last.checks
	}
	return s.renew(r.ctx, r.caller, r.Project)
}

func (s *surveys) renew(ctx context.Context, c caller.Caller, project string) []Check {
	checks, err := s.survey(ctx, c)
	if err != nil {
		checks = []Check{{"Problem", err.Error(), Faulty}}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest[project] = surveyed{checks, time.Now()}
	return checks
}

type checkPhrase struct {
	Text string
	Code bool
}

// Phrases sets the commands in a check's detail apart.
func (c Check) Phrases() (phrases []checkPhrase) {
	for i, text := range strings.Split(c.Detail, "`") {
		phrases = append(phrases, checkPhrase{text, i%2 == 1})
	}
	return phrases
}
