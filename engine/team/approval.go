package team

import (
	"fmt"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
)

// Before a sync stages anything, it judges what was written here by the team's Hold. What must wait is held back
// like a private row, and goes as a snapshot once it is approved. So no wording leaves that the person did not see.

// approval is where a memory or task stands with its person. Most need none.
type approval string

const (
	needsNone  approval = ""
	waiting    approval = "waiting"
	keptHere   approval = "declined"
	approved   approval = "approved"
	unreviewed approval = "unreviewed" // there is no person here, so it is sent to wait in teammates' quarantine
)

func (a approval) holdsBack() bool { return a == waiting || a == keptHere }

// wordFields are those that hold someone's words, in a memory or in a task.
func wordFields() []string {
	return []string{"content", "tags", "files", "secret_ref", "title", "description", "note", "summary", "evidence"}
}

// needsReading reports whether an event changes what a row says, or how much weight a memory has.
func (e event) needsReading() bool {
	return e.Fields.has("type") || e.Fields.has("pinned") || slices.ContainsFunc(wordFields(), e.Fields.has)
}

// vouches reports whether an event, if it is a person's, stands for a memory's text: they wrote, pinned or approved it.
func (e event) vouches() bool {
	return e.Table == memoriesTable && (e.Type == typeApproved || e.Fields.has("content") || e.Fields.flag("pinned"))
}

// isPersons reports whether an event's words are a person's. An undo may bring an agent's back.
func (e event) isPersons() bool {
	author, _, _ := strings.Cut(e.Author, caller.At)
	return author == caller.Person && e.Type != store.Undone
}

// instructs reports whether a memory with these events is an instruction, or is pinned.
func (h history) instructs() bool {
	fields := h.fold()
	return fields.flag("pinned") || fields.text("type") == string(memory.Instruction)
}

// after is the approval of an entity after the events that were made here since a clock.
// One that bears a teammate's name was imported or moved here, since what a sync takes in is never judged.
func (a approval) after(past history, since int64, team Status) approval {
	if a == keptHere && !past.any(event.isSnapshot) { // the team has no version that an edit would have to reach
		return keptHere
	}
	hold := team.Hold
	before := past.where(func(e event) bool { return e.Clock <= since })
	holdsAgents := hold == HoldAgents || hold == HoldInstructions && (before.instructs() || past.instructs())
	for _, e := range past[len(before):] {
		byPerson := e.isPersons() && !team.Unattended
		switch {
		case byPerson && e.isOwn() && e.vouches() && a == waiting && hold != HoldEverything:
			a = approved
		case !e.needsReading():
		case a.holdsBack(), hold == HoldEverything:
			a = waiting
		case !byPerson && (holdsAgents || a == approved):
			a = waiting
		}
	}
	if a == waiting && team.Unattended {
		return unreviewed
	}
	return a
}

// A judgement is an entity's approval, as of the event with a clock.
type judgement struct {
	entity string
	state  approval
	clock  int64
}

func (j judgement) save(tx *store.Tx) error {
	return tx.Exec("REPLACE INTO team_approvals (entity, state, clock) VALUES (?, ?, ?)", j.entity, j.state, j.clock)
}

// judgeChanges works out the approvals that the events since the last staging call for. It writes nothing.
func judgeChanges(r store.Reader, team Status) ([]judgement, error) {
	scan := func(row store.Row) (j judgement, err error) {
		err = row.Scan(&j.entity, &j.state, &j.clock)
		return j, err
	}
	holdsSome := team.Holds() != HoldNothing
	holdsUser := team.Hold == HoldEverything || holdsSome && team.Unattended
	candidates, err := store.All(r, scan, `SELECT entity, ifnull(state, ''), max(staged, ifnull(known.clock, 0))
		FROM team CROSS JOIN events INDEXED BY events_by_clock LEFT JOIN team_approvals AS known USING (entity)
		WHERE events.clock > staged AND events.clock > ifnull(known.clock, 0) AND entity_table IN ('memories', 'items')
			AND (state IS NOT NULL OR ? OR ? AND author != ?)
		GROUP BY entity`, holdsUser, holdsSome, caller.Person)
	if err != nil {
		return nil, fmt.Errorf("listing what may need a yes: %w", err)
	}
	var changed []judgement
	for _, j := range candidates {
		past, err := readHistory(r, j.entity)
		if err != nil {
			return nil, err
		}
		state := j.state.after(past, j.clock, team)
		if state != needsNone {
			changed = append(changed, judgement{entity: j.entity, state: state, clock: past[len(past)-1].Clock})
		}
	}
	return changed, nil
}

// noteApprovals stores what judgeChanges finds.
func noteApprovals(tx *store.Tx, status Status) error {
	changed, err := judgeChanges(tx, status)
	if err != nil {
		return err
	}
	for _, j := range changed {
		if err := j.save(tx); err != nil {
			return err
		}
	}
	return nil
}

// stageApproved stages what has changed, along with what has been approved since the last time.
func (m *merger) stageApproved() error {
	if err := noteApprovals(m.tx, m.status); err != nil {
		return err
	}
	// What is private or in quarantine keeps its approval, for when it no longer is.
	entities, err := store.All(m.tx, store.Column[string], `UPDATE team_approvals SET in_outbox = TRUE
		WHERE state IN ('approved', 'unreviewed') AND NOT in_outbox
			AND NOT EXISTS (SELECT 1 FROM memories WHERE id = entity AND (private OR quarantined))
			AND NOT EXISTS (SELECT 1 FROM items WHERE id = entity AND (private OR quarantined))
		RETURNING entity`)
	if err != nil {
		return fmt.Errorf("listing what was approved: %w", err)
	}
	if len(entities) == 0 {
		return m.stageChanges()
	}
	for _, entity := range entities {
		if err := m.fallBehind(entity); err != nil {
			return err
		}
	}
	superseded, err := store.All(m.tx, store.Column[string],
		"SELECT id FROM memories WHERE superseded_by IN (SELECT value FROM json_each(?))", store.List(entities))
	if err != nil {
		return fmt.Errorf("listing what the approved memories replace: %w", err)
	}
	return m.stageChanges(slices.Concat(entities, superseded)...)
}

func readApproval(r store.Reader, entity string) (approval, error) {
	return store.Value[approval](r, "SELECT state FROM team_approvals WHERE entity = ?", entity)
}

// awaitsApproval reports whether a row, or one that it belongs to, lacks a person's yes.
func (m *merger) awaitsApproval(s *subject) (bool, error) {
	return store.Value[bool](m.tx, "SELECT TRUE FROM team_approvals WHERE state IN ('waiting', 'declined') AND entity IN ("+s.table.goesWith+")", s.id)
}

// withoutWords is a task's own story without its earlier wordings. The snapshot that follows has those that were approved.
func (h history) withoutWords() history {
	var story history
	for _, e := range h.where(event.isOwn) {
		fields := fieldValues{}
		for name, value := range e.Fields {
			if !slices.Contains(wordFields(), name) {
				fields[name] = value
			}
		}
		e.Fields = fields
		story = append(story, e)
	}
	return story
}
