// Package caller describes who is asking. A Caller travels beside an
// operation's input, so that no argument can claim to be someone else.
package caller

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Person is the author of whatever was not done by an agent.
const Person = "user"

// unnamedAgent is an agent whose own name is unknown or unusable.
const unnamedAgent = "agent"

// Caller is a person or an agent, at work in some folder.
type Caller struct {
	Agent          string // the agent's name, usually its host's id; empty for a person
	Session        string // a Handle, when the session is known
	Process        string // a Handle of the server that carries the call, which is the session when no other is known
	Dir            string // the working directory, which selects the project
	Namespace      string // a namespace asked for by name
	IncludePrivate bool   // asked to see private rows; the engine decides whether it may
	Browsing       bool   // is only looking, so its reads are no use of a memory and stay out of the audit log
	Seen           int    // the version of what a verdict is about, as it was shown; zero takes it as it is

	// Only the engine sets these.
	Reviewing bool   // may read what waits in quarantine
	Worktree  string // which work tree of which clone Dir is in
	Unfiled   bool   // is in no project and named no namespace, so what it stores is meant for no project
	ReadOnly  bool   // may change nothing
	OwnOnly   bool   // may change only the memories that it wrote
}

// IsAgent reports whether a program, not a person, is calling.
func (c Caller) IsAgent() bool { return c.Agent != "" }

// Author is the name under which the caller's changes are recorded.
func (c Caller) Author() string {
	if c.IsAgent() {
		return c.Agent
	}
	return Person
}

const handleLength = 10

// Handle shortens a host's session id to the form that the brief prints.
// A handle is its own handle, so either may be passed back.
func Handle(session string) string {
	isHandle := len(session) == handleLength && strings.Trim(session, "0123456789abcdef") == ""
	if session == "" || isHandle {
		return session
	}
	sum := sha256.Sum256([]byte(session))
	return hex.EncodeToString(sum[:])[:handleLength]
}

const maxName = 48

// Name reduces what a client calls itself to a short, plain agent name.
func Name(client string) string {
	words := strings.FieldsFunc(strings.ToLower(client), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '.' && r != '_'
	})
	name := strings.Join(words, "-")
	for _, host := range hosts() {
		if name == host.client {
			return host.id
		}
	}
	if name == "" || name == Person {
		return unnamedAgent
	}
	return name[:min(len(name), maxName)]
}
