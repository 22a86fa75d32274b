package team

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Held is a memory or task that is not shared as it stands, for want of a person's yes.
type Held struct {
	ID       string
	IsTask   bool
	Declined bool
	IsEdit   bool   // the team has an earlier version
	By       string // who changed it last
	Version  int    // passed back as the caller's Seen, it confines a verdict to the row as it is now
}

// heldBack finds what waits or was declined, oldest first, and leaves out what is private, in quarantine or gone.
func heldBack(r store.Reader, team Status) ([]judgement, error) {
	all := map[string]judgement{}
	err := store.Each(r, func(row store.Row) error {
		var j judgement
		err := row.Scan(&j.entity, &j.state, &j.clock)
		all[j.entity] = j
		return err
	}, "SELECT entity, state, clock FROM team_approvals")
	if err != nil {
		return nil, fmt.Errorf("listing what waits to be shared: %w", err)
	}
	changed, err := judgeChanges(r, team)
	if err != nil {
		return nil, err
	}
	for _, j := range changed {
		all[j.entity] = j
	}
	if len(all) == 0 {
		return nil, nil
	}

	visible, err := store.All(r, store.Column[string], fmt.Sprintf(`SELECT id FROM memories WHERE %[1]s
		UNION ALL SELECT id FROM items WHERE %[1]s`, "id IN (SELECT value FROM json_each(?1)) AND "+store.Visible(caller.Caller{})),
		store.List(slices.Collect(maps.Keys(all))))
	if err != nil {
		return nil, fmt.Errorf("listing what waits to be shared: %w", err)
	}
	var held []judgement
	for _, id := range visible {
		if all[id].state.holdsBack() {
			held = append(held, all[id])
		}
	}
	slices.SortFunc(held, func(a, b judgement) int { return cmp.Compare(a.clock, b.clock) })
	return held, nil
}

// HeldCounts is how much is held back.
type HeldCounts struct {
	Waiting  int `json:"waiting,omitempty"`
	Declined int `json:"declined,omitempty"`
}

func countHeld(held []judgement) (counts HeldCounts) {
	for _, j := range held {
		if j.state == keptHere {
			counts.Declined++
		} else {
			counts.Waiting++
		}
	}
	return counts
}

// Held lists up to limit of the rows that wait, or else of those that were declined, oldest first. It needs no network.
func (t *Team) Held(declined bool, limit int) ([]Held, HeldCounts, error) {
	status, err := readStatus(t.db)
	if err != nil {
		return nil, HeldCounts{}, err
	}
	held, err := heldBack(t.db, status)
	if err != nil {
		return nil, HeldCounts{}, err
	}
	var list []Held
	for _, j := range held {
		if declined != (j.state == keptHere) || len(list) == limit {
			continue
		}
		entry, err := t.Describe(j.entity)
		if err != nil {
			return nil, HeldCounts{}, err
		}
		entry.Declined = declined
		list = append(list, entry)
	}
	return list, countHeld(held), nil
}

// Describe tells of a row that is held back who changed it, and whether the team has an earlier version.
func (t *Team) Describe(id string) (Held, error) {
	past, err := readHistory(t.db, id)
	if err != nil {
		return Held{}, err
	}
	now, err := readStanding(t.db, id)
	if err != nil {
		return Held{}, err
	}
	entry := Held{ID: id, IsTask: past[0].Table == itemsTable, IsEdit: now.isInUse(), Version: 1 + len(past)}
	for _, e := range past.where(event.needsReading) {
		if e.isOwn() || entry.By == "" {
			entry.By = e.Author
		}
	}
	return entry, nil
}

// Decide gives a person's verdict on rows that wait or were declined, on all of them or on none. It returns their whole ids.
// The next sync sends what was approved.
func (t *Team) Decide(c caller.Caller, prefixes []string, approve bool) (ids []string, err error) {
	state := keptHere
	if approve {
		state = approved
	}
	err = t.db.Write(func(tx *store.Tx) error {
		ids = nil
		if err := keepWaiting(tx); err != nil {
			return err
		}
		for _, prefix := range prefixes {
			id, err := decide(tx, c, prefix, state)
			if err != nil {
				return err
			}
			ids = append(ids, id)
		}
		return nil
	})
	return ids, err
}

// keepWaiting stores all that waits, so that it can be found by its id.
func keepWaiting(tx *store.Tx) error {
	status, err := readStatus(tx)
	if err != nil {
		return err
	}
	return noteApprovals(tx, status)
}

func decide(tx *store.Tx, c caller.Caller, prefix string, state approval) (id string, err error) {
	id, err = store.Resolve(tx, "(SELECT entity AS id FROM team_approvals WHERE NOT in_outbox)", prefix, store.MinPrefix)
	if err != nil {
		return "", err
	}
	if id == "" {
		return "", fmt.Errorf("nothing with the id %.40q waits to be shared: `mesh team review` lists what does", prefix)
	}
	if err := store.CheckUnchanged(tx, c, id); err != nil {
		return "", err
	}
	return id, tx.Exec("UPDATE team_approvals SET state = ? WHERE entity = ?", state, id)
}
