// Package network is the agents on this machine: who they are, which sessions are live, who may reach whom, and their mail.
package network

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Network is its tables in the registry.
type Network struct {
	db    *store.DB
	bells string
}

// New returns the network in the registry's database, under a data folder.
func New(db *store.DB, home string) *Network {
	return &Network{db, filepath.Join(home, "run", "doorbell")}
}

// patience is how long a write that nobody asked for waits, since an agent is waiting for something else.
const patience = 200 * time.Millisecond

// Member is who is calling, as the network sees it. It comes from the caller, never from an argument.
type Member struct {
	Agent    Agent
	Host     string // the caller's own name, which for a person is caller.Person
	Session  string
	Worktree string // its path
	Branch   string
	ReadOnly bool
}

// Name is the member's address.
func (m Member) Name() string { return m.Agent.Name + "/" + m.Host }

func (m Member) isPerson() bool { return m.Host == caller.Person }

const maxName = 64

// CleanName gives a name of an agent, group or session its one spelling, or says why it cannot be one.
func CleanName(what, name string) (string, error) {
	name = norm.NFC.String(strings.ToLower(strings.TrimSpace(name)))
	switch {
	case name == "":
		return "", fmt.Errorf("%s is empty: give a name", what)
	case strings.ContainsAny(name, `/\`) || strings.ContainsAny(name[:1], ".~"):
		return "", fmt.Errorf("%s %.80q looks like a path: give a name, as `mesh agents list` and mesh_agents show them", what, name)
	case utf8.RuneCountInString(name) > maxName:
		return "", fmt.Errorf("%s is longer than the limit of %d characters", what, maxName)
	case strings.ContainsFunc(name, func(r rune) bool { return !fitsName(r) }) || guard.Quoted(name, 2*maxName) != name:
		return "", fmt.Errorf("%s may have only letters, digits, '-', '_' and '.', and no secret", what)
	}
	return name, nil
}

func fitsName(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || strings.ContainsRune("-_.", r)
}

// Slug makes a name of any text, such as a folder's.
func Slug(text string) string {
	words := strings.FieldsFunc(norm.NFC.String(text), func(r rune) bool { return !fitsName(r) })
	name, err := CleanName("", fmt.Sprintf("%.*s", maxName-4, strings.TrimLeft(strings.Join(words, "-"), ".-"))) // with room for a number
	if err != nil {
		return "agent"
	}
	return name
}

// unusedName numbers a name until a query, which takes it as its first argument, finds nothing.
func unusedName(r store.Reader, name, taken string, args ...any) (string, error) {
	for n, candidate := 2, name; ; n, candidate = n+1, fmt.Sprintf("%s-%d", name, n) {
		if used, err := store.Value[bool](r, taken, append([]any{candidate}, args...)...); err != nil || !used {
			return candidate, err
		}
	}
}

// ErrUnknown is wrapped by the error for a name or id that means nothing to the caller, whether or not it does to others.
var ErrUnknown = errors.New("unknown")
