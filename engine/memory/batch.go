package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/field"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
	"mesh/engine/truth"
)

// Action is what a person does to each of the memories that they have chosen.
type Action string

const (
	Confirm    Action = "confirm"
	Pin        Action = "pin"
	Unpin      Action = "unpin"
	AddTags    Action = "tag"
	RemoveTags Action = "untag"
	Retire     Action = "retire"
	Restore    Action = "restore"
)

// Choices lists the actions.
func (Action) Choices() []Action {
	return []Action{Confirm, Pin, Unpin, AddTags, RemoveTags, Retire, Restore}
}

// Chosen is a memory as a person saw it.
type Chosen struct {
	ID      string
	Wording string // as Memory.Wording gave it; empty takes any text
}

// Wording is a short digest of the memory's text.
func (m Memory) Wording() string { return store.IDOf(m.Content)[:8] }

// maxChosen keeps a batch's transaction short.
const maxChosen = 500

// findChosen reads the chosen memories, unless one no longer says what the person saw.
func findChosen(r store.Reader, c caller.Caller, chosen []Chosen) ([]Memory, error) {
	if len(chosen) == 0 || len(chosen) > maxChosen {
		return nil, fmt.Errorf("%d memories are chosen: choose 1 to %d", len(chosen), maxChosen)
	}
	var memories []Memory
	for _, one := range chosen {
		m, err := findChangeable(r, c, one.ID, minForgetPrefix)
		if errors.Is(err, ErrNotFound) {
			return nil, fmt.Errorf("nothing was done, because memory %.8s has been forgotten, or never was here", one.ID)
		}
		if err != nil {
			return nil, err
		}
		if one.Wording != "" && one.Wording != m.Wording() {
			return nil, fmt.Errorf("nothing was done, because the text of memory %.8s has changed since it was shown: read it again", m.ID)
		}
		if !slices.Contains(idsOf(memories), m.ID) {
			memories = append(memories, m)
		}
	}
	return memories, store.CheckUnchanged(r, c, idsOf(memories)...)
}

// Batch is one action on some memories.
type Batch struct {
	Action Action
	Chosen []Chosen
	Tags   []string // to add or remove

	Origin  standing.Origin
	Checker *truth.Checker
}

// Applied is the outcome of a Batch.
type Applied struct {
	Changed  []Memory // as they were before. It leaves out those for which there was nothing to do.
	Warnings []string
	Reversal Reversal
}

// Apply carries out a batch on all of its memories, or on none.
func (s *Store) Apply(ctx context.Context, c caller.Caller, b Batch) (Applied, error) {
	if err := b.check(); err != nil {
		return Applied{}, err
	}
	memories, err := findChosen(s.db, c, b.Chosen)
	if err != nil {
		return Applied{}, err
	}
	if err := markStanding(s.db, c, memories); err != nil {
		return Applied{}, err
	}
	memories = slices.DeleteFunc(memories, b.changesNothingIn)
	switch b.Action {
	case Retire:
		return s.applyToEach(c, b, memories, retire)
	case Restore:
		return s.restoreAll(ctx, c, b, memories)
	}
	return s.editAll(ctx, c, b, memories)
}

// check also spells the tags as they are stored.
func (b *Batch) check() error {
	if err := choice.Pick("action", &b.Action, ""); err != nil {
		return err
	}
	if b.Action == "" {
		return errors.New("action is required: use one of " + choice.Join[Action]())
	}
	tags, err := guard.Tags(b.Tags)
	if err != nil {
		return err
	}
	b.Tags = store.SplitLines(guard.Lines(tags...).String())
	if len(tags) == 0 && (b.Action == AddTags || b.Action == RemoveTags) {
		return field.Errorf("tags", " is empty: give one or more")
	}
	return nil
}

func (b *Batch) changesNothingIn(m Memory) bool {
	switch b.Action {
	case Pin:
		return m.IsPersonsPin()
	case Unpin:
		return !m.Pinned
	case AddTags, RemoveTags:
		return slices.Equal(b.tagsOf(m), m.Tags)
	case Restore:
		return m.SupersededBy == ""
	}
	return m.SupersededBy != ""
}

// tagsOf is a memory's tags after the batch. It is never nil, which an Edit would leave alone.
func (b *Batch) tagsOf(m Memory) []string {
	tags := append([]string{}, m.Tags...)
	if b.Action == AddTags {
		return union(tags, b.Tags)
	}
	return slices.DeleteFunc(tags, func(tag string) bool { return slices.Contains(b.Tags, tag) })
}

func (b *Batch) editOf(m Memory) Edit {
	edit := Edit{MemoryID: m.ID, Shown: m.Editable(), Origin: b.Origin, Checker: b.Checker}
	switch b.Action {
	case Pin, Unpin:
		edit.Pinned = new(b.Action == Pin)
	case AddTags, RemoveTags:
		edit.Tags = b.tagsOf(m)
	}
	return edit
}

// applyToEach changes some of a batch's memories in one transaction.
func (s *Store) applyToEach(c caller.Caller, b Batch, memories []Memory, change func(*store.Tx, caller.Caller, Memory) error) (Applied, error) {
	var out Applied
	err := s.db.Write(func(tx *store.Tx) error {
		out = Applied{Changed: memories}
		current, err := findChosen(tx, c, b.Chosen)
		if err != nil {
			return err
		}
		wanted := idsOf(memories)
		for _, m := range current {
			if !slices.Contains(wanted, m.ID) {
				continue
			}
			if err := out.Reversal.record(tx, c, m.ID, func() error { return change(tx, c, m) }); err != nil {
				return err
			}
		}
		return nil
	})
	return out, err
}

func (s *Store) restoreAll(ctx context.Context, c caller.Caller, b Batch, memories []Memory) (Applied, error) {
	out, err := s.applyToEach(c, b, memories, restore)
	if err != nil {
		return Applied{}, err
	}
	for _, m := range memories { // each has missed whatever was learned meanwhile
		if err := s.recheck(m, s.embedder.Begin(ctx, m.Content), time.Minute); err != nil {
			return Applied{}, err
		}
	}
	return out, nil
}

func (s *Store) editAll(ctx context.Context, c caller.Caller, b Batch, memories []Memory) (Applied, error) {
	edits := map[string]*preparedEdit{}
	for _, m := range memories {
		prepared, err := s.prepareEdit(ctx, c, b.editOf(m))
		if err != nil {
			return Applied{}, err
		}
		edits[m.ID] = prepared
	}
	var warnings []string
	out, err := s.applyToEach(c, b, memories, func(tx *store.Tx, c caller.Caller, m Memory) error {
		updated, err := s.writeEdit(tx, c, edits[m.ID])
		warnings = union(warnings, updated.Warnings)
		return err
	})
	if err != nil {
		return Applied{}, err
	}
	for _, edit := range edits {
		s.tallyEdit(edit.Edit, false)
	}
	out.Warnings = warnings
	return out, nil
}
