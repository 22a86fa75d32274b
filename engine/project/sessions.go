package project

import (
	"errors"

	"mesh/engine/internal/store"
	"mesh/engine/session"
)

// Sessions is the log of what agents' sessions do in the project.
func (p *Project) Sessions() *session.Log {
	return session.NewLog(p.Store.DB)
}

// RecordActivity notes what the caller's session is doing, which also keeps its claims on tasks alive.
func (p *Project) RecordActivity(work func(*session.Activity)) error {
	if !p.Caller.ReadOnly {
		p.Store.active.add(p.Caller.Session)
		p.Store.flushSoon()
	}
	return p.Sessions().Record(p.Caller, work)
}

// dropSummariesAtHome keeps private text out of the caller's usual project. Storing or erasing such text in another
// namespace drops the session summaries there, but the caller's session is summarised at home, and may quote it too.
func (p *Project) dropSummariesAtHome() error {
	if p.usualNamespace == "" {
		return nil
	}
	dropped, err := p.Sessions().SummariesDroppedSince(store.At(p.call.start))
	if err != nil || !dropped {
		return err
	}
	home, err := p.projects.Stores.Open(p.usualNamespace)
	if err != nil {
		return err
	}
	return session.NewLog(home.DB).DropSummaries()
}

// ReleaseClaims frees the tasks that a session has claimed, in every store that this process has open.
func (ps *Projects) ReleaseClaims(sessionID string) error {
	return ps.Stores.each(func(s *Store) error {
		s.Flush()
		if ps.Settings.ReadOnly || sessionID == "" {
			return nil
		}
		return s.ledger().Release(sessionID)
	})
}

// EndSession ends one of a server's many sessions: its claims and its presence.
func (ps *Projects) EndSession(sessionID string) error {
	err := ps.ReleaseClaims(sessionID)
	if ps.present.remove(sessionID) {
		err = errors.Join(err, ps.markAbsent(sessionID, false))
	}
	return err
}

// MarkAllAbsent ends the presence of the sessions that only this server knew of.
func (ps *Projects) MarkAllAbsent() error {
	var err error
	for _, sessionID := range ps.present.takeAll() {
		err = errors.Join(err, ps.markAbsent(sessionID, false))
	}
	return err
}

// EndAllSessions ends every session that has called, and frees its claims. It is for a host whose hooks do not tell of an end.
func (ps *Projects) EndAllSessions() error {
	const asHook = true
	var err error
	for _, sessionID := range ps.present.takeAll() {
		err = errors.Join(err, ps.ReleaseClaims(sessionID), ps.markAbsent(sessionID, asHook))
	}
	return err
}

func (ps *Projects) markAbsent(sessionID string, asHook bool) error {
	if ps.Settings.ReadOnly {
		return nil
	}
	net, err := ps.Places.Network()
	if err != nil {
		return err
	}
	return net.Retire(sessionID, asHook)
}
