package team

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// Synced is the outcome of a sync.
type Synced struct {
	Received int      `json:"received"` // events
	Sent     int      `json:"sent"`
	Writers  int      `json:"writers"`
	Waiting  int      `json:"waiting,omitempty"` // memories and tasks that need a person's yes
	Warnings []string `json:"warnings,omitempty"`
}

// A syncer is one sync under way.
type syncer struct {
	*Team
	remoteRefs
	status         Status
	archive        *git.Archive
	pushedCommits  []string // of the project's code, sorted
	pushedBranches []string

	result      Synced
	mustMarkRef bool     // this replica's ref has lost its project marker
	reworded    []string // the memories whose text teammates edited
	revived     []string // the rows that were made private because a restore brought them back
	mustScrub   bool     // some text was erased
}

// asSyncer runs work on a namespace that is shared, while no other sync is under way.
func (t *Team) asSyncer(ctx context.Context, work func(*syncer) error) (Synced, error) {
	s := &syncer{Team: t}
	err := Exclusively(ctx, t.dir, func() (err error) {
		s.status, err = t.Settings()
		if err != nil {
			return err
		}
		if !s.status.Joined {
			return ErrNotJoined
		}
		return work(s)
	})
	if s.mustScrub { // also after a failure, since what was erased stays so
		err = errors.Join(err, t.db.Scrub())
	}
	return s.result, err
}

// Sync takes in the team's events and sends this replica's. With nothing new, it only fetches.
func (t *Team) Sync(ctx context.Context) (Synced, error) {
	return t.asSyncer(ctx, func(s *syncer) error {
		err := s.run(ctx)
		if err == nil || errors.Is(ctx.Err(), context.Canceled) {
			return err
		}
		return errors.Join(err, s.noteFailure())
	})
}

func (s *syncer) noteFailure() error {
	return s.db.Write(func(tx *store.Tx) error {
		return tx.Exec("UPDATE team SET failing_since = ? WHERE failing_since = 0", store.Now())
	})
}

func (s *syncer) run(ctx context.Context) error {
	if err := s.connect(ctx); err != nil {
		return err
	}
	if err := s.followHold(ctx); err != nil {
		return err
	}
	if err := s.findPushedCommits(ctx); err != nil {
		return err
	}
	if err := s.findPushedBranches(ctx); err != nil {
		return err
	}
	if err := s.exchange(ctx); err != nil {
		return err
	}
	s.result.Writers = len(s.tips)
	if err := s.addNotices(); err != nil {
		return err
	}
	return s.noteSynced(ctx)
}

// connect opens the copy of the team's log, and brings it up to date.
func (s *syncer) connect(ctx context.Context) (err error) {
	s.archive, err = s.openArchive(ctx, s.archiveDir(), s.status.Remote, s.status.Unattended)
	if err != nil {
		return err
	}
	s.remoteRefs, err = fetch(ctx, s.archive, s.status.Remote)
	return err
}

// exchange takes in the team's events, then pushes this replica's. If someone else pushed in between, it starts again from what they sent.
func (s *syncer) exchange(ctx context.Context) error {
	const attempts = 10
	for attempt := 1; ; attempt++ {
		if err := s.takeIn(ctx); err != nil {
			return err
		}
		err := s.push(ctx)
		refusal, refused := errors.AsType[*refusedPush](err)
		if !refused {
			return err
		}
		refs, err := fetch(ctx, s.archive, s.status.Remote)
		if err != nil {
			return refusal
		}
		if attempt == attempts || maps.Equal(refs.tips, s.tips) {
			return s.pushAfterRefusal(ctx, refusal)
		}
		s.remoteRefs = refs
	}
}

// takeIn reads every writer's ref. That includes this replica's own, which a copy of the store may have written.
func (s *syncer) takeIn(ctx context.Context) error {
	lastRead, err := readTips(s.db)
	if err != nil {
		return err
	}
	for _, writer := range slices.Sorted(maps.Keys(s.tips)) {
		if s.tips[writer] == lastRead[writer] {
			continue
		}
		if err := s.takeInRef(ctx, writer, lastRead[writer]); err != nil {
			return err
		}
	}
	return s.merge(func(m *merger) error {
		for writer := range lastRead {
			if s.tips[writer] != "" {
				continue
			}
			// The writer's ref has gone from the remote.
			if err := m.noteTip(writer, "", true); err != nil {
				return err
			}
		}
		return m.conclude()
	})
}

// takeInRef reads the batches that a writer has added since the commit that was read last.
func (s *syncer) takeInRef(ctx context.Context, writer, lastRead string) error {
	onlyGrew := lastRead == "" // it stays false if the ref was rewritten, and so no longer leads back to lastRead
	chain, err := s.archive.Chain(s.tips[writer], func(commit string) bool {
		onlyGrew = onlyGrew || commit == lastRead
		return commit == lastRead
	})
	if err != nil {
		s.warn("a writer's log was skipped: %v", err)
		return nil
	}
	for _, commit := range chain {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.takeInBatch(commit); err != nil {
			return err
		}
	}
	return s.merge(func(m *merger) error { return m.noteTip(writer, s.tips[writer], !onlyGrew) })
}

