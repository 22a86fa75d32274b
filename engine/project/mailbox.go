package project

import (
	"context"
	"path/filepath"

	"mesh/engine/caller"
	"mesh/engine/network"
	"mesh/engine/registry"
)

// Mailbox is the agent network as one of its members uses it.
type Mailbox struct {
	*network.Network
	Me network.Member
}

// Mailbox finds the agent that the caller works for. It is nil if the caller's folder is no agent.
func (p *Project) Mailbox(ctx context.Context) (*Mailbox, error) {
	if p.mailbox != nil {
		return p.mailbox, nil
	}
	place, err := p.placeOfCaller(ctx)
	if err != nil {
		return nil, err
	}
	if place.Clone.Namespace == "" {
		return nil, nil
	}
	net, err := p.projects.Places.Network()
	if err != nil {
		return nil, err
	}
	dir := p.Caller.Dir
	if dir != place.Root {
		dir, _ = filepath.EvalSymlinks(dir) // Locate has just done the same
	}
	agent, found, err := net.At(place.Clone.Namespace, place.Clone.ID, network.FolderOf(place.Root, dir))
	if err != nil || !found {
		return nil, err
	}

	me := network.Member{
		Agent:    agent,
		Host:     p.Caller.Author(),
		Session:  p.Caller.Session,
		Worktree: place.Root,
		ReadOnly: p.Caller.ReadOnly,
	}
	if me.Session != "" && !p.Store.IsEncrypted() { // the registry is not encrypted
		me.Branch = p.Branch(ctx)
	}
	return &Mailbox{Network: net, Me: me}, nil
}

// placeOfCaller is where the caller works. Naming another namespace does not make it someone else,
// but a person in no folder speaks for the project that they name, wherever that has been moved to.
func (p *Project) placeOfCaller(ctx context.Context) (Place, error) {
	if p.Caller.Dir == "" && !p.Caller.IsAgent() {
		return Place{Clone: registry.Clone{Namespace: p.Caller.Namespace}}, nil
	}
	if p.Root == "" && p.Caller.Namespace != "" {
		return p.projects.Places.Locate(ctx, p.Caller.Dir)
	}
	return p.Place, nil
}

// markPresent takes an agent's call as a sign of life. The network is never a reason for another call to fail.
func (p *Project) markPresent(ctx context.Context) {
	if !p.Caller.IsAgent() {
		return
	}
	mailbox, err := p.Mailbox(ctx)
	if err != nil || mailbox == nil {
		return
	}
	p.mailbox = mailbox
	_ = mailbox.NoteActivity(mailbox.Me, network.Called)
	p.projects.present.add(p.Caller.Session)
}

func (p *Project) unreadMail() int {
	if p.mailbox == nil {
		return 0
	}
	unread, _ := p.mailbox.Unread(p.mailbox.Me) // a poll reports what is wrong
	return unread
}

// As returns the project as another caller in the same folder would have it.
func (p *Project) As(c caller.Caller) *Project {
	other := *p
	other.Caller = c
	other.mailbox = nil
	return &other
}
