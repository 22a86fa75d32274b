package history

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

const (
	batchSize = 1000 // commits read by one git process
	enough    = 5000 // a question that has this many of the newest commits does not wait for another process to read more
	lockRetry = 20 * time.Millisecond
)

// updater brings the database level with git.
type updater struct {
	db      *store.DB
	repo    *git.Repo
	dir     string      // empty if the database is in memory
	reading *sync.Mutex // held by the goroutine that reads a batch
	names   names
}

// state is what the list of commits was made from.
type state struct {
	version     int64
	head, stamp string
}

func stateOf(r store.Reader) (state, error) {
	s, _, err := store.First(r, func(row store.Row) (s state, err error) {
		err = row.Scan(&s.version, &s.head, &s.stamp)
		return s, err
	}, "SELECT version, head, stamp FROM state")
	return s, err
}

// errOvertaken means that another process changed the list meanwhile.
var errOvertaken = errors.New("HEAD keeps moving while Mesh lists its commits: try again")

// follow makes the list that of the commits which HEAD reaches now.
func (u updater) follow(ctx context.Context) (err error) {
	const attempts = 3
	for range attempts {
		err = u.followOnce(ctx)
		if !errors.Is(err, errOvertaken) {
			break
		}
	}
	return err
}

func (u updater) followOnce(ctx context.Context) error {
	before, err := stateOf(u.db)
	if err != nil {
		return err
	}
	head, err := u.repo.Head(ctx)
	if err != nil {
		return err
	}
	now := state{head: head, stamp: u.repo.EditsStamp()}
	if before.sameList(now) {
		return nil
	}
	m, err := u.move(ctx, before, now)
	if err != nil {
		return fmt.Errorf("listing the commits: %w", err)
	}

	return u.db.Write(func(tx *store.Tx) error {
		stored, err := stateOf(tx)
		if err != nil {
			return err
		}
		if !stored.sameList(before) {
			return errOvertaken
		}
		if err := m.apply(tx); err != nil {
			return err
		}
		return tx.Exec("UPDATE state SET version = version + 1, head = ?, stamp = ?", now.head, now.stamp)
	})
}

func (s state) sameList(other state) bool { return s.head == other.head && s.stamp == other.stamp }

// move is how the list changes from one HEAD to another.
type move struct {
	afresh       bool // nothing of the old list is kept
	lost, gained []string
}

func (u updater) move(ctx context.Context, from, to state) (m move, err error) {
	if to.head == "" {
		return move{afresh: true}, nil
	}
	if from.head == "" || from.stamp != to.stamp || !u.repo.HasCommit(ctx, from.head) {
		m.afresh = true
		m.gained, err = u.repo.NonMerges(ctx, to.head)
		return m, err
	}
	m.lost, err = u.repo.NonMerges(ctx, from.head, to.head)
	if err != nil {
		return m, err
	}
	m.gained, err = u.repo.NonMerges(ctx, to.head, from.head)
	return m, err
}

func (m move) apply(tx *store.Tx) error {
	err := tx.Exec("DELETE FROM listed WHERE sha IN (SELECT value FROM json_each(?))", store.List(m.lost))
	if err != nil {
		return err
	}
	if m.afresh {
		if err := tx.Exec("DELETE FROM listed"); err != nil {
			return err
		}
	}
	return tx.Exec("INSERT OR IGNORE INTO listed (sha) SELECT value FROM json_each(?) ORDER BY key", store.List(m.gained))
}

// readAll reads every listed commit, after any other process that is at it.
func (u updater) readAll(ctx context.Context, progress func(done, total int)) error {
	return u.readUntil(ctx, func(b backlog, _ bool) bool {
		if progress != nil {
			progress(b.listed-b.unread, b.listed)
		}
		return false
	})
}

// readNewest reads listed commits until a deadline. If another process is at it, it waits only for the newest.
func (u updater) readNewest(ctx context.Context, deadline time.Time) error {
	return u.readUntil(ctx, func(b backlog, waiting bool) bool {
		return time.Now().After(deadline) || waiting && b.newer >= enough
	})
}

// readUntil reads batches until none is left, or stop says so. Only one process reads at a time.
func (u updater) readUntil(ctx context.Context, stop func(b backlog, waiting bool) bool) error {
	lock := flock.New(filepath.Join(u.dir, "read.lock"))
	defer lock.Close()
	for waiting := false; ctx.Err() == nil; {
		b, err := backlogOf(u.db)
		if err != nil || b.unread == 0 || stop(b, waiting) {
			return err
		}
		waiting, err = u.readBatchUnlessTaken(ctx, lock)
		if err != nil {
			return err
		}
		if waiting {
			time.Sleep(lockRetry)
		}
	}
	return ctx.Err()
}

// readBatchUnlessTaken keeps the lock once it has it, so that two readers do not take turns.
func (u updater) readBatchUnlessTaken(ctx context.Context, lock *flock.Flock) (taken bool, err error) {
	if u.dir != "" {
		locked, err := lock.TryLock()
		if err != nil || !locked {
			return true, err
		}
	}
	if !u.reading.TryLock() {
		return true, nil
	}
	defer u.reading.Unlock()
	return false, u.readBatch(ctx)
}

// backlog counts the commits in the list.
type backlog struct {
	listed, unread int
	newer          int // than every unread one
}

func backlogOf(db *store.DB) (backlog, error) {
	const query = `SELECT (SELECT count(*) FROM listed), (SELECT count(*) FROM unread),
		(SELECT count(*) FROM listed WHERE seq > (SELECT max(seq) FROM unread))`
	b, _, err := store.First(db, func(row store.Row) (b backlog, err error) {
		err = row.Scan(&b.listed, &b.unread, &b.newer)
		return b, err
	}, query)
	return b, err
}

// readBatch reads the newest commits that are unread.
func (u updater) readBatch(ctx context.Context) error {
	const query = "SELECT sha FROM listed WHERE seq IN (SELECT seq FROM unread ORDER BY seq DESC LIMIT ?)"
	hashes, err := store.All(u.db, store.Column[string], query, batchSize)
	if err != nil {
		return err
	}
	commits, err := u.repo.Edits(ctx, hashes)
	if err != nil {
		return fmt.Errorf("reading the commits: %w", err)
	}
	stems := rank.Stems{}
	records := make([]record, len(commits))
	for i, c := range commits {
		records[i] = recordOf(c, u.names, stems)
	}

	return u.db.Write(func(tx *store.Tx) error {
		for _, r := range records {
			if err := r.save(tx); err != nil {
				return err
			}
		}
		const done = "DELETE FROM unread WHERE seq IN (SELECT seq FROM listed WHERE sha IN (SELECT value FROM json_each(?)))"
		if err := tx.Exec(done, store.List(hashes)); err != nil {
			return err
		}
		return tx.Exec("UPDATE state SET version = version + 1")
	})
}
