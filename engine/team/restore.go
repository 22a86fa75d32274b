package team

import (
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Consent is what a store's owner has decided about sharing. A restore carries it over into the
// backup, so that going back in time publishes nothing that they have since withdrawn.
type Consent struct {
	status    Status
	withdrawn []withdrawnRow
	held      []judgement // what waits for a yes, or was declined
	clock     int64       // of its latest event
}

// withdrawnRow is a memory or task that is private, or that was forgotten or moved away.
type withdrawnRow struct {
	table, id string
	kind      string // the type of the withdrawal
	own       bool   // this member wrote it
}

// withdrawnRowsQuery lists what is private, forgotten or moved, and what an earlier restore brought back against its owner's choice.
// A row that is private only because a teammate withdrew it is left out, unless its author has chosen to leave it so.
const withdrawnRowsQuery = `WITH withdrawn (name, id, kind) AS (
		SELECT 'memories', id, 'retracted' FROM memories WHERE private
		UNION ALL
		SELECT 'items', id, 'retracted' FROM items WHERE private
		UNION ALL
		SELECT entity_table, entity, CASE WHEN type IN ('retracted', 'withheld') THEN 'retracted' WHEN type = 'moved' THEN type ELSE 'forgotten' END
		FROM events
		WHERE entity_table IN ('memories', 'items') AND instr(author, '@') = 0 AND type IN ` + withdrawalTypes + `
			AND entity NOT IN (SELECT id FROM memories) AND entity NOT IN (SELECT id FROM items)
		UNION ALL
		SELECT entity_table, entity, 'forgotten' FROM events AS revival
		WHERE type = 'revived'
			AND NOT EXISTS (SELECT 1 FROM events WHERE entity = revival.entity AND clock > revival.clock AND instr(fields, 'private'))
	), by_teammates AS (
		SELECT entity FROM team_entities AS known
		WHERE standing = 'aside'
			AND EXISTS (SELECT 1 FROM events WHERE entity = known.entity AND type IN ` + withdrawalTypes + ` AND instr(author, '@') > 0)
			AND NOT EXISTS (SELECT 1 FROM events
				WHERE entity = known.entity AND type = 'updated' AND author = ? AND clock > (SELECT staged FROM team))
	)
	SELECT name, id, min(kind),
		NOT EXISTS (SELECT 1 FROM events WHERE entity = withdrawn.id AND type IN ('created', 'shared') AND instr(author, '@') > 0)
	FROM withdrawn WHERE id NOT IN by_teammates GROUP BY id`

// ReadConsent reads the store that a backup is about to replace.
func ReadConsent(db *store.DB) (Consent, error) {
	status, err := readStatus(db)
	if err != nil {
		return Consent{}, err
	}
	scan := func(row store.Row) (w withdrawnRow, err error) {
		err = row.Scan(&w.table, &w.id, &w.kind, &w.own)
		return w, err
	}
	withdrawn, err := store.All(db, scan, withdrawnRowsQuery, caller.Person)
	if err != nil {
		return Consent{}, fmt.Errorf("listing what is private or forgotten: %w", err)
	}
	clock, err := store.Value[int64](db, "SELECT ifnull(max(clock), 0) FROM events")
	if err != nil {
		return Consent{}, fmt.Errorf("reading the clock: %w", err)
	}
	held, err := heldBack(db, status)
	if err != nil {
		return Consent{}, err
	}
	return Consent{status: status, withdrawn: withdrawn, held: held, clock: clock}, nil
}

// CarryInto applies the consent to a backup, before that becomes the store.
// It returns the remote that the store, or else the backup, was shared through and is no longer.
func (c Consent) CarryInto(backup *store.DB) (left string, err error) {
	restored, err := readStatus(backup)
	if err != nil {
		return "", err
	}
	// A restore never starts sharing.
	staysJoined := c.status.Joined && restored.Remote == c.status.Remote
	switch {
	case c.status.Joined && !staysJoined:
		left = c.status.Remote
	case restored.Joined && !staysJoined:
		left = restored.Remote
	}
	err = backup.Write(func(tx *store.Tx) error {
		if err := c.carryHeld(tx, restored); err != nil {
			return fmt.Errorf("keeping back what lacks a yes: %w", err)
		}
		if err := c.carryClock(tx); err != nil {
			return err
		}
		for _, row := range c.withdrawn {
			if err := row.carryInto(tx); err != nil {
				return fmt.Errorf("keeping %s withdrawn: %w", row.id, err)
			}
		}
		if staysJoined {
			return tx.Exec("UPDATE team SET joined = TRUE, auto = ?, member = ?, review_due = TRUE", c.status.Auto, c.status.Member)
		}
		return tx.Exec("UPDATE team SET joined = FALSE, auto = FALSE, review_due = TRUE")
	})
	return left, err
}

// carryHeld keeps back what waits or was declined, if the backup has a state of it that the team lacks.
func (c Consent) carryHeld(tx *store.Tx, restored Status) error {
	if err := noteApprovals(tx, restored); err != nil {
		return err
	}
	for _, j := range c.held {
		err := tx.Exec(`REPLACE INTO team_approvals (entity, state, clock)
			SELECT entity, ?2, max(clock) FROM events WHERE entity = ?1 GROUP BY entity
			HAVING max(clock) > ifnull((SELECT staged FROM team), 0)
				OR NOT EXISTS (SELECT 1 FROM team_entities WHERE entity = ?1 AND standing IN ('level', 'unsent'))`, j.entity, j.state)
		if err != nil {
			return err
		}
	}
	return nil
}

// carryClock keeps the clock from going back. A withdrawal must come after all that this machine has sent, or that would undo it.
func (c Consent) carryClock(tx *store.Tx) error {
	if c.status.Remote == "" {
		return nil
	}
	id := store.NewID()
	tick := event{ID: id, Replica: c.status.Replica, Clock: c.clock, Table: projectsTable, Entity: id, Type: typeVoid,
		Author: caller.Person, At: int64(store.Now()), Format: format, Fields: fieldValues{}}
	return tick.insert(tx)
}

func (w withdrawnRow) carryInto(tx *store.Tx) error {
	row, err := tables()[w.table].state(tx, w.id)
	if err != nil {
		return err
	}
	switch {
	case row.private:
		return w.withdrawAgain(tx)
	case row.present && w.kind == typeRetracted:
		return makePrivate(tx, w.table, w.id)
	case row.present: // the restore brings it back for use here, and a sync makes it private rather than share it
		return tx.Update(&store.Change{Table: w.table, ID: w.id, Type: typeRevived, At: store.Now()})
	case !w.own:
		return nil
	}
	// It is newer than the backup, and the log may still have it.
	past, err := readHistory(tx, w.id)
	if err != nil || past.isGoneForGood() {
		return err
	}
	_, err = record(tx, event{Table: w.table, Entity: w.id, Type: w.kind, Author: caller.Person, At: int64(store.Now())})
	return err
}

// withdrawAgain deals with a row that is private in the backup too. Its author may have shared it in between.
func (w withdrawnRow) withdrawAgain(tx *store.Tx) error {
	now, err := readStanding(tx, w.id)
	if err != nil {
		return err
	}
	if !w.own || !now.isInLog() {
		return nil
	}
	if err := setStanding(tx, w.id, behind); err != nil {
		return err
	}
	return makePrivate(tx, w.table, w.id)
}
