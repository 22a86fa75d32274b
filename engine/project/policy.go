package project

import (
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/config"
)

// Effect is what an operation may do to the store.
type Effect int

const (
	Reads  Effect = iota
	Writes        // it creates the store if there is none
	Erases
)

// ErrReadOnly refuses a change where the user has made Mesh read-only.
const ErrReadOnly = caller.Refusal("nothing was changed: Mesh is read-only here (MESH_READ_ONLY, or read_only in config.toml)")

// OnlyPerson is the error for an agent that tries one of a person's commands.
func OnlyPerson(command string) error {
	return fmt.Errorf("only a person can run `mesh %s`: ask them to", command)
}

// Policy is what the user's settings let a caller do.
type Policy struct {
	settings config.Settings
}

// MayReadPrivate reports whether a caller would get private rows by asking.
func (p Policy) MayReadPrivate(c caller.Caller) bool {
	return !c.IsAgent() || p.AgentsMayReadPrivate()
}

// AgentsMayReadPrivate reports whether the user lets agents ask for private rows.
func (p Policy) AgentsMayReadPrivate() bool {
	return p.settings.MCPIncludePrivate && !p.settings.BlockPrivateOverride
}

// IsLocked reports whether a caller is confined to one namespace.
func (p Policy) IsLocked(c caller.Caller) bool {
	return c.IsAgent() && p.settings.LockedNamespace != ""
}

// MayManageAgents reports whether a caller may change the agent network and see all of it.
func (p Policy) MayManageAgents(c caller.Caller) bool {
	if !c.IsAgent() {
		return true
	}
	return p.settings.AgentsMayManage && !p.IsLocked(c)
}

// lockedNamespace is the namespace that a caller is confined to by name, or "".
func (p Policy) lockedNamespace(c caller.Caller) string {
	if !c.IsAgent() || p.settings.LockedNamespace == config.LockToProject {
		return ""
	}
	return p.settings.LockedNamespace
}

// authorise sets the fields of a caller that it may not choose for itself.
func (p Policy) authorise(c caller.Caller) caller.Caller {
	c.IncludePrivate = c.IncludePrivate && p.MayReadPrivate(c)
	c.OwnOnly = c.IsAgent() && p.settings.EnforceAgentOwnership
	c.ReadOnly = p.settings.ReadOnly
	c.Reviewing = false
	return c
}
