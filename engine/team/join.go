package team

import (
	"context"
	"errors"
	"fmt"
	"os"

	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Offer is what joining would share.
type Offer struct {
	Remote    string `json:"remote"`
	Member    string `json:"member"`
	Memories  int    `json:"memories"`
	Tasks     int    `json:"tasks"`
	Commits   int    `json:"commits"`
	Withheld  int    `json:"withheld"`  // private or in quarantine
	Forgotten int    `json:"forgotten"` // which teammates who share the same ones lose
}

// Offer counts what would leave this machine.
func (t *Team) Offer() (o Offer, err error) {
	visible := store.Visible(caller.Caller{})
	err = store.Each(t.db, func(row store.Row) error {
		return row.Scan(&o.Memories, &o.Tasks, &o.Commits, &o.Withheld, &o.Forgotten)
	},
		fmt.Sprintf(`SELECT (SELECT count(*) FROM memories WHERE %[1]s), (SELECT count(*) FROM items WHERE %[1]s),
			(SELECT count(DISTINCT sha) FROM links CROSS JOIN items ON items.id = item WHERE %[1]s),
			(SELECT count(*) FROM memories WHERE NOT (%[1]s)) + (SELECT count(*) FROM items WHERE NOT (%[1]s)),
			(SELECT count(DISTINCT entity) FROM events WHERE type = 'forgotten' AND shareable)`, visible))
	return o, err
}

// Join shares the namespace through a remote, once that has answered. Joining the same one again only changes auto,
// and the MemberName on what is sent from then on. If the team knows that name from elsewhere, isMe must agree.
func (t *Team) Join(ctx context.Context, remote, member string, auto bool, isMe func() error) error {
	address, err := guard.Require("the remote", remote)
	if err != nil || address.String() != remote {
		return errors.Join(err, errors.New("the remote's address holds a secret or an odd character, which Mesh will not store"))
	}
	return t.exclusively(ctx, func() error {
		s, err := t.Status()
		if err != nil {
			return err
		}
		if s.Joined && s.Remote != remote {
			return fmt.Errorf("this namespace is shared through %s already: run `mesh team leave` first", s.Remote)
		}
		switch same, err := t.isSameLog(ctx, s, remote, member, isMe); {
		case err != nil:
			return err
		case same:
			return t.db.Write(func(tx *store.Tx) error {
				return tx.Exec("UPDATE team SET remote = ?, member = ?, joined = TRUE, auto = ?", address, member, auto)
			})
		}
		return t.db.Write(func(tx *store.Tx) error {
			return errors.Join(tx.Exec("DELETE FROM team; DELETE FROM team_entities; DELETE FROM team_outbox; DELETE FROM team_batches; DELETE FROM team_purges"),
				tx.Exec("INSERT INTO team VALUES (?, ?, TRUE, ?, '', '', 0, 0)", address, member, auto))
		})
	})
}

// isSameLog reports whether a remote has the log that this store last shared, at whatever address.
// If it has another, that takes the archive's place: nothing of one team's log may reach the next.
func (t *Team) isSameLog(ctx context.Context, s Status, remote, member string, isMe func() error) (same bool, err error) {
	if same = s.Remote == remote; same && s.Member == member {
		return true, nil
	}
	trial := t.archiveDir() + ".new"
	defer os.RemoveAll(trial)
	archive, err := git.OpenArchive(trial)
	if err == nil {
		err = archive.Fetch(ctx, remote, writerRefs, fetchedRefs)
	}
	if err != nil {
		return false, err
	}
	refs, err := archive.Refs()
	for _, tip := range refs {
		_, _ = archive.Chain(tip, func(commit string) bool { same = same || t.known(commit); return same }) // the sync reports a broken one
	}
	if err == nil && (!same || s.Member != member) && hasMember(archive, refs, member) {
		err = isMe()
	}
	if err != nil || same {
		return same, err
	}
	if err := os.RemoveAll(t.archiveDir()); err != nil {
		return false, err
	}
	return false, os.Rename(trial, t.archiveDir())
}

// Restored keeps a restore from starting to share: a backup's remote stays joined only if it was joined before the restore.
// It returns the remote that the store, or else the backup, was shared through and is no longer.
func (t *Team) Restored(ctx context.Context, before Status) (left string, err error) {
	err = t.exclusively(ctx, func() error {
		s, err := t.Status()
		if err != nil {
			return err
		}
		same := s.Remote == before.Remote
		if !same && before.Remote != "" {
			err = os.RemoveAll(t.archiveDir())
		}
		if before.Joined && !same {
			left = before.Remote
		} else if s.Joined && !before.Joined {
			left = s.Remote
		}
		return errors.Join(err, t.db.Write(func(tx *store.Tx) error {
			return tx.Exec("UPDATE team SET joined = ?, auto = ?", same && before.Joined, same && before.Auto)
		}))
	})
	return left, err
}

// Leave stops sharing. Everything that is here stays here, and what was shared stays with the team.
func (t *Team) Leave(ctx context.Context) error {
	return t.exclusively(ctx, func() error {
		return t.db.Write(func(tx *store.Tx) error { return tx.Exec("UPDATE team SET joined = FALSE, auto = FALSE") })
	})
}
