package team

import (
	"fmt"
	"slices"

	"mesh/engine/caller"
)

// receive stores the events that are new here, and brings their rows up to date. The outcome
// depends on which events a replica has, never on their order or on how often they came.
func (m *merger) receive(events []event) error {
	var order []string
	byEntity := map[string]history{}
	for _, e := range events {
		if byEntity[e.Entity] == nil {
			order = append(order, e.Entity)
		}
		e.rename(m.inStore)
		byEntity[e.Entity] = append(byEntity[e.Entity], e)
	}
	for _, entity := range order {
		if err := m.receiveOne(entity, byEntity[entity]); err != nil {
			return fmt.Errorf("taking in the changes to %s: %w", entity, err)
		}
	}
	return nil
}

func (m *merger) receiveOne(entity string, arrivals history) error {
	before, err := readHistory(m.tx, entity)
	if err != nil {
		return err
	}
	all := slices.Clone(before)
	for _, e := range arrivals {
		if all.any(func(known event) bool { return known.ID == e.ID || known.Table != e.Table }) {
			continue
		}
		if err := e.insert(m.tx); err != nil {
			return err
		}
		all = append(all, e)
	}
	fresh := slices.Clone(all[len(before):])
	m.result.Received += len(fresh)
	slices.SortFunc(all, inOrder)

	s, found, err := m.load(all)
	if err != nil || !found {
		return err
	}
	if err := m.meet(s, before, arrivals, fresh); err != nil {
		return err
	}
	if len(fresh) == 0 {
		return nil
	}
	if s.table.authored {
		if err := m.upholdWithdrawals(s, fresh); err != nil {
			return err
		}
	}
	if len(s.history) > 1 && fresh.any(func(e event) bool { return e.Fields.has(fieldAfter) }) {
		m.reworded = append(m.reworded, entity)
	}
	if err := m.settle(s, fresh); err != nil {
		return err
	}
	return m.keepHeldRival(s, before, fresh)
}

// meet deals with finding in the log an entity that this store has too, but never sent or received.
// A copy of the store sent it, or this one did before it shared through another log, or a teammate imported the same file.
func (m *merger) meet(s *subject, before, arrivals, fresh history) error {
	if len(before) == 0 || s.standing.isInLog() {
		return nil
	}
	if s.standing == unsent {
		if isRepeat(before, fresh) {
			if err := m.yieldToLog(s); err != nil {
				return err
			}
		}
		return m.setStanding(s, level)
	}
	if !s.table.authored {
		return nil
	}
	kind := typeRetracted
	if last, found := before.lastWithdrawal(); found && !s.row.present {
		kind = last.Type
	} else if !s.row.private {
		return nil
	}
	switch {
	case kind != typePurged && arrivals.isBy(thisMember): // what its author withdrew here must leave the log
		return m.withdraw(s, kind, caller.Person)
	case !s.row.present: // that was nobody else's business, and still is not
		return m.setStanding(s, declined)
	}
	return nil
}

// isRepeat reports whether a memory that waits to be sent, unchanged since it was made, says what has just arrived.
func isRepeat(before, fresh history) bool {
	if len(before) != 2 || before[0].Table != memoriesTable { // its creation and its snapshot
		return false
	}
	content := before[1].Fields.text("content")
	return fresh.any(func(e event) bool { return e.isBase() && e.Fields.text("content") == content })
}

// yieldToLog lets the log's events stand for a memory, so that this copy does not undo what the team did to it since.
func (m *merger) yieldToLog(s *subject) error {
	if _, err := m.discardUnsent(s); err != nil {
		return err
	}
	if err := m.tx.Exec("UPDATE events SET clock = 0 WHERE entity = ? AND type = 'created'", s.id); err != nil {
		return err
	}
	return s.reread(m.tx)
}

// upholdWithdrawals keeps a change that was made without knowing of a withdrawal from undoing it.
func (m *merger) upholdWithdrawals(s *subject, fresh history) error {
	last, found := s.history.lastWithdrawal()
	if !found {
		return nil
	}
	if fresh.any(event.withdraws) {
		if err := m.giveWay(s); err != nil {
			return err
		}
	}
	if fresh.any(event.withdraws) || fresh.any(func(e event) bool { return inOrder(e, last) < 0 }) || len(s.history.openWithdrawals()) > 0 || s.history.isGoneForGood() {
		if err := m.askForReview(); err != nil { // the log may hold text that was withdrawn
			return err
		}
	}
	if own, found := s.history.where(event.isOwn).lastWithdrawal(); found && m.isOvertaken(s, own) {
		return m.withdraw(s, own.Type, own.Author)
	}
	return nil
}

// giveWay keeps back what was about to be sent, now that the entity has been withdrawn. An author keeps their edits.
func (m *merger) giveWay(s *subject) error {
	edits, err := m.discardUnsent(s)
	if err != nil || len(edits) == 0 {
		return err
	}
	if err := m.holdBackRivals(edits); err != nil {
		return err
	}
	if s.history.isBy(thisMember) {
		return nil
	}
	for _, e := range edits {
		if err := m.tx.Exec("UPDATE events SET body = NULL, shareable = FALSE WHERE entity = ? AND id = ?", s.id, e.ID); err != nil {
			return err
		}
	}
	return s.reread(m.tx)
}

// isOvertaken reports whether an author's withdrawal on this machine was undone by a snapshot that was not meant to.
func (m *merger) isOvertaken(s *subject, withdrawal event) bool {
	wasWithdrawnHere := s.standing == withdrawn && (s.row.private || withdrawal.Replica == m.status.Replica)
	if !wasWithdrawnHere || !s.history.isBy(thisMember) || s.history.isGoneForGood() {
		return false
	}
	isInUse := s.history.sinceWithdrawal().any(event.isBase)
	wasBroughtBack := s.history.any(func(e event) bool { return e.Fields.flag(fieldReturns) && inOrder(e, withdrawal) > 0 })
	return isInUse && !wasBroughtBack
}
