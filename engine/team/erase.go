package team

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"mesh/engine/internal/store"
	"mesh/engine/memory"
)

// Whoever withdraws something takes their own words about it out of the log. Its only author takes everyone's, since
// an edit repeats what it edits. Every replica works this out alike, so any of them cleans up after a push that raced.

// verdict is what becomes of one event in the log.
type verdict int

const (
	keepEvent verdict = iota
	// A writer that runs the first release would push its ref's old commits again, under a new name.
	dropIfUpgraded
	dropEvent
)

// erasePlan is what must leave the log. Its zero value keeps everything.
type erasePlan struct {
	verdicts map[string]verdict // for each known event of a withdrawn entity
	erased   map[string]event   // the entities that lose all their text, each with its withdrawal
	final    map[string]bool    // those of them that are gone for good
	upgraded map[string]bool    // by writer

	echoes     map[string]event // the withdrawals that writers on the first release must be told of as purges
	leftBehind bool             // some such writer's edit had to stay
}

// planErasure works out from the store what the log must not hold.
func (m *merger) planErasure(contents logContents) (*erasePlan, error) {
	entities, err := store.All(m.tx, store.Column[string],
		"SELECT DISTINCT entity FROM events WHERE type IN "+withdrawalTypes+" AND entity_table IN ('memories', 'items')")
	if err != nil {
		return nil, fmt.Errorf("listing the withdrawals: %w", err)
	}
	plan := &erasePlan{verdicts: map[string]verdict{}, erased: map[string]event{}, final: map[string]bool{},
		upgraded: contents.upgraded, echoes: map[string]event{}}
	var histories []history
	for _, entity := range entities {
		past, err := readHistory(m.tx, entity)
		if err != nil {
			return nil, err
		}
		histories = append(histories, past)
		plan.noteErased(past)
	}
	// The author of a memory also speaks for the rivals that were made of its wordings.
	speakers := map[string]string{}
	for _, past := range histories {
		if withdrawal, erased := plan.erased[past[0].Entity]; erased {
			for _, e := range past {
				speakers[memory.RivalID(e.ID)] = withdrawal.member()
			}
		}
	}
	for _, past := range histories {
		speaker, isRival := speakers[past[0].Entity]
		plan.judge(past, contents, func(member string) bool { return past.isOnlyBy(member) || isRival && member == speaker })
	}
	return plan, m.eraseRivalWordings(plan)
}

// noteErased notes an entity that was purged, or that its only author has withdrawn.
func (plan *erasePlan) noteErased(past history) {
	withdrawals := past.openWithdrawals()
	if past.isGoneForGood() {
		withdrawals = past.where(event.withdraws)
		plan.final[past[0].Entity] = true
	}
	for _, w := range withdrawals {
		if w.Type == typePurged || past.isOnlyBy(w.member()) {
			plan.erased[w.Entity] = w
		}
	}
}

// judge gives each event of an entity its verdict.
func (plan *erasePlan) judge(past history, contents logContents, speaksForAll func(member string) bool) {
	for _, e := range past {
		plan.verdicts[e.ID] = keepEvent
	}
	for i, withdrawal := range past {
		if !withdrawal.withdraws() || !contents.events[withdrawal.ID] { // one that was never sent, or was for another log, takes nothing out
			continue
		}
		forAll := withdrawal.Type == typePurged || speaksForAll(withdrawal.member())
		final := forAll && plan.final[withdrawal.Entity]
		covered := past
		if back := slices.IndexFunc(past[i:], event.isBase); back >= 0 && !final {
			covered = past[:i+back]
		}
		for _, e := range covered {
			switch {
			case final || e.member() == withdrawal.member() || e.Replica == withdrawal.Replica:
				plan.verdicts[e.ID] = dropEvent
			case forAll:
				plan.verdicts[e.ID] = max(plan.verdicts[e.ID], dropIfUpgraded)
			}
		}
	}
}

