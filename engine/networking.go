package engine

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"mesh/engine/network"
)

// Network opens the agents and their mail, creating the registry if need be.
func (e *Engine) Network() (*network.Network, error) {
	reg, err := e.Registry()
	if err != nil {
		return nil, err
	}
	return network.New(reg.DB(), e.Settings.Home), nil
}

// Seat is a caller's place in the network.
type Seat struct {
	*network.Network
	Me network.Member
}

var errNoAgent = errors.New("this folder is no agent, so it has no mail: a person makes it one with `mesh init` or `mesh agents add`")

// Seat finds the agent that a project's caller works for. It is nil if there is none.
func (e *Engine) Seat(ctx context.Context, p *Project) (*Seat, error) {
	place, err := p.Place, error(nil)
	if place.Root == "" && p.Caller.Namespace != "" { // naming a namespace does not make the caller someone else
		place, err = e.Locate(ctx, p.Caller.Dir)
	}
	if err != nil || place.Clone.Namespace == "" {
		return nil, err
	}
	net, err := e.Network()
	if err != nil {
		return nil, err
	}
	dir := p.Caller.Dir
	if dir != place.Root {
		dir, _ = filepath.EvalSymlinks(dir) // Locate just did
	}
	agent, found, err := net.At(place.Clone.Namespace, place.Clone.ID, network.FolderOf(place.Root, dir))
	if err != nil || !found {
		return nil, err
	}
	me := network.Member{Agent: agent, Host: p.Caller.Author(), Session: p.Caller.Session, Worktree: place.Root, ReadOnly: p.Caller.ReadOnly}
	if p.Repo != nil && me.Session != "" && !p.store.encrypted() { // the registry is not encrypted
		me.Branch = place.Repo.Branch(ctx)
	}
	return &Seat{net, me}, nil
}

// attend takes an agent's call as a sign of life. The network is never a reason for another call to fail.
func (e *Engine) attend(ctx context.Context, p *Project) {
	if !p.Caller.IsAgent() {
		return
	}
	if p.seat, _ = e.Seat(ctx, p); p.seat != nil {
		_ = p.seat.Attend(p.seat.Me, network.Called)
		e.attended.add(p.Caller.Session)
	}
}

func (p *Project) unreadMail() int {
	if p.seat == nil {
		return 0
	}
	unread, _ := p.seat.Unread(p.seat.Me) // a poll reports what is wrong
	return unread
}

// seated is the caller's seat, or else an error.
func (e *Engine) seated(ctx context.Context, p *Project) (*Seat, error) {
	if p.seat != nil {
		return p.seat, nil
	}
	seat, err := e.Seat(ctx, p)
	if seat == nil {
		return nil, cmp.Or(err, errNoAgent)
	}
	return seat, nil
}

// Hangup retires the sessions that only this server knew of.
func (e *Engine) Hangup() error { return e.retire(e.attended.take()) }

// Leave ends one of a server's many sessions: its claims and its presence.
func (e *Engine) Leave(session string) error {
	return errors.Join(e.EndSession(session), e.retire(e.attended.takeOnly(session)))
}

func (e *Engine) retire(sessions []string) (err error) {
	for _, session := range sessions {
		net, failure := e.Network()
		if failure == nil && !e.Settings.ReadOnly {
			failure = net.Retire(session, false)
		}
		err = errors.Join(err, failure)
	}
	return err
}
