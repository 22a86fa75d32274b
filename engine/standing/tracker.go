package standing

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"mesh/engine/git"
	"mesh/engine/internal/store"
)

// Tracker keeps a store's standings level with one work tree of a clone.
type Tracker struct {
	DB              *store.DB
	Repo            *git.Repo
	Clone, Worktree string
}

// patience is short because readers and hooks refresh too, and whoever comes next will do it.
const patience = 500 * time.Millisecond

var errOvertaken = errors.New("another process has changed the ties")

// cursor is how far the ties have been followed.
type cursor struct {
	hasTies bool
	stamp   string // the refs' stamp when this work tree last looked at them
	trunk   string // the default branch's tips, at this clone's last look
	changes int
}

func (t Tracker) readCursor(r store.Reader) (cursor, error) {
	scan := func(row store.Row) (c cursor, err error) {
		err = row.Scan(&c.hasTies, &c.stamp, &c.trunk, &c.changes)
		return c, err
	}
	c, _, err := store.First(r, scan, `SELECT EXISTS (SELECT 1 FROM ties WHERE clone = ?1)
			OR EXISTS (SELECT 1 FROM memories WHERE landing != '') OR EXISTS (SELECT 1 FROM items WHERE landing != ''),
		ifnull((SELECT stamp FROM tie_stamps WHERE worktree = ?2), ''), ifnull((SELECT tips FROM tie_trunks WHERE clone = ?1), ''), n
		FROM tallies WHERE name = 'tie_changes'`, t.Clone, t.Worktree)
	if err != nil {
		return c, fmt.Errorf("reading how far side branches were followed: %w", err)
	}
	return c, nil
}

// Refresh works out every standing anew. While no ref has moved and no tie has changed, it costs one query and starts no process.
func (t Tracker) Refresh(ctx context.Context) error {
	const attempts = 3
	for range attempts {
		if err := t.refresh(ctx); !errors.Is(err, errOvertaken) {
			return err
		}
	}
	return nil // the others have done it, or the next reader will
}

func (t Tracker) refresh(ctx context.Context) error {
	from, err := t.readCursor(t.DB)
	if err != nil || !from.hasTies {
		return err
	}
	stamp := t.Repo.WideStamp() // taken before git is asked, so that a move made meanwhile is looked for again
	if stamp == from.stamp {
		return nil
	}

	ties, err := loadTies(t.DB, t.Clone)
	if err != nil {
		return err
	}
	s, err := t.startSurvey(ctx)
	if err != nil {
		return err
	}
	var findings []finding
	to := cursor{stamp: stamp, trunk: from.trunk}
	if len(s.refs.trunk) > 0 { // without a default branch, all stays as it was
		to.trunk = strings.Join(s.refs.trunk, " ")
		findings, err = s.run(ctx, ties, strings.Fields(from.trunk))
		if err != nil {
			return err
		}
	}
	return t.DB.WriteWithin(patience, func(tx *store.Tx) error { return t.record(tx, from, to, findings) })
}

func (t Tracker) record(tx *store.Tx, from, to cursor, findings []finding) error {
	now, err := t.readCursor(tx)
	if err != nil {
		return err
	}
	if now != from {
		return errOvertaken
	}

	if err := tx.Exec("DELETE FROM tie_worktrees WHERE worktree = ?", t.Worktree); err != nil {
		return err
	}
	for _, f := range findings {
		if err := t.recordFinding(tx, f); err != nil {
			return fmt.Errorf("recording the standing of %s: %w", f.id, err)
		}
	}
	if err := tx.Exec("REPLACE INTO tie_trunks VALUES (?, ?)", t.Clone, to.trunk); err != nil {
		return err
	}
	return tx.Exec("REPLACE INTO tie_stamps VALUES (?, ?)", t.Worktree, to.stamp)
}

func (t Tracker) recordFinding(tx *store.Tx, f finding) error {
	if f.Own {
		if err := f.tell(tx, f.verdict, f.shared); err != nil {
			return err
		}
	}
	if f.over {
		return tx.Exec("DELETE FROM ties WHERE entity = ? AND clone = ?", f.id, t.Clone)
	}
	if err := f.save(tx, t.Clone); err != nil {
		return err
	}
	if !f.isHere {
		return nil
	}
	return tx.Exec("INSERT INTO tie_worktrees VALUES (?, ?)", f.id, t.Worktree)
}
