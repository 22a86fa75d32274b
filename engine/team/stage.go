package team

import (
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// stageChanges puts in the outbox what may leave this machine, of all that happened since the last time, and of some more entities.
func (m *merger) stageChanges(more ...string) error {
	entities, err := store.All(m.tx, store.Column[string],
		"SELECT entity FROM events INDEXED BY events_by_clock WHERE clock > ? GROUP BY entity ORDER BY min(clock)", m.staged)
	if err != nil {
		return fmt.Errorf("listing what has changed: %w", err)
	}
	return m.stageAll(append(entities, more...))
}

// stageAll stages some entities, and the links that were held back along with them.
func (m *merger) stageAll(entities []string) error {
	done := map[string]bool{}
	for next := 0; next < len(entities); next++ {
		entity := entities[next]
		if done[entity] {
			continue
		}
		done[entity] = true
		released, err := m.stage(entity)
		if err != nil {
			return fmt.Errorf("preparing %s for the team: %w", entity, err)
		}
		entities = append(entities, released...)
	}
	if err := m.markStaged(); err != nil {
		return err
	}
	return m.regroup()
}

// stage returns the entities that have become shareable along with this one.
func (m *merger) stage(entity string) (released []string, err error) {
	past, err := readHistory(m.tx, entity)
	if err != nil {
		return nil, err
	}
	s, found, err := m.load(past)
	if err != nil || !found {
		return nil, err
	}
	if s.standing == unsent { // nobody has seen it, so it is sent as it is now, if at all
		if err := m.unstage(s); err != nil {
			return nil, err
		}
	}
	if !s.row.present {
		return nil, m.stageRemoval(s)
	}
	if err := m.prepareRow(s); err != nil {
		return nil, err
	}
	if m.wasMadePrivate(s) {
		if err := m.withdraw(s, typeRetracted, caller.Person); err != nil {
			return nil, err
		}
	}
	held, err := m.isHeldBack(s)
	switch {
	case err != nil:
		return nil, err
	case held && s.standing == level:
		return nil, m.setStanding(s, behind)
	case held:
		return nil, nil
	case s.standing == level && !m.recent(s).any(func(e event) bool { return !e.shareable || e.Type == typeVoid }):
		return nil, m.send(s, m.recent(s)...)
	}
	return m.stageWholeRow(s)
}

// recent lists what happened to an entity since it was last staged.
func (m *merger) recent(s *subject) history {
	return s.history.where(func(e event) bool { return e.Clock > m.staged })
}

// unstage takes back an entity that waits for its first push.
func (m *merger) unstage(s *subject) error {
	if _, err := m.discardUnsent(s); err != nil {
		return err
	}
	if s.table.authored && (!s.row.present || s.row.private) { // a push that was refused left the text in team.git
		if err := m.askForReview(); err != nil {
			return err
		}
	}
	return m.setStanding(s, unshared)
}

// prepareRow deals with a row that has come back, from another namespace or from a backup.
func (m *merger) prepareRow(s *subject) error {
	if !s.table.authored {
		return nil
	}
	if err := m.void(s, m.recent(s).where(event.withdraws)); err != nil {
		return err
	}
	if !s.history.isRevived() || s.row.private {
		return nil
	}
	m.revived = append(m.revived, s.id)
	if err := makePrivate(m.tx, s.table.name, s.id); err != nil {
		return err
	}
	s.row = rowState{present: true, private: true, hidden: true}
	return s.reread(m.tx)
}

// void makes some withdrawals count for nothing on this machine.
func (m *merger) void(s *subject, withdrawals history) error {
	if len(withdrawals) == 0 {
		return nil
	}
	for _, e := range withdrawals {
		if err := m.tx.Exec("UPDATE events SET type = ? WHERE entity = ? AND id = ?", typeVoid, s.id, e.ID); err != nil {
			return err
		}
	}
	return s.reread(m.tx)
}

func (s *subject) reread(r store.Reader) (err error) {
	s.history, err = readHistory(r, s.id)
	return err
}

// makePrivate changes a row as its owner would.
func makePrivate(tx *store.Tx, tableName, entity string) error {
	change := &store.Change{Table: tableName, ID: entity, Type: "updated", At: store.Now()}
	change.Set("private", true)
	return tx.Update(change)
}

// wasMadePrivate reports whether the team must now be told that a row went private.
func (m *merger) wasMadePrivate(s *subject) bool {
	recent := m.recent(s)
	if s.standing == aside { // the person has seen it, and chose to leave it private
		return s.row.private && recent.any(func(e event) bool { return e.Type == "updated" && e.Author == caller.Person })
	}
	if !s.table.authored || !s.standing.isInUse() || !recent.any(event.makesPrivate) {
		return false
	}
	// An author who has made it public again still took back what it said before.
	return s.row.private || s.history.isOnlyBy(thisMember)
}

// isHeldBack reports whether a row must stay on this machine for now.
func (m *merger) isHeldBack(s *subject) (bool, error) {
	awaits, err := m.awaitsApproval(s)
	switch {
	case err != nil:
		return false, err
	case s.row.hidden || awaits:
		return true, nil
	case s.table.name == linksTable && !s.standing.isInLog():
		pushed, err := m.isLinkPushed(s.id)
		return !pushed, err
	case s.table.authored && !s.history.isBy(thisMember): // only an author undoes what someone else withdrew
		return s.history.openWithdrawals().any(func(e event) bool { return !e.isOwn() }), nil
	}
	return false, nil
}

// stageWholeRow shares a row that the team lacks, or has an old state of.
func (m *merger) stageWholeRow(s *subject) (released []string, err error) {
	was := s.standing
	// A task's history is its story. A memory's is what its writer corrected, so that stays here.
	story := s.history.sinceWithdrawal().sincePrivate().where(func(e event) bool { return e.shareable && e.Type != typeSnapshot })
	approval, err := readApproval(m.tx, s.id)
	if err != nil {
		return nil, err
	}
	hasWaited := approval != needsNone
	if hasWaited || s.history.any(func(e event) bool { return e.Fields.flag(fieldWaited) }) {
		story = story.withoutWords()
	}
	if s.table.name != memoriesTable && (was != behind || hasWaited) {
		if err := m.send(s, story...); err != nil {
			return nil, err
		}
	}
	isWholeStory := !was.isInLog() && len(story) == len(s.history)
	if s.table.authored || !isWholeStory {
		if err := m.sendSnapshot(s, approval); err != nil {
			return nil, err
		}
	}
	now := level
	if !was.isInLog() {
		now = unsent
	}
	if err := m.setStanding(s, now); err != nil {
		return nil, err
	}
	return m.releaseDependants(s, was)
}

func (m *merger) sendSnapshot(s *subject, approval approval) error {
	// Defaults are left out only where no earlier event can have set another value.
	isFirst := !s.standing.isInLog() && !s.history.any(func(e event) bool { return !e.shareable })
	snapshot, err := s.table.snapshot(m.tx, s.id, isFirst)
	if err != nil {
		return err
	}
	ownBases := s.history.where(func(e event) bool { return e.isBase() && e.isOwn() })
	if s.table.authored && len(ownBases) > 0 && (s.standing == withdrawn || s.standing == aside) {
		snapshot.Author = ownBases[0].Author // of several who imported it, it is now this member's
		snapshot.Fields.set(fieldReturns, true)
	}
	if s.table.authored {
		snapshot.creditEditors(s.history)
	}
	if approval == unreviewed {
		snapshot.Fields.set(fieldUnreviewed, true)
	}
	if approval != needsNone && s.table.name == itemsTable { // for the day that the whole task is sent again
		snapshot.Fields.set(fieldWaited, true)
	}
	return m.announce(s, snapshot)
}

// releaseDependants lists the links of a row. If the row was withdrawn, whoever did that lost them, so they are sent again.
func (m *merger) releaseDependants(s *subject, was standing) ([]string, error) {
	if s.table.dependants == "" {
		return nil, nil
	}
	dependants, err := store.All(m.tx, store.Column[string], s.table.dependants, s.id)
	if err != nil {
		return nil, fmt.Errorf("listing its links: %w", err)
	}
	if was != withdrawn && was != aside {
		return dependants, nil
	}
	ties, err := m.restoreTies(s)
	if err != nil {
		return nil, err
	}
	dependants = append(dependants, ties...)
	const resend = "UPDATE team_entities SET standing = 'behind' WHERE standing = 'level' AND entity IN (SELECT value FROM json_each(?))"
	return dependants, m.tx.Exec(resend, store.List(dependants))
}

// stageRemoval tells of a removal only if the team has heard of what was removed.
func (m *merger) stageRemoval(s *subject) error {
	removal, found := m.recent(s).lastWithdrawal()
	switch {
	case !found:
		return nil
	case s.table.authored && !s.standing.isInLog():
		return nil
	case s.table.authored:
		return m.sendWithdrawal(s, removal)
	case s.table.name == relationsTable && s.standing.isInLog():
		return m.sendWithdrawal(s, removal)
	}
	// A link goes only with its task, whose author may bring it back. And a teammate may make
	// a relation that was never shared. Either must then stand here too.
	if _, err := m.discardUnsent(s); err != nil {
		return err
	}
	return m.void(s, history{removal})
}