// eraseRivalWordings takes the text of each erased rival out of the history of the memory that it was an edit of.
func (m *merger) eraseRivalWordings(plan *erasePlan) error {
	if len(plan.erased) == 0 {
		return nil
	}
	var edits []event
	err := store.Each(m.tx, func(row store.Row) error {
		var e event
		if err := row.Scan(&e.Entity, &e.ID); err != nil {
			return err
		}
		if plan.isErasedWording(e.ID) {
			edits = append(edits, e)
		}
		return nil
	}, "SELECT entity, id FROM events WHERE entity_table = 'memories' AND type != 'created'")
	if err != nil {
		return fmt.Errorf("looking for withdrawn wordings: %w", err)
	}
	for _, edit := range edits {
		past, err := readHistory(m.tx, edit.Entity)
		if err != nil {
			return err
		}
		for _, e := range past.where(func(e event) bool { return e.ID == edit.ID && e.Fields.has("content") }) {
			delete(e.Fields, "content")
			m.mustScrub = true
			if err := e.saveFields(m.tx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (plan *erasePlan) isErasedWording(eventID string) bool {
	if len(plan.erased) == 0 {
		return false
	}
	_, erased := plan.erased[memory.RivalID(eventID)]
	return erased
}

// clean returns what may stay of a line, which is nil if nothing may, and whether that differs from the line.
func (plan *erasePlan) clean(line []byte, upgraded bool) (kept []byte, changed bool) {
	if len(plan.verdicts) == 0 {
		return line, false
	}
	head := readHead(line)
	if (event{Type: head.kind}).withdraws() {
		return line, false
	}
	v, known := plan.verdicts[head.id]
	withdrawal, erased := plan.erased[head.entity]
	switch {
	case v == dropEvent, v == dropIfUpgraded && upgraded, erased && !known: // the last is a line of a damaged batch
		if !upgraded && plan.final[head.entity] && withdrawal.Type != typePurged {
			plan.echoes[head.entity] = withdrawal
		}
		return nil, true
	case v == dropIfUpgraded:
		plan.leftBehind = true
	case plan.isErasedWording(head.id) && upgraded:
		return withoutContent(line)
	}
	return line, false
}

func withoutContent(line []byte) (kept []byte, changed bool) {
	var e event
	if err := json.Unmarshal(line, &e); err != nil {
		return nil, true
	}
	if !e.Fields.has("content") {
		return line, false
	}
	delete(e.Fields, "content")
	kept, err := json.Marshal(e)
	if err != nil {
		return nil, true
	}
	return append(kept, '\n'), true
}

// echoOf repeats an author's forget as a purge, which makes a writer on the first release clean its own ref.
func (s *syncer) echoOf(forget event) event {
	echo := event{ID: store.IDOf("echo " + forget.ID), Replica: s.status.Replica, Clock: forget.Clock, Table: forget.Table,
		Entity: forget.Entity, Type: typePurged, Author: s.inLog(forget.Author), At: forget.At, Format: format, Fields: fieldValues{}}
	echo.Fields.set(fieldEcho, true)
	return echo
}

// cleanRefs rebuilds every writer's log without what must go, since a writer who has left never would. It returns the new tips.
func (s *syncer) cleanRefs(plan *erasePlan) (map[string]string, error) {
	cleaned := map[string]string{}
	for writer, tip := range s.tips {
		cleaned[writer] = tip
		if len(plan.verdicts) == 0 {
			continue
		}
		rebuilt, err := s.cleanRef(tip, plan, plan.upgraded[writer])
		if err != nil {
			return nil, err
		}
		if rebuilt != "" {
			cleaned[writer] = rebuilt
		}
	}
	return cleaned, nil
}

// cleanRef keeps the commits up to the first batch that changes. The later ones come out the same on every machine.
func (s *syncer) cleanRef(tip string, plan *erasePlan, upgraded bool) (string, error) {
	parent := ""
	rewriting := false
	for _, commit := range wholeChain(s.archive, tip) {
		data, unreadable := s.archive.Batch(commit)
		if unreadable != nil && len(plan.final) > 0 { // nobody can use it, and it may hold the text
			rewriting = true
		}
		var kept []byte
		for line := range bytes.Lines(data) {
			line, changed := plan.clean(line, upgraded)
			kept = append(kept, line...)
			rewriting = rewriting || changed
		}
		if !rewriting {
			parent = commit
			continue
		}
		rebuilt, err := s.archive.Commit(parent, kept)
		if err != nil {
			return "", err
		}
		parent = rebuilt
	}
	return parent, nil
}
