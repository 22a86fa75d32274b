package memory

import (
	"errors"
	"fmt"
	"sync/atomic"

	"mesh/engine/caller"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
	"mesh/engine/tally"
)

// Store is one namespace's memories.
type Store struct {
	Tally tally.Log // counts the facts that are recorded, confirmed and corrected

	db       *store.DB
	embedder *embed.Embedder
	vectors  *vectorCache
	keywords keywordCache
	usage    usageLog
	gapCache gapCache

	hasBacklog atomic.Bool
}

// NewStore returns the memories in db.
func NewStore(db *store.DB, embedder *embed.Embedder) *Store {
	return &Store{db: db, embedder: embedder, vectors: newVectorCache(db, heldChunks)}
}

// ErrNotFound is wrapped by the error for an id that names no memory.
var ErrNotFound = errors.New("no memory has the id")

// ErrNoConflict is wrapped by the error for an id that names no conflict.
var ErrNoConflict = errors.New("no conflict has the id")

// current is the SQL condition on memories that c may read and that still hold.
func current(c caller.Caller) string { return store.Visible(c) + " AND " + unreplaced(c) }

// withheld matches the partial index over every row that some caller may not see.
const withheld = "(private OR quarantined OR superseded_by != '')"

// hiddenFrom is the opposite of current, in a form that uses that index.
func hiddenFrom(c caller.Caller) string { return withheld + " AND NOT (" + current(c) + ")" }

// notHidden is current, for a query that should not have to read each row.
func notHidden(c caller.Caller) string {
	return "+num NOT IN (SELECT num FROM memories WHERE " + hiddenFrom(c) + ")"
}

// inListedOrder selects the memories with some ids, in the order of that list.
const inListedOrder = "WHERE id IN (SELECT value FROM json_each(?1)) ORDER BY instr(?1, id)"

// queryMemories reads the memories that some clauses select, such as "WHERE id = ?".
func queryMemories(r store.Reader, clauses string, args ...any) ([]Memory, error) {
	return store.All(r, scanMemory, selectMemory+clauses, args...)
}

// find reads the memory whose id starts with prefix, whoever may see it.
func find(r store.Reader, prefix string, shortest int) (Memory, error) {
	id, err := store.Resolve(r, "memories", prefix, shortest)
	if err != nil {
		return Memory{}, err
	}
	m, found, err := stored(r, id)
	if err != nil {
		return Memory{}, err
	}
	if !found {
		return Memory{}, fmt.Errorf("%w %.40q here; recall or inspect lists the ids", ErrNotFound, prefix)
	}
	return m, nil
}

// findChangeable is find for a memory that c is about to change.
func findChangeable(r store.Reader, c caller.Caller, prefix string, shortest int) (Memory, error) {
	m, err := find(r, prefix, shortest)
	if err != nil {
		return m, err
	}
	return m, m.mayBeChangedBy(c)
}

// stored reads a memory, whoever may see it and whether or not it holds.
func stored(r store.Reader, id string) (Memory, bool, error) {
	return store.First(r, scanMemory, selectMemory+"WHERE id = ?", id)
}

// currentByID reads a memory, if c may see it and it still holds.
func currentByID(r store.Reader, c caller.Caller, id string) (Memory, bool, error) {
	return store.First(r, scanMemory, selectMemory+"WHERE id = ? AND "+current(c), id)
}

// change starts a change to the memory's row.
func (m Memory) change(c caller.Caller, eventType string) *store.Change {
	return &store.Change{Table: "memories", ID: m.ID, Type: eventType, By: c, At: store.Now(), Shareable: m.Shareable()}
}

// save applies a change to a memory and keeps the keyword index in step.
func save(tx *store.Tx, old Memory, change *store.Change) (Memory, error) {
	if err := tx.Update(change); err != nil {
		return old, err
	}
	m, err := reread(tx, old.ID)
	if err != nil {
		return m, err
	}
	if err := resetIfRestated(tx, old, m); err != nil {
		return m, err
	}
	if m.isPersonal() && !old.isPersonal() {
		if err := setUnfiled(tx, m.ID, change.By.Unfiled); err != nil {
			return m, err
		}
	}

	if m.hasSameKeywords(old) {
		return m, nil
	}
	if err := unindex(tx, old); err != nil {
		return m, err
	}
	return m, index(tx, m)
}

// reread returns a memory that was just written, having brought its derived columns up to date.
func reread(tx *store.Tx, id string) (Memory, error) {
	m, _, err := stored(tx, id)
	if err != nil {
		return m, err
	}
	return m, updateDerived(tx, m)
}
