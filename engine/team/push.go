package team

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"mesh/engine/git"
	"mesh/engine/internal/store"
)

const (
	batchEvents = 2000
	batchBytes  = git.MaxBatch / 8
)

// refusedPush is the error of a push that the remote did not take.
type refusedPush struct {
	cause error
	// erasure is set if the push would have taken text out of the log.
	erasure *erasePlan
}

func (r *refusedPush) Error() string {
	if r.erasure != nil {
		return r.cause.Error() + "; text that was withdrawn is still in the remote's log, and the next sync tries again to take it out"
	}
	return r.cause.Error() + "; nothing is lost, and the next sync sends it again"
}

func (r *refusedPush) Unwrap() error { return r.cause }

// push sends the outbox. If a review is due, the same push takes withdrawn text out of the log.
func (s *syncer) push(ctx context.Context) error {
	reviewDue, err := store.Value[bool](s.db, "SELECT review_due FROM team")
	if err != nil {
		return err
	}
	if !reviewDue {
		return s.pushOutbox(ctx, s.tips, &erasePlan{})
	}
	unwanted, err := s.review()
	if err != nil {
		return fmt.Errorf("comparing the team's log with the store: %w", err)
	}
	cleaned, err := s.cleanRefs(unwanted)
	if err != nil {
		return fmt.Errorf("taking withdrawn text out of the log: %w", err)
	}
	if err := s.pushOutbox(ctx, cleaned, unwanted); err != nil {
		return err
	}
	if unwanted.leftBehind {
		s.warn("a teammate's edit of something that was withdrawn stays in the log until they upgrade Mesh; `mesh team purge ID` erases it now")
	}
	if err := s.archive.Prune(ctx, fetchedRefs, fetchedTeamRefs); err != nil {
		return fmt.Errorf("erasing withdrawn text from the copy of the log: %w", err)
	}
	return s.db.Write(func(tx *store.Tx) error { return tx.Exec("UPDATE team SET review_due = FALSE") })
}

// pushAfterRefusal keeps the team's work flowing through a remote that takes only pushes that add to a ref.
func (s *syncer) pushAfterRefusal(ctx context.Context, refusal *refusedPush) error {
	if refusal.erasure == nil {
		return refusal
	}
	refusal.erasure.echoes = nil // they would make the first release try the same forced push
	if err := s.pushOutbox(ctx, s.tips, refusal.erasure); err != nil {
		refusal.cause = fmt.Errorf("%w; nothing is lost, and the next sync sends it again", refusal.cause)
	}
	return refusal
}

// pushOutbox moves the remote's refs to the given commits, with the outbox added to this replica's.
func (s *syncer) pushOutbox(ctx context.Context, base map[string]string, unwanted *erasePlan) error {
	me := s.status.Replica
	ref := &refWriter{archive: s.archive, tip: base[me]}
	hasNews, err := store.Value[bool](s.db, "SELECT TRUE FROM team_outbox LIMIT 1")
	if err != nil {
		return err
	}
	var marker string
	if hasNews || !s.status.Unattended { // a job that only reads needs no right to push
		marker, err = s.addProjectMarker(ctx, ref)
		if err != nil {
			return err
		}
	}
	sent, err := s.addOutbox(ref, unwanted)
	if err != nil {
		return fmt.Errorf("writing the batches to send: %w", err)
	}
	tips := maps.Clone(base)
	if ref.tip != "" {
		tips[me] = ref.tip
	}
	if err := s.moveRefs(ctx, tips); err != nil {
		if !maps.Equal(base, s.tips) {
			return &refusedPush{cause: err, erasure: unwanted}
		}
		return &refusedPush{cause: err}
	}
	s.result.Sent += sent
	return s.db.Write(func(tx *store.Tx) error { return s.notePushed(tx, tips, ref.batchIDs, marker) })
}

// addOutbox writes the events that wait, and returns how many there were.
func (s *syncer) addOutbox(ref *refWriter, unwanted *erasePlan) (sent int, err error) {
	err = eachUnsent(s.db, func(line []byte) error {
		line, _ = unwanted.clean(line, true)
		if line == nil {
			return nil
		}
		sent++
		return ref.add(line)
	})
	if err != nil {
		return 0, err
	}
	for _, entity := range slices.Sorted(maps.Keys(unwanted.echoes)) {
		if err := ref.addEvent(s.echoOf(unwanted.echoes[entity])); err != nil {
			return 0, err
		}
	}
	return sent, ref.flush()
}

// moveRefs changes the remote's refs all at once, and only if nobody has moved them since the fetch.
func (s *syncer) moveRefs(ctx context.Context, tips map[string]string) error {
	var updates []git.RefUpdate
	for writer, tip := range tips {
		if tip != s.tips[writer] {
			updates = append(updates, git.RefUpdate{Ref: writerRefs + writer, Commit: tip, Over: s.tips[writer]})
		}
	}
	if len(updates) == 0 {
		return nil
	}
	return s.archive.Push(ctx, s.status.Remote, updates)
}

// notePushed empties the outbox. Only a sync adds to it, so all that it holds has just been sent.
func (s *syncer) notePushed(tx *store.Tx, tips map[string]string, batchIDs []string, marker string) error {
	for writer, tip := range tips {
		if tip == s.tips[writer] {
			continue
		}
		if err := s.archive.SetRef(fetchedRefs+writer, tip); err != nil {
			return err
		}
		if err := tx.Exec("REPLACE INTO team_refs VALUES (?, ?)", writer, tip); err != nil {
			return err
		}
	}
	s.tips = tips
	if err := tx.Exec("INSERT OR IGNORE INTO team_batches SELECT value, FALSE FROM json_each(?)", store.List(batchIDs)); err != nil {
		return err
	}
	if marker != "" {
		if err := setStanding(tx, marker, level); err != nil {
			return err
		}
	}
	return tx.Exec(`UPDATE team_entities SET standing = 'level' WHERE standing = 'unsent' AND entity IN (SELECT entity FROM team_outbox);
		DELETE FROM team_outbox; DELETE FROM team_approvals WHERE in_outbox`)
}
