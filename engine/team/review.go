package team

import (
	"fmt"

	"mesh/engine/internal/store"
)

// A review reads the whole log, and compares it with the store in both directions. It is due after a withdrawal,
// a join or an upgrade, and when a ref was rewritten or went missing.

// logContents is what the log has, with what is about to be added to it.
type logContents struct {
	events   map[string]bool
	entities map[string]bool
	upgraded map[string]bool // the writers that have marked their refs, which the first release did not do
}

func (c logContents) add(line []byte) lineHead {
	head := readHead(line)
	c.events[head.id] = true
	c.entities[head.entity] = true
	return head
}

// review stages again what the log has lost, and returns what it must lose.
func (s *syncer) review() (*erasePlan, error) {
	contents := logContents{events: map[string]bool{}, entities: map[string]bool{}, upgraded: map[string]bool{}}
	eachLine(s.archive, s.tips, func(writer string, line []byte) {
		if contents.add(line).table == projectsTable {
			contents.upgraded[writer] = true
		}
	})
	if !contents.upgraded[s.status.Replica] {
		s.mustMarkRef = true
	}
	contents.upgraded[s.status.Replica] = true

	var unwanted *erasePlan
	err := s.merge(func(m *merger) (err error) {
		if err := m.resendMissing(contents); err != nil {
			return err
		}
		unwanted, err = m.planErasure(contents)
		return err
	})
	return unwanted, err
}

// resendMissing stages what this member sent, or took for sent, and the log does not have.
func (m *merger) resendMissing(contents logContents) error {
	addOutbox := func() error {
		return eachUnsent(m.tx, func(line []byte) error {
			contents.add(line)
			return nil
		})
	}
	if err := addOutbox(); err != nil {
		return err
	}
	entities, err := m.findMissingChanges(contents)
	if err != nil {
		return err
	}
	for _, entity := range entities {
		now := behind
		if !contents.entities[entity] {
			now = unshared
		}
		if err := setStanding(m.tx, entity, now); err != nil {
			return err
		}
	}
	if err := m.stageAll(entities); err != nil {
		return err
	}
	if err := m.resendWithdrawals(contents); err != nil {
		return err
	}
	return addOutbox()
}

// findMissingChanges lists the shared rows with a change by this member that is neither in the log nor covered by a snapshot there.
func (m *merger) findMissingChanges(contents logContents) ([]string, error) {
	var entities []string
	listed := func(entity string) bool { return len(entities) > 0 && entities[len(entities)-1] == entity }
	err := store.Each(m.tx, func(row store.Row) error {
		var e event
		if err := row.Scan(&e.Entity, &e.ID, &e.Type, &e.Author); err != nil {
			return err
		}
		logged := contents.events[e.ID]
		switch {
		case logged && e.Type == typeSnapshot && listed(e.Entity):
			entities = entities[:len(entities)-1]
		case !logged && e.isOwn() && !listed(e.Entity):
			entities = append(entities, e.Entity)
		}
		return nil
	}, `SELECT events.entity, id, type, author FROM team_entities CROSS JOIN events USING (entity)
		WHERE standing = 'level' AND shareable AND type NOT IN ('approved', 'void') ORDER BY events.entity, clock, id`)
	if err != nil {
		return nil, fmt.Errorf("looking for changes that the log lacks: %w", err)
	}
	return entities, nil
}

// resendWithdrawals stages this member's withdrawals that the log lacks, of entities that it has.
func (m *merger) resendWithdrawals(contents logContents) error {
	entities, err := store.All(m.tx, store.Column[string], "SELECT entity FROM team_entities WHERE standing = 'withdrawn'")
	if err != nil {
		return fmt.Errorf("listing what was withdrawn: %w", err)
	}
	for _, entity := range entities {
		if !contents.entities[entity] {
			continue
		}
		past, err := readHistory(m.tx, entity)
		if err != nil {
			return err
		}
		last, found := past.where(event.isOwn).lastWithdrawal()
		if !found || contents.events[last.ID] {
			continue
		}
		s, found, err := m.load(past)
		if err != nil {
			return err
		}
		if found {
			if err := m.sendWithdrawal(s, last); err != nil {
				return err
			}
		}
	}
	return nil
}
