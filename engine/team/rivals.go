package team

import (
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
		id := memory.RivalID(e.ID)
		known, err := store.HasHistory(m.tx, id)
		if err != nil {
			return err
		}
		if known {
			continue
		}
		by := caller.Caller{Agent: e.Author}
		if err := m.memories.KeepRival(m.tx, by, entity, id, guard.Bounded(content, guard.MaxText), store.Time(e.At)); err != nil {
			return fmt.Errorf("keeping the other wording of %s: %w", entity, err)
		}
	}
	return nil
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
