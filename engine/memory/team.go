package memory

import (
	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Rewrite lets write insert, change or delete a memory's row, as a teammate's events ask, and keeps all that is
// derived from the row in step. Vectors follow later. The caller runs finish before the row changes again:
// the keyword index is several times faster when its writes come together.
func (s *Store) Rewrite(tx *store.Tx, id string, write func() error) (finish func() error, err error) {
	finish = func() error { return nil }
	old, existed, err := stored(tx, id)
	if err != nil {
		return finish, err
	}
	if err := write(); err != nil {
		return finish, err
	}
	m, exists, err := stored(tx, id)
	if err != nil {
		return finish, err
	}

	if existed {
		if err := s.dropDerived(tx, old, m); err != nil {
			return finish, err
		}
	}
	if existed && !exists {
		return finish, s.dropQuotes(tx, old)
	}
	if !exists {
		return finish, nil
	}

	if existed {
		if err := resetIfRestated(tx, old, m); err != nil {
			return finish, err
		}
	}
	if !m.hasSameKeywords(old) {
		finish = func() error { return index(tx, m) }
	}
	if m.Content != old.Content {
		if err := tx.Exec("INSERT INTO unembedded VALUES (?)", m.num); err != nil {
			return finish, err
		}
	}
	return finish, updateDerived(tx, m)
}

// dropDerived removes whatever was made from old and is untrue of m, which is empty if the memory has gone.
func (s *Store) dropDerived(tx *store.Tx, old, m Memory) error {
	if m.hasSameKeywords(old) {
		return nil
	}
	if err := unindex(tx, old); err != nil {
		return err
	}
	if m.Content == old.Content {
		return nil
	}
	if err := s.putVectors(tx, old.num, nil); err != nil {
		return err
	}
	// Whoever vouched for the old text has not for this one.
	return tx.Exec("UPDATE memories SET verified = FALSE WHERE id = ?", old.ID)
}

// FollowResolutions makes memories agree with how their conflicts stand. Two people can
// settle one conflict in opposite ways at once, which would leave both of its sides superseded.
func FollowResolutions(tx *store.Tx) error {
	const (
		sides = `WITH sides AS (SELECT older AS id, newer AS rival, resolution = 'new' AS lost FROM relations WHERE resolution != ''
				UNION ALL SELECT newer, older, resolution = 'existing' FROM relations WHERE resolution != '')
			SELECT m.id, iif(lost, rival, '')
			FROM sides CROSS JOIN memories AS m ON m.id = sides.id CROSS JOIN memories AS other ON other.id = rival
			WHERE NOT (m.private OR m.quarantined OR other.private OR other.quarantined) AND `
		supersededWinners = sides + "NOT lost AND m.superseded_by = rival"
		currentLosers     = sides + "lost AND m.superseded_by = '' ORDER BY rival"
	)
	for _, query := range []string{supersededWinners, currentLosers} {
		changes, err := store.All(tx, scanSupersession, query)
		if err != nil {
			return err
		}
		for _, change := range changes {
			if err := tx.Update(change); err != nil {
				return err
			}
		}
	}
	return nil
}

// scanSupersession reads a memory's id and what should supersede it, if anything, as the change that makes it so.
func scanSupersession(row store.Row) (*store.Change, error) {
	var m Memory
	if err := row.Scan(&m.ID, &m.SupersededBy); err != nil {
		return nil, err
	}
	change := m.change(caller.Caller{Agent: "mesh"}, "superseded")
	if m.SupersededBy == "" {
		change.Type = "restored"
	}
	change.Set("superseded_by", m.SupersededBy)
	return change, nil
}
