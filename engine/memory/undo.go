package memory

import (
	"cmp"
	"context"
	"slices"
	"time"

	"mesh/engine/caller"
	"mesh/engine/embed"
	"mesh/engine/field"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
	"mesh/engine/truth"
)

// Reversal is what it takes to undo a person's change to some memories. The zero value undoes nothing.
type Reversal struct {
	steps []step
}

// IDs names the memories that were changed.
func (r Reversal) IDs() (ids []string) {
	for _, step := range r.steps {
		ids = append(ids, step.before.ID)
	}
	return ids
}

// step is one memory before and after a change.
type step struct {
	before, after snapshot
}

type snapshot struct {
	Memory
	tie standing.Snapshot
}

func takeSnapshot(r store.Reader, id string) (snapshot, error) {
	m, err := find(r, id, store.MinPrefix)
	if err != nil {
		return snapshot{}, err
	}
	tie, err := standing.TakeSnapshot(r, standing.Memories, m.ID)
	return snapshot{m, tie}, err
}

// record runs a change to one memory, and notes how to undo it. An agent has no undo.
func (r *Reversal) record(tx *store.Tx, c caller.Caller, id string, change func() error) error {
	if c.IsAgent() {
		return change()
	}
	before, err := takeSnapshot(tx, id)
	if err != nil {
		return err
	}
	found, err := truth.FoundAnchors(tx, c.Worktree, before.ID)
	if err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	after, err := takeSnapshot(tx, id)
	if err != nil {
		return err
	}
	if after.confirmedAt != before.confirmedAt { // without them, the doubt that this settled would not come back
		before.anchors = cmp.Or(found, before.anchors)
	}
	r.steps = append(r.steps, step{before, after})
	return nil
}

// Undo puts back the fields that a change set, and leaves the others as they are now.
// It does nothing if any of those fields has been changed since.
func (s *Store) Undo(ctx context.Context, c caller.Caller, r Reversal) error {
	meanings := map[string]embed.Pending{} // of the memories that may come to conflict with others
	for _, step := range r.steps {
		if step.bringsTextBack() {
			meanings[step.before.ID] = s.embedder.Begin(ctx, step.before.Content)
		}
	}
	vectors := map[string][]embed.Vector{}
	for id, meaning := range meanings {
		vectors[id], _ = meaning() // without the model, they are made later
	}

	err := s.db.Write(func(tx *store.Tx) error {
		for _, step := range slices.Backward(r.steps) {
			if err := s.undoStep(tx, c, step, vectors[step.before.ID]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, step := range r.steps {
		if !step.bringsTextBack() {
			continue
		}
		if err := s.recheck(step.before.Memory, meanings[step.before.ID], time.Minute); err != nil {
			return err
		}
	}
	return nil
}

// bringsTextBack reports whether undoing the step gives agents a text that they do not have now.
func (s step) bringsTextBack() bool {
	return s.before.Content != s.after.Content || s.before.SupersededBy != s.after.SupersededBy || s.before.Privacy != s.after.Privacy
}

func (s *Store) undoStep(tx *store.Tx, c caller.Caller, step step, vectors []embed.Vector) error {
	now, found, err := stored(tx, step.before.ID)
	if err != nil {
		return err
	}
	if !found || step.wouldReveal(now) {
		return field.ErrChangedSince
	}
	change, err := step.changeBack(c, now)
	if err != nil {
		return err
	}
	if err := step.before.tie.Restore(tx, change, step.after.tie); err != nil {
		return err
	}
	m, err := save(tx, now, change)
	if err != nil || m.Content == now.Content {
		return err
	}
	if err := s.putOrAwaitVectors(tx, m.num, vectors); err != nil {
		return err
	}
	return unrelate(tx, c, m, false)
}

// wouldReveal reports whether undoing the step would show agents a text that nobody chose to show them:
// one from before the memory was let out, or one that was written after the step had hidden it.
func (s step) wouldReveal(now Memory) bool {
	wasLetOut := s.after.LocalOnly && !now.LocalOnly || s.after.Quarantined && !now.Quarantined
	if wasLetOut && !hasSameTexts(&s.before.Memory, &s.after.Memory) {
		return true
	}
	hidIt := s.after.LocalOnly && !s.before.LocalOnly || s.after.Quarantined && !s.before.Quarantined
	return hidIt && !hasSameTexts(&s.after.Memory, &now)
}

func hasSameTexts(a, b *Memory) bool {
	for _, column := range inputTexts {
		if !column.isSame(a, b) {
			return false
		}
	}
	return true
}

// changeBack sets each column that the step changed to what it was.
func (s step) changeBack(c caller.Caller, now Memory) (*store.Change, error) {
	before := &s.before.Memory
	after := &s.after.Memory
	change := now.change(c, store.Undone)
	if before.SupersededBy != after.SupersededBy {
		change.Type = supersessionEvent(before.SupersededBy)
	}
	for _, column := range columns {
		if !column.isUndone() || column.isSame(before, after) {
			continue
		}
		if !column.isSame(after, &now) {
			return nil, field.ErrChangedSince
		}
		if !column.isText() {
			change.Set(column.Name, column.value(before))
			assign(column.field(&now), column.field(before))
			continue
		}
		change.Text(column.Name, guard.Bounded(column.text(before), guard.MaxText))
	}
	change.Shareable = now.Shareable()

	// Nobody has vouched for a text that came after the step.
	if now.Content == after.Content {
		change.Local("verified", before.Verified)
	}
	// The event names these, or a sync would take what a teammate's agent did for the person's own.
	change.SetIfChanged("edited_by", after.EditedBy, before.EditedBy)
	change.SetIfChanged("pinned_by", after.PinnedBy, before.PinnedBy)
	return change, nil
}

// isUndone leaves out the standing, which has a snapshot of its own, and what only this machine counts.
func (c *Column) isUndone() bool {
	return c.role != local && c.Kind != CodeColumn || c.Name == "private" || c.Name == "quarantined"
}

func (c *Column) isSame(a, b *Memory) bool {
	if c.isText() {
		return c.text(a) == c.text(b)
	}
	return c.value(a) == c.value(b)
}
