package team

import (
	"fmt"

	"mesh/engine/internal/store"
)

// standing is how an entity in this store relates to the team's log.
type standing string

const (
	unshared  standing = ""          // the log has nothing of it
	unsent    standing = "unsent"    // it waits in the outbox for its first push
	level     standing = "level"     // every change to it is sent as it happens
	behind    standing = "behind"    // the log lacks some change, so the whole row is sent next
	withdrawn standing = "withdrawn" // it was taken out of the team's use
	aside     standing = "aside"     // it was withdrawn on another machine, and is kept here as private for its author
	declined  standing = "declined"  // it was forgotten here before a teammate shared the same import
)

// isInLog reports whether this store has sent the entity, or has taken it from the log.
func (s standing) isInLog() bool { return s != unshared && s != unsent && s != declined }

// isInUse reports whether teammates have the entity's row.
func (s standing) isInUse() bool { return s == level || s == behind }

func readStanding(r store.Reader, entity string) (standing, error) {
	now, err := store.Value[standing](r, "SELECT standing FROM team_entities WHERE entity = ?", entity)
	if err != nil {
		return unshared, fmt.Errorf("reading what the team has of %s: %w", entity, err)
	}
	return now, nil
}

func setStanding(tx *store.Tx, entity string, now standing) error {
	if now == unshared {
		return tx.Exec("DELETE FROM team_entities WHERE entity = ?", entity)
	}
	return tx.Exec("REPLACE INTO team_entities VALUES (?, ?)", entity, now)
}
