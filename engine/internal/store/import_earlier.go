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

// EarlierRows matches imported notes with their earlier rows. A row has one heir at most.
type EarlierRows struct {
	taken   map[string]bool
	matched [][2]string // the earlier id and the note's own, for Save
}

// NewEarlierRows takes the ids of all that is being imported, whose rows have no heirs.
func NewEarlierRows(ids []string) *EarlierRows {
	h := &EarlierRows{taken: map[string]bool{}}
	for _, id := range ids {
		h.taken[id] = true
	}
	return h
}

// heirMark is the entity under which it is noted that a row has that heir or, for "", any.
func heirMark(earlierID, heirID string) string { return IDOf("heir " + earlierID + " " + heirID) }

// Match returns the id under which a note is stored: that of its earlier row, even a forgotten one, or else its own.
func (h *EarlierRows) Match(r Reader, earlier Earlier, id string) (string, error) {
	type tagged struct{ Tags string }
	created, err := Events[tagged](r, "entity = ? AND type = 'created'", earlier.ID)
	if err != nil || len(created) == 0 {
		return id, err
	}
	var isStored, isHeir, hasHeir, isErased bool
	err = Each(r, func(row Row) error { return row.Scan(&isStored, &isHeir, &hasHeir, &isErased) },
		`SELECT EXISTS (SELECT 1 FROM events WHERE entity = ?1), EXISTS (SELECT 1 FROM events WHERE entity = ?2),
			EXISTS (SELECT 1 FROM events WHERE entity = ?3),
			NOT EXISTS (SELECT 1 FROM memories WHERE id = ?4) AND NOT EXISTS (SELECT 1 FROM items WHERE id = ?4)`,
		id, heirMark(earlier.ID, id), heirMark(earlier.ID, ""), earlier.ID)
	switch {
	case err != nil:
		return id, fmt.Errorf("looking for an earlier import: %w", err)
	case isStored, hasHeir && !isHeir:
		return id, nil
	case isHeir, isErased:
		return earlier.ID, nil
	case earlier.IsContainer, h.taken[earlier.ID], created[0].Fields.Tags != earlier.Tag:
		return id, nil
	}
	h.taken[earlier.ID] = true
	h.matched = append(h.matched, [2]string{earlier.ID, id})
	return earlier.ID, nil
}

// Save notes the matches, so that later imports make the same ones.
func (h *EarlierRows) Save(tx *Tx, by caller.Caller) error {
	for _, match := range h.matched {
		for _, mark := range []string{heirMark(match[0], match[1]), heirMark(match[0], "")} {
			if err := tx.Update(&Change{Table: "imports", ID: mark, Type: "folded", By: by, At: Now()}); err != nil {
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
