package team

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
)

// When two people reword a memory at once, the later edit wins. The other becomes a rival:
// a memory of its own, in conflict with the first, so that nobody's text is lost.

// latestEdits lists the edits of a memory's text that no other was made after. More than one were made at once.
func latestEdits(past history) history {
	edits := past.sinceWithdrawal()
	if _, wasWithdrawn := past.lastWithdrawal(); wasWithdrawn { // what came before its return is not in the log
		edits = edits.fromBase(table{name: memoriesTable, authored: true})
	}
	seen := map[string]bool{}
	for _, e := range edits {
		for id := range strings.FieldsSeq(e.Fields.text(fieldAfter)) {
			seen[id] = true
		}
	}
	return edits.where(func(e event) bool { return e.Fields.has(fieldAfter) && !seen[e.ID] })
}

// noteAncestry writes into an edit which edits it was made after. The entity's history shares its fields, and so sees that too.
func (m *merger) noteAncestry(e event, past history) error {
	var ids []string
	for _, earlier := range latestEdits(past) {
		ids = append(ids, earlier.ID)
	}
	e.Fields.set(fieldAfter, strings.Join(ids, " "))
	return e.saveFields(m.tx)
}

// keepRivals makes a rival of each edit of a memory that lost to another.
func (m *merger) keepRivals(entity string) error {
	past, err := readHistory(m.tx, entity)
	if err != nil {
		return err
	}
	edits := latestEdits(past)
	if len(edits) < 2 {
		return nil
	}
	winner := slices.MaxFunc(edits, inOrder)
	for _, e := range edits {
		content := e.Fields.text("content")
		if content == "" || content == winner.Fields.text("content") {
			continue
		}
		if _, err := m.keepRival(e); err != nil {
			return err
		}
	}
	return nil
}

// keepRival makes a memory of an edit that lost, unless that has been done before.
func (m *merger) keepRival(edit event) (isNew bool, err error) {
	id := memory.RivalID(edit.ID)
	known, err := store.HasHistory(m.tx, id)
	if err != nil || known {
		return false, err
	}
	by := caller.Caller{Agent: cmp.Or(edit.Fields.text(fieldEditedBy), edit.Author)}
	content := guard.Bounded(edit.Fields.text("content"), guard.MaxText)
	if err := m.memories.KeepRival(m.tx, by, edit.Entity, id, content, store.Time(edit.At)); err != nil {
		return false, fmt.Errorf("keeping the other wording of %s: %w", edit.Entity, err)
	}
	return true, nil
}

// keepHeldRival keeps both texts when a teammate's rewording meets one that lacks a yes here, and so is not in the log.
// The rival is held back as that edit is.
func (m *merger) keepHeldRival(s *subject, before, fresh history) error {
	loser, found := m.loserOfUnsentEdit(before, fresh)
	if !found {
		return nil
	}
	state, err := readApproval(m.tx, s.id)
	if err != nil || !state.holdsBack() {
		return err
	}
	isNew, err := m.keepRival(loser)
	if err != nil || !isNew {
		return err
	}
	return m.tx.Exec(`REPLACE INTO team_approvals (entity, state, clock)
		SELECT entity, ?, max(clock) FROM events WHERE entity = ? GROUP BY entity`, state, memory.RivalID(loser.ID))
}

// loserOfUnsentEdit is the earlier of two wordings: the last that was made here, if it was never sent, and the last that has just come.
func (m *merger) loserOfUnsentEdit(before, fresh history) (loser event, found bool) {
	hasText := func(e event) bool { return e.Fields.text("content") != "" }
	mine := before.where(hasText).where(func(e event) bool { return e.isOwn() || e.Replica == m.status.Replica })
	theirs := fresh.where(hasText)
	if len(mine) == 0 || len(theirs) == 0 {
		return event{}, false
	}
	edit := mine[len(mine)-1]
	arrival := slices.MaxFunc(theirs, inOrder)
	saysSame := func(e event) bool { return e.Fields.text("content") == arrival.Fields.text("content") }
	if edit.isBase() || edit.Fields.has(fieldAfter) || saysSame(edit) {
		return event{}, false
	}
	if inOrder(edit, arrival) < 0 {
		return edit, true
	}
	return arrival, !before.any(saysSame) // a snapshot may only repeat the text that the edit replaced
}

// withdrawRivals lets the rivals of a memory that this member withdrew go with it, also those that arrive only afterwards.
func (m *merger) withdrawRivals() error {
	reviewDue, err := store.Value[bool](m.tx, "SELECT review_due FROM team")
	if err != nil {
		return err
	}
	if !reviewDue && m.result.Received == 0 { // nothing was withdrawn, and no rival has come
		return nil
	}
	entities, err := store.All(m.tx, store.Column[string], `SELECT entity FROM team_entities AS known WHERE standing = 'withdrawn'
		AND (SELECT count(*) FROM events WHERE entity = known.entity AND entity_table = 'memories' AND shareable AND type IN ('shared', 'updated')) > 1`)
	if err != nil {
		return fmt.Errorf("listing the withdrawn memories that were edited: %w", err)
	}
	for _, entity := range entities {
		past, err := readHistory(m.tx, entity)
		if err != nil {
			return err
		}
		forget := past.isGoneForGood()
		if !past.isOnlyBy(thisMember) || !forget && !past.openWithdrawals().any(event.isOwn) {
			continue
		}
		some, err := m.memories.WithdrawRivals(m.tx, entity, forget)
		if err != nil {
			return fmt.Errorf("withdrawing the other wordings of %s: %w", entity, err)
		}
		m.mustScrub = m.mustScrub || some && forget
	}
	return nil
}

// holdBackRivals makes private the rivals of some edits that will not be sent after all.
// Without its edit in the log, no other machine could tell which memory a rival goes with.
func (m *merger) holdBackRivals(edits history) error {
	for _, edit := range edits {
		id := memory.RivalID(edit.ID)
		now, err := readStanding(m.tx, id)
		if err != nil {
			return err
		}
		if now != unsent {
			continue
		}
		if err := makePrivate(m.tx, memoriesTable, id); err != nil {
			return err
		}
		if _, err := m.stage(id); err != nil {
			return err
		}
	}
	return nil
}
