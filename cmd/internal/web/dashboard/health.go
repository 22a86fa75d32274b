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
	Checks   []Check
	Renewing bool // so the page should look again shortly
	at       time.Time
}

// of never waits: checks that have aged are renewed in the background.
func (s *surveys) of(r *request) surveyed {
	const fresh = 5 * time.Second
	s.mu.Lock()
	defer s.mu.Unlock()
	last := s.latest[r.Project]
	if !last.Renewing && time.Since(last.at) > fresh {
		last.Renewing = true
		s.latest[r.Project] = last
		go s.renew(r.ctx, r.caller, r.Project)
	}
	return last
}

func (s *surveys) renew(ctx context.Context, c caller.Caller, project string) {
	checks, err := s.survey(ctx, c)
	if err != nil {
		checks = []Check{{"Problem", err.Error(), Faulty}}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest[project] = surveyed{Checks: checks, at: time.Now()}
}

// Phrase is a run of words, or a command.
type Phrase struct {
	Text string
	Code bool
}

// Phrases sets the commands in a check's detail apart.
func (c Check) Phrases() (phrases []Phrase) {
	for i, text := range strings.Split(c.Detail, "`") {
		phrases = append(phrases, Phrase{text, i%2 == 1})
	}
	return phrases
}
