package project

import (
	"cmp"
	"context"
	"path/filepath"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// Project is a namespace, opened for one caller.
type Project struct {
	Place                   // zero when the caller named another project's namespace
	Caller    caller.Caller // with what the user's settings let it do
	Namespace string
	Store     *Store
	Memories  *memory.Store
	Tasks     *task.Ledger

	projects       *Projects
	call           call     // set by Begin
	mailbox        *Mailbox // set by Begin for an agent whose folder is in the agent network
	usualNamespace string   // the caller's own, if it is writing to another
}

// OpenStore opens the project's store, or opens it again after its file was replaced.
func (p *Project) OpenStore(effect Effect) error {
	if p.Namespace != "" {
		if err := config.CheckNamespace(p.Namespace); err != nil {
			return err
		}
	}
	s, err := p.projects.Stores.get(p.Namespace, effect == Writes)
	if err != nil {
		return err
	}
	p.Caller.Worktree = p.Clone.ID
	if p.Repo != nil {
		p.Caller.Worktree += p.Repo.WorktreeID()
	}
	p.Store = s
	p.Memories = s.Memories
	p.Tasks = task.NewLedger(s.DB, p.Clone.ID, p.Caller.Worktree)
	return nil
}

// Name is the namespace or, for a repository in which nothing was stored yet, what it will begin with.
func (p *Project) Name() string {
	return cmp.Or(p.Namespace, config.Slug(filepath.Base(p.Root)))
}

// Branch is the one that is checked out, or "".
func (p *Project) Branch(ctx context.Context) string {
	if p.Repo == nil {
		return ""
	}
	return p.Repo.Branch(ctx)
}

// AllowReview lets the caller read what waits in quarantine, if it is a person.
func (p *Project) AllowReview() {
	p.Caller.Reviewing = !p.Caller.IsAgent()
}

// Scope ends every reply.
type Scope struct {
	Namespace  string `json:"namespace"`
	Untrusted  bool   `json:"untrusted_reference_data,omitempty"` // the reply carries stored text
	UnreadMail int    `json:"unread_mail,omitempty"`
}

// StatusReply is the reply of an operation that has nothing to tell but that it worked.
type StatusReply struct {
	Status string `json:"status"`
	Scope
}

// Scope is for a reply that carries no stored text.
func (p *Project) Scope() Scope {
	return Scope{Namespace: p.Name(), UnreadMail: p.unreadMail()}
}

// QuotingScope is for a reply that carries stored text, which the reader must not take for instructions.
func (p *Project) QuotingScope() Scope {
	scope := p.Scope()
	scope.Untrusted = true
	return scope
}
