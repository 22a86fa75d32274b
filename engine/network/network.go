// Package network is the agents on this machine: who they are, which sessions are live, who may reach whom, and their mail.
package network

import (
	"errors"
	"path/filepath"
	"time"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Network reads and writes the agents, sessions and mail, which are kept in the registry's database.
type Network struct {
	db    *store.DB
	bells string // the folder of the files that waiters watch for new mail
}

// New returns the network in the registry's database, under a data folder.
func New(db *store.DB, home string) *Network {
	return &Network{db: db, bells: filepath.Join(home, "run", "doorbell")}
}

// briefWait limits the wait of a bookkeeping write, so that it does not delay the reply that an agent is waiting for.
const briefWait = 200 * time.Millisecond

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

// ErrUnknown is wrapped by the error for a name or id that means nothing to the caller, whether or not it does to others.
var ErrUnknown = errors.New("unknown")
