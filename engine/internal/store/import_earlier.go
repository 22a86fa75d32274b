package store

import (
	"fmt"

	"mesh/engine/caller"
)

// Earlier names the row that an imported note became in format 1, which stored notes without their headings.
type Earlier struct {
	ID          string
	Tag         string // its heading, which tells which of several notes with one text it came from
	IsContainer bool   // the row held this note among other text, and so cannot become it
}

// EarlierRows matches imported notes with their earlier rows. A row is matched with one note at most.
type EarlierRows struct {
	taken   map[string]bool
	matches []earlierMatch // those that Save has to record
}

type earlierMatch struct{ earlierID, noteID string }

// NewEarlierRows takes the ids of all that is being imported. Their rows cannot be matched with other notes.
func NewEarlierRows(ids []string) *EarlierRows {
	rows := &EarlierRows{taken: map[string]bool{}}
	for _, id := range ids {
		rows.taken[id] = true
	}
	return rows
}

// matchEntity is the entity whose event records that a row was matched with a note or, for "", with any.
func matchEntity(earlierID, noteID string) string { return IDOf("heir " + earlierID + " " + noteID) }

// Match returns the id under which a note is stored: that of its earlier row, even a forgotten one, or else its own.
func (rows *EarlierRows) Match(r Reader, earlier Earlier, id string) (string, error) {
	type tagged struct{ Tags string }
	created, err := Events[tagged](r, "entity = ? AND type = 'created'", earlier.ID)
	if err != nil || len(created) == 0 {
		return id, err
	}

	var noteIsStored, matchedThis, matchedAny, rowIsErased bool
	scan := func(row Row) error { return row.Scan(&noteIsStored, &matchedThis, &matchedAny, &rowIsErased) }
	err = Each(r, scan, `SELECT
		EXISTS (SELECT 1 FROM events WHERE entity = ?1),
		EXISTS (SELECT 1 FROM events WHERE entity = ?2),
		EXISTS (SELECT 1 FROM events WHERE entity = ?3),
		NOT EXISTS (SELECT 1 FROM memories WHERE id = ?4) AND NOT EXISTS (SELECT 1 FROM items WHERE id = ?4)`,
		id, matchEntity(earlier.ID, id), matchEntity(earlier.ID, ""), earlier.ID)
	if err != nil {
		return id, fmt.Errorf("looking for an earlier import: %w", err)
	}

	switch {
	case noteIsStored, matchedAny && !matchedThis:
		return id, nil
	case matchedThis, rowIsErased:
		return earlier.ID, nil
	case earlier.IsContainer, rows.taken[earlier.ID], created[0].Fields.Tags != earlier.Tag:
		return id, nil
	}
	rows.taken[earlier.ID] = true
	rows.matches = append(rows.matches, earlierMatch{earlierID: earlier.ID, noteID: id})
	return earlier.ID, nil
}

// Save notes the matches, so that later imports make the same ones.
func (rows *EarlierRows) Save(tx *Tx, by caller.Caller) error {
	for _, match := range rows.matches {
		for _, noteID := range []string{match.noteID, ""} {
			change := &Change{Table: "imports", ID: matchEntity(match.earlierID, noteID), Type: "folded", By: by, At: Now()}
			if err := tx.Update(change); err != nil {
				return fmt.Errorf("noting an earlier import: %w", err)
			}
		}
	}
	return nil
}

// IsPrivate reports whether an id is that of a private memory or task.
func IsPrivate(r Reader, id string) (bool, error) {
	return Value[bool](r, "SELECT private FROM memories WHERE id = ?1 UNION ALL SELECT private FROM items WHERE id = ?1", id)
}

// WasEverPrivate tells a row that someone has made public from one that always was.
func WasEverPrivate(r Reader, id string) (bool, error) {
	return Value[bool](r, "SELECT TRUE FROM events WHERE entity = ? AND instr(fields, 'private') LIMIT 1", id)
}
