package task

import (
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Fields is what an event in an item's history set.
type Fields struct {
	Title       string   `json:"title,omitempty"`
	Description string   `json:"description,omitempty"`
	Status      Status   `json:"status,omitempty"`
	Priority    Priority `json:"priority,omitempty"`
	Note        string   `json:"note,omitempty"`
	Summary     string   `json:"summary,omitempty"`
	Evidence    string   `json:"evidence,omitempty"`
	Private     *bool    `json:"private,omitempty"`
	SHA         string   `json:"sha,omitempty"`
	Reason      Reason   `json:"reason,omitempty"`
}

// Shown is an item with its whole history.
type Shown struct {
	Item   Item                  `json:"item"`
	Events []store.Event[Fields] `json:"events"`
}

// Show returns an item and what happened to it, oldest first.
func (l *Ledger) Show(c caller.Caller, name string) (Shown, error) {
	item, err := l.load(l.db, c, name)
	if err != nil {
		return Shown{}, err
	}
	if !item.Shows(c) {
		return Shown{Item: item, Events: []store.Event[Fields]{}}, nil
	}
	events, err := l.history(item.ID)
	if err != nil {
		return Shown{}, fmt.Errorf("reading the history of %s: %w", item.ShortID, err)
	}
	if !c.IncludePrivate {
		hidePrivatePast(events)
	}
	return Shown{Item: item, Events: events}, nil
}

func (l *Ledger) history(item string) ([]store.Event[Fields], error) {
	return store.Events[Fields](l.db, "entity IN (SELECT ?1 UNION SELECT id FROM links WHERE item = ?1)", item)
}
