package team

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"mesh/engine/internal/store"
)

// Each member has a ref that says when they last synced. It holds one commit, which replaces the one before, so it never grows.

const (
	seenRefs = "seen/"
	// seenEvery is how old that note may get before a sync pushes a new one.
	seenEvery = time.Hour
)

// Member is someone who shares through the same remote.
type Member struct {
	Name     string     `json:"name"`
	SyncedAt store.Time `json:"synced_at"` // the latest sync that is known here
}

type seenNote struct {
	Member string `json:"member"`
	At     int64  `json:"at"` // Unix milliseconds
}

// seenRef is named by a hash, since a member's name may be in any script.
func seenRef(member string) string { return seenRefs + store.IDOf("member "+member) }

// readSeen is the zero note for a ref that is missing or damaged, or that is not its member's.
func (s *syncer) readSeen(ref string) seenNote {
	var note seenNote
	data, _ := s.archive.Batch(s.teamTips[ref])
	if json.Unmarshal(data, &note) != nil || ref != seenRef(note.Member) {
		return seenNote{}
	}
	if name, err := MemberName(note.Member); err != nil || name != note.Member {
		return seenNote{}
	}
	return note
}

// noteSynced ends a sync that worked. It records when each member last synced, and tells the team of this one if that is due.
func (s *syncer) noteSynced(ctx context.Context) error {
	now := store.Now()
	mine := seenRef(s.status.Member)
	last := s.readSeen(mine)
	if last.Member == "" || now.Sub(store.Time(last.At)).Abs() >= seenEvery {
		line, err := json.Marshal(seenNote{Member: s.status.Member, At: int64(now)})
		if err != nil {
			return err
		}
		_ = s.pushTeamRef(ctx, mine, "", line) // someone who may only read the remote has synced all the same
	}
	return s.db.Write(func(tx *store.Tx) error {
		for ref := range s.teamTips {
			if !strings.HasPrefix(ref, seenRefs) {
				continue
			}
			note := s.readSeen(ref)
			if err := noteMember(tx, note.Member, note.At); err != nil {
				return err
			}
		}
		if err := noteMember(tx, s.status.Member, int64(now)); err != nil {
			return err
		}
		return tx.Exec("UPDATE team SET synced_at = ?, failing_since = 0", now)
	})
}

// noteAuthors takes each event as a sign that its member has synced since. The first release gives no other.
func noteAuthors(tx *store.Tx, events []event) error {
	latest := map[string]int64{}
	for _, e := range events {
		latest[e.member()] = max(latest[e.member()], e.At)
	}
	for member, at := range latest {
		if err := noteMember(tx, member, at); err != nil {
			return err
		}
	}
	return nil
}

func noteMember(tx *store.Tx, name string, at int64) error {
	if name == "" || name == unknown {
		return nil
	}
	return tx.Exec("INSERT INTO team_members VALUES (?1, ?2) ON CONFLICT DO UPDATE SET synced_at = ?2 WHERE synced_at < ?2",
		name, min(max(at, 0), int64(store.Now())))
}

// readMembers lists the members, the latest to sync first.
func readMembers(r store.Reader) ([]Member, error) {
	scan := func(row store.Row) (m Member, err error) {
		err = row.Scan(&m.Name, &m.SyncedAt)
		return m, err
	}
	members, err := store.All(r, scan, "SELECT name, synced_at FROM team_members WHERE name != ? ORDER BY synced_at DESC, name", unknown)
	if err != nil {
		return nil, fmt.Errorf("listing the team's members: %w", err)
	}
	return members, nil
}
