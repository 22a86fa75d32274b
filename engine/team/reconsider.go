package team

import (
	"errors"

	"mesh/engine/internal/store"
)

// WaitingIDs lists all the memories and tasks that wait for a yes, oldest first.
func (t *Team) WaitingIDs() ([]string, error) {
	status, err := readStatus(t.db)
	if err != nil || !status.Joined {
		return nil, err
	}
	held, err := heldBack(t.db, status)
	var ids []string
	for _, j := range held {
		if j.state == waiting {
			ids = append(ids, j.entity)
		}
	}
	return ids, err
}

// Reconsider has a row that was approved or declined wait again, unless a sync has taken it up.
func (t *Team) Reconsider(id string) error {
	return t.db.Write(func(tx *store.Tx) error {
		isHere, err := store.Value[bool](tx, "UPDATE team_approvals SET state = ? WHERE entity = ? AND NOT in_outbox RETURNING TRUE", waiting, id)
		if err != nil || isHere {
			return err
		}
		return errors.New("nothing was undone, because a sync has sent it already: retire or forget it instead")
	})
}
