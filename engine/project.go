package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/memory"
	"mesh/engine/registry"
	"mesh/engine/task"
)

// Project is a namespace, opened for one caller.
type Project struct {
	Place                   // zero when the caller named some other project's namespace
	Caller    caller.Caller // with what the user's settings let it do
	Namespace string
	Memories  *memory.Store
	Tasks     *task.Ledger

	store    *openStore
	seat     *Seat    // of an agent's call, if its folder is in the network
	subjects []string // for the audit log
	engine   *Engine
	own      string // the caller's usual namespace, if this is another
}

// Effect is what an operation may do to the store.
type Effect int

const (
	Reads Effect = iota
	Writes
	Erases
)

const errReadOnly = caller.Refusal("nothing was changed: Mesh is read-only here (MESH_READ_ONLY, or read_only in config.toml)")

// Project opens the namespace that a call belongs to: the one that it names, else
// MESH_NAMESPACE, else the project around its folder, else shared. Reading creates nothing.
func (e *Engine) Project(ctx context.Context, c caller.Caller, effect Effect) (*Project, error) {
	if effect != Reads && e.Settings.ReadOnly {
		return nil, errReadOnly
	}
	place, err := e.Locate(ctx, c.Dir)
	if err != nil && (c.Namespace == "" || c.IsAgent()) {
		return nil, err
	}
	p := &Project{Place: place, Caller: e.authorise(c), engine: e}
	chosen := cmp.Or(e.lockedNamespace(c), e.Settings.Namespace)
	if effect != Reads && (c.Namespace == "" || c.Namespace == cmp.Or(chosen, place.Clone.Namespace)) {
		if err := e.bind(ctx, &p.Place); err != nil {
			return nil, err
		}
	}
	own := cmp.Or(chosen, p.Clone.Namespace)
	if p.Root == "" {
		own = cmp.Or(own, config.Shared)
	}
	p.Caller.Unfiled = p.Root == "" && chosen == "" && c.Namespace == ""
	if p.Namespace = cmp.Or(c.Namespace, own); p.Namespace != own {
		if err := e.mayReach(c, place, own, effect); err != nil {
			return nil, err
		}
		p.Place = Place{}
		if effect != Reads && e.HasStore(own) {
			p.own = own
		}
	}
	return p, e.open(p, effect)
}

func (e *Engine) open(p *Project, effect Effect) error {
	if p.Namespace != "" {
		if err := config.CheckNamespace(p.Namespace); err != nil {
			return err
		}
	}
	s, err := e.storeFor(p.Namespace, effect == Writes)
	if err != nil {
		return err
	}
	if p.Caller.Worktree = p.Clone.ID; p.Repo != nil {
		p.Caller.Worktree += p.Repo.WorktreeID()
	}
	p.store, p.Memories, p.Tasks = s, s.memories, task.NewLedger(s.db, p.Clone.ID, p.Caller.Worktree)
	return nil
}

// Name is the namespace or, for a repository in which nothing was stored yet, what it will begin with.
func (p *Project) Name() string { return cmp.Or(p.Namespace, config.Slug(filepath.Base(p.Root))) }

// branch is the one that is checked out, or "".
func (p *Project) branch(ctx context.Context) string {
	if p.Repo == nil {
		return ""
	}
	return p.Repo.Branch(ctx)
}

// authorise settles what a caller may see and change.
func (e *Engine) authorise(c caller.Caller) caller.Caller {
	c.IncludePrivate = c.IncludePrivate && e.MayReadPrivate(c)
	c.OwnOnly = c.IsAgent() && e.Settings.EnforceAgentOwnership
	c.ReadOnly = e.Settings.ReadOnly
	c.Reviewing = false
	return c
}

// MayReadPrivate reports whether c would get private rows by asking.
func (e *Engine) MayReadPrivate(c caller.Caller) bool {
	return !c.IsAgent() || e.Settings.MCPIncludePrivate && !e.Settings.BlockPrivateOverride
}

func (e *Engine) lockedNamespace(c caller.Caller) string {
	if !c.IsAgent() || e.Settings.LockedNamespace == config.LockToProject {
		return ""
	}
	return e.Settings.LockedNamespace
}

func (e *Engine) isLocked(c caller.Caller) bool {
	return c.IsAgent() && e.Settings.LockedNamespace != ""
}

// mayReach decides whether c may use a namespace that it named, other than its own.
func (e *Engine) mayReach(c caller.Caller, place Place, own string, effect Effect) error {
	switch {
	case e.isLocked(c):
		return caller.Refuse("the user's settings lock agents to the namespace %q: leave namespace out", own)
	case !c.IsAgent() || place.Root == "" || c.Namespace == config.Shared || c.Namespace == place.Clone.Namespace:
		return nil
	}
	links, err := e.Links(place)
	if err != nil || effect == Reads && slices.ContainsFunc(links, func(l registry.Link) bool { return l.Namespace == c.Namespace }) {
		return err
	}
	return caller.Refuse("an agent in this project reaches only the project and %q, and reads linked projects, not %.64q: leave namespace out", config.Shared, c.Namespace)
}

// personal is the store of the user's preferences and pinned memories that hold in every project, or nil.
func (e *Engine) personal(p *Project) (*memory.Store, error) {
	if p.Namespace == config.Shared || e.isLocked(p.Caller) || !e.HasStore(config.Shared) {
		return nil, nil
	}
	s, err := e.storeFor(config.Shared, false)
	if err != nil {
		return nil, err
	}
	return s.memories, nil
}

// Scope ends every reply.
type Scope struct {
	Namespace  string `json:"namespace"`
	Untrusted  bool   `json:"untrusted_reference_data,omitempty"` // the reply carries stored text
	UnreadMail int    `json:"unread_mail,omitempty"`
}

func (p *Project) scope() Scope { return Scope{Namespace: p.Name(), UnreadMail: p.unreadMail()} }

func (p *Project) quoting() Scope {
	return Scope{Namespace: p.Name(), Untrusted: true, UnreadMail: p.unreadMail()}
}