// noteTip records how far a ref has been read. One that was rewritten or removed may have lost what this store sent.
func (m *merger) noteTip(writer, tip string, rewritten bool) error {
	if rewritten {
		if err := m.askForReview(); err != nil {
			return err
		}
	}
	if tip == "" {
		return m.tx.Exec("DELETE FROM team_refs WHERE writer = ?", writer)
	}
	return m.tx.Exec("REPLACE INTO team_refs VALUES (?, ?)", writer, tip)
}

func readTips(r store.Reader) (map[string]string, error) {
	tips := map[string]string{}
	err := store.Each(r, func(row store.Row) error {
		var writer, tip string
		if err := row.Scan(&writer, &tip); err != nil {
			return err
		}
		tips[writer] = tip
		return nil
	}, "SELECT writer, tip FROM team_refs")
	if err != nil {
		return nil, fmt.Errorf("reading how far the log was read: %w", err)
	}
	return tips, nil
}

func (s *syncer) takeInBatch(commit string) error {
	batchID := s.archive.BatchID(commit)
	known, err := s.hasRead(commit, batchID)
	if err != nil || known {
		return err
	}
	events, damage := readBatch(s.archive, commit)
	if damage != nil {
		s.warn("the batch %.7s is damaged, and nothing of it was taken: %v", commit, damage)
	}
	return s.merge(func(m *merger) error {
		if err := m.receive(events); err != nil {
			return err
		}
		if err := noteAuthors(m.tx, events); err != nil {
			return err
		}
		return m.tx.Exec("INSERT OR IGNORE INTO team_batches VALUES (?, ?)", batchID, damage != nil)
	})
}

// hasRead reports whether a batch was taken in. A store of format 1 knew batches by their commits.
func (t *Team) hasRead(commit, batchID string) (bool, error) {
	return store.Value[bool](t.db, "SELECT TRUE FROM team_batches WHERE hash IN (?, ?) LIMIT 1", commit, batchID)
}

func readBatch(archive *git.Archive, commit string) ([]event, error) {
	data, err := archive.Batch(commit)
	if err != nil {
		return nil, err
	}
	return parseBatch(data)
}

// conclude ends a merge with the steps that need all writers' events, such as settling concurrent edits.
// The changes that they make are staged for the next push.
func (m *merger) conclude() error {
	if m.result.Received > 0 {
		if err := memory.FollowResolutions(m.tx); err != nil {
			return fmt.Errorf("following settled conflicts: %w", err)
		}
		if err := task.InheritPrivacy(m.tx, caller.Caller{}); err != nil {
			return err
		}
		if err := task.EndObsoleteClaims(m.tx); err != nil {
			return fmt.Errorf("ending claims on closed tasks: %w", err)
		}
	}
	slices.Sort(m.reworded)
	for _, entity := range slices.Compact(m.reworded) {
		if err := m.keepRivals(entity); err != nil {
			return err
		}
	}
	m.reworded = nil
	if err := m.withdrawRivals(); err != nil {
		return err
	}
	if err := m.stageChanges(); err != nil {
		return err
	}
	if err := m.namePushedBranches(); err != nil {
		return err
	}
	return m.stagePushedCommits()
}

// addNotices tells the person what the sync did that needs them.
func (s *syncer) addNotices() error {
	held, err := heldBack(s.db, s.status)
	if err != nil {
		return err
	}
	s.result.Waiting = countHeld(held).Waiting
	revived, err := store.Value[int](s.db, `SELECT count(*) FROM json_each(?)
		WHERE value IN (SELECT id FROM memories) OR value IN (SELECT id FROM items)`, store.List(s.revived))
	if err != nil {
		return err
	}
	if revived > 0 {
		s.warn("a restore brought back %s that had been forgotten; what it brought back is now private, so it is not shared",
			english.Plural(revived, "memory or task", "memories or tasks"))
	}
	if s.result.Received == 0 {
		return nil
	}
	withdrawn, err := s.withdrawnByTeammates()
	if err != nil {
		return err
	}
	for _, w := range withdrawn {
		if !slices.Contains(s.status.Withdrawn, w) {
			s.warn("%s", w.Notice())
		}
	}
	deadlocked, err := task.Deadlocked(s.db)
	if err != nil {
		return fmt.Errorf("looking for cycles of dependencies: %w", err)
	}
	if len(deadlocked) > 0 {
		s.warn("there is a cycle of dependencies through %s: drop one", english.WordSeries(deadlocked, "and"))
	}
	return nil
}

func (s *syncer) warn(format string, args ...any) {
	s.result.Warnings = append(s.result.Warnings, fmt.Sprintf(format, args...))
}
