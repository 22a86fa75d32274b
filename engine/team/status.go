package team

import (
	"cmp"
	"fmt"

	"mesh/engine/internal/store"
)

// Status is how a namespace stands with its team.
type Status struct {
	Joined    bool        `json:"joined"`
	Remote    string      `json:"remote,omitempty"`
	Member    string      `json:"member,omitempty"`
	Replica   string      `json:"replica,omitempty"`
	Auto      bool        `json:"auto,omitempty"`
	SyncedAt  store.Time  `json:"synced_at,omitzero"`
	Changed   int         `json:"changed_since,omitempty"` // memories and tasks that are not sent yet
	Damaged   int         `json:"damaged_batches,omitempty"`
	Withdrawn []Withdrawn `json:"withdrawn,omitempty"`

	Hold         Hold       `json:"hold,omitempty"`       // empty if the team never said
	Unattended   bool       `json:"unattended,omitempty"` // it joined by MESH_TEAM, with no person there
	FailingSince store.Time `json:"failing_since,omitzero"`
	Members      []Member   `json:"members,omitempty"`
	HeldCounts
}

// Holds is what waits for a person's yes.
func (s Status) Holds() Hold { return cmp.Or(s.Hold, HoldNothing) }

// Withdrawn is a memory or task of this member's that a teammate took out of use. It is kept here as private.
type Withdrawn struct {
	ID   string `json:"id"`
	Task bool   `json:"task,omitempty"`
	By   string `json:"by"`
}

// Notice tells the author what happened, and how to undo it.
func (w Withdrawn) Notice() string {
	if w.Task {
		return fmt.Sprintf("%s withdrew your task %[2]s, which is kept here as private: "+
			"`mesh task edit %[2]s --public` brings it back, and `mesh task forget %[2]s` erases it", w.By, w.ID)
	}
	return fmt.Sprintf("%s withdrew your memory %[2]s, which is kept here as private: "+
		"`mesh update %[2]s --public` brings it back, and `mesh forget %[2]s` erases it", w.By, w.ID)
}

// Status needs no network.
func (t *Team) Status() (Status, error) {
	status, err := t.Settings()
	if err != nil || !status.Joined {
		return status, err
	}
	status.Members, err = readMembers(t.db)
	if err != nil {
		return Status{}, err
	}
	held, err := heldBack(t.db, status)
	status.HeldCounts = countHeld(held)
	return status, err
}

// Settings is the part of the status that a sync goes by. It leaves out the members and what is held.
func (t *Team) Settings() (Status, error) {
	status, err := readStatus(t.db)
	if err != nil {
		return Status{}, err
	}
	status.Withdrawn, err = t.withdrawnByTeammates()
	return status, err
}

func readStatus(r store.Reader) (Status, error) {
	scan := func(row store.Row) (s Status, err error) {
		err = row.Scan(&s.Joined, store.Text(&s.Remote), &s.Member, &s.Replica, &s.Auto, &s.SyncedAt,
			&s.Hold, &s.Unattended, &s.FailingSince, &s.Changed, &s.Damaged)
		return s, err
	}
	status, _, err := store.First(r, scan, `SELECT joined, remote, member, id, auto, synced_at, hold, unattended, failing_since,
		(SELECT count(DISTINCT entity) FROM events INDEXED BY events_by_clock
			WHERE clock > staged AND shareable AND entity_table IN ('memories', 'items'))
		+ (SELECT count(DISTINCT entity) FROM team_outbox
			WHERE EXISTS (SELECT 1 FROM memories WHERE id = entity) OR EXISTS (SELECT 1 FROM items WHERE id = entity)),
		(SELECT count(*) FROM team_batches WHERE damaged)
		FROM team, replica`)
	if err != nil {
		return Status{}, fmt.Errorf("reading the team's settings: %w", err)
	}
	return status, nil
}

func (t *Team) withdrawnByTeammates() ([]Withdrawn, error) {
	entities, err := store.All(t.db, store.Column[string], `SELECT entity FROM team_entities WHERE standing = 'aside'
		AND (EXISTS (SELECT 1 FROM memories WHERE id = entity AND private) OR EXISTS (SELECT 1 FROM items WHERE id = entity AND private))`)
	if err != nil {
		return nil, fmt.Errorf("listing what teammates withdrew: %w", err)
	}
	var list []Withdrawn
	for _, entity := range entities {
		past, err := readHistory(t.db, entity)
		if err != nil {
			return nil, err
		}
		if last, found := past.lastWithdrawal(); found && !last.isOwn() {
			list = append(list, Withdrawn{ID: entity, Task: last.Table == itemsTable, By: last.Author})
		}
	}
	return list, nil
}

// IsSetAside reports whether a memory or task is private only because it was withdrawn on another machine.
func (t *Team) IsSetAside(id string) (bool, error) {
	now, err := readStanding(t.db, id)
	return now == aside, err
}

// Share is what the team has of a memory or task.
type Share int

const (
	NotShared Share = iota
	Own             // this member is its only author
	Teammates       // someone else wrote it, or imported it too
)

// ShareOf tells whether the team has a memory or task, and whose it is. It still knows after the row is gone.
func (t *Team) ShareOf(id string) (Share, error) {
	now, err := readStanding(t.db, id)
	if err != nil {
		return NotShared, err
	}
	if !now.isInLog() {
		return NotShared, nil
	}
	past, err := readHistory(t.db, id)
	if err != nil {
		return NotShared, err
	}
	if past.isOnlyBy(thisMember) {
		return Own, nil
	}
	return Teammates, nil
}
