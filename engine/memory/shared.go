package memory

import (
	"context"
	"errors"
	"slices"

	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/internal/store"
)

// Rewrite lets write insert, change or delete a memory's row, as a teammate's events ask, and keeps all that is
// derived from the row in step. Vectors follow later. The caller runs finish before the row changes again:
// the keyword index is several times faster when its writes come together.
func (s *Store) Rewrite(tx *store.Tx, id string, write func() error) (finish func() error, err error) {
	var m Memory
	var reindexed bool
	finish = func() error {
		if !reindexed {
			return nil
		}
		return index(tx, m)
	}
	old, existed, err := stored(tx, id)
	if err := errors.Join(err, write()); err != nil {
		return finish, err
	}
	m, exists, err := stored(tx, id)
	if err != nil {
		return finish, err
	}
	reworded := m.Content != old.Content
	reindexed = reworded || !slices.Equal(m.Tags, old.Tags) || !slices.Equal(m.Files, old.Files)
	if existed && reindexed {
		err = unindex(tx, old)
	}
	if existed && reworded { // and whoever vouched for the old text has not for this one
		err = errors.Join(err, s.putVectors(tx, old.num, nil), setAnchors(tx, id, nil), tx.Exec("UPDATE memories SET verified = FALSE WHERE id = ?", id))
	}
	if !exists {
		reindexed = false
		if err != nil || !existed {
			return finish, err
		}
		return finish, s.dropQuotes(tx, old)
	}
	if reworded {
		err = errors.Join(err, tx.Exec("INSERT INTO unembedded VALUES (?)", m.num))
	}
	return finish, errors.Join(err, rerank(tx, m))
}

// FollowResolutions makes memories agree with how their conflicts stand. Two people can
// settle one conflict in opposite ways at once, which would leave both of its sides superseded.
func FollowResolutions(tx *store.Tx) error {
	const sides = `WITH sides AS (SELECT older AS id, newer AS rival, resolution = 'new' AS lost FROM relations WHERE resolution != ''
			UNION ALL SELECT newer, older, resolution = 'existing' FROM relations WHERE resolution != '')
		SELECT m.id, iif(lost, rival, '') FROM sides CROSS JOIN memories AS m ON m.id = sides.id CROSS JOIN memories AS other ON other.id = rival
		WHERE NOT (m.private OR m.quarantined OR other.private OR other.quarantined) AND `
	for _, disagrees := range []string{"NOT lost AND m.superseded_by = rival", "lost AND m.superseded_by = '' ORDER BY rival"} {
		changes, err := store.All(tx, func(row store.Row) (*store.Change, error) {
			var m Memory
			err := row.Scan(&m.ID, &m.SupersededBy)
			change := m.change(caller.Caller{Agent: "mesh"}, "superseded")
			if change.Set("superseded_by", m.SupersededBy); m.SupersededBy == "" {
				change.Type = "restored"
			}
			return change, err
		}, sides+disagrees)
		for _, change := range changes {
			err = errors.Join(err, tx.Update(change))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// maxArrivals bounds AnchorArrivals, which reads files.
const maxArrivals = 2000

// AnchorArrivals ties to this work tree's files the newest of the memories that came from elsewhere.
// Those are the ones still without a vector.
func (s *Store) AnchorArrivals(ctx context.Context, repo *git.Repo) error {
	arrivals, err := store.All(s.db, scanMemory, selectMemory+
		"WHERE num IN (SELECT num FROM unembedded ORDER BY num DESC LIMIT ?) AND id NOT IN (SELECT memory FROM anchors)", maxArrivals)
	if err != nil || len(arrivals) == 0 {
		return err
	}
	head, err := repo.Head(ctx)
	if err != nil {
		return err
	}
	found := map[string][]anchor.Anchor{}
	for _, m := range arrivals {
		for _, a := range s.finder.Find(ctx, repo, m.Content, m.Files, nil) {
			a.Base = head
			found[m.ID] = append(found[m.ID], a)
		}
	}
	return s.db.Write(func(tx *store.Tx) (err error) {
		for id, anchors := range found {
			if _, findErr := find(tx, id, store.MinPrefix); findErr == nil { // not forgotten meanwhile
				err = errors.Join(err, setAnchors(tx, id, anchors))
			}
		}
		return err
	})
}
