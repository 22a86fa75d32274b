package memory

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"time"

	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/embed"
	"mesh/engine/field"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
	"mesh/engine/tally"
	"mesh/engine/truth"
)

// Edit changes the fields of a memory that it gives.
type Edit struct {
	MemoryID   string   `json:"memory_id" required:"true"`
	Content    *string  `json:"content"`
	Type       Type     `json:"memory_type"`
	Confidence *float64 `json:"confidence"`
	Tags       []string `json:"tags"`
	TTLDays    *float64 `json:"ttl_days"`
	ClearTTL   bool     `json:"clear_ttl"`
	LocalOnly  *bool    `json:"local_only"`
	SecretRef  *string  `json:"secret_ref"`
	Files      []string `json:"files"`
	Pinned     *bool    `json:"pinned"`

	Shown   field.Values    `json:"-"` // what the editor saw; the edit is refused if it would overwrite anything newer
	Origin  standing.Origin `json:"-"`
	Checker *truth.Checker  `json:"-"` // anchors the memory in the caller's work tree; nil outside one
}

// Updated is the outcome of an Edit.
type Updated struct {
	Status   string    `json:"status"`
	Memory   Memory    `json:"memory"`
	Conflict *Conflict `json:"conflict,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`

	WentPrivate bool     `json:"-"`
	Reversal    Reversal `json:"-"`

	reworded bool
}

// applyTo returns m with the fields that the edit gives.
func (e *Edit) applyTo(m Memory) Memory {
	m.Content = valueOr(e.Content, m.Content)
	m.Type = cmp.Or(e.Type, m.Type)
	m.SecretRef = valueOr(e.SecretRef, m.SecretRef)
	m.TTLDays = valueOr(e.TTLDays, m.TTLDays)
	m.Pinned = valueOr(e.Pinned, m.Pinned)
	m.confidence = valueOr(e.Confidence, m.confidence)
	if e.Tags != nil {
		m.Tags = e.Tags
	}
	if e.Files != nil {
		m.Files = e.Files
	}
	return m
}

// check returns what the edit gives, after the guard. Texts that it leaves alone are empty.
func (e *Edit) check() (checkedInput, error) {
	if e.ClearTTL {
		e.TTLDays = new(0.0)
	}
	if err := choice.Pick("memory_type", &e.Type, ""); err != nil {
		return checkedInput{}, err
	}
	in, err := checkInput(e.applyTo(Memory{}))
	if err != nil {
		return in, err
	}
	if e.Content != nil && in.Content == "" {
		return in, field.Errorf("content", " is empty: give the new text, or forget the memory")
	}
	return in, nil
}

// onlyLabels reports whether the edit files the memory differently, and says nothing of whether it still holds.
func (e *Edit) onlyLabels() bool {
	restates := e.Content != nil || e.Files != nil || e.Confidence != nil || e.TTLDays != nil
	labels := e.Type != "" || e.Tags != nil || e.Pinned != nil || e.LocalOnly != nil
	return labels && !restates
}

// endsLowConfidence reports whether the edit says that a memory holds, whose confidence would keep it stale.
// An agent's new wording of a guess is still a guess.
func (e *Edit) endsLowConfidence(c caller.Caller, m Memory) bool {
	confirms := reflect.DeepEqual(*e, Edit{MemoryID: e.MemoryID, Shown: e.Shown, Origin: e.Origin, Checker: e.Checker})
	corrects := e.Content != nil && e.Confidence == nil && !c.IsAgent()
	return m.confidence < staleBelow && (confirms || corrects) && m.mayBeChangedBy(c) == nil
}

// isAllowed lets an agent confirm or tag even a memory that it may not otherwise change.
func (e *Edit) isAllowed(c caller.Caller, m Memory) error {
	// Comparing whole edits protects any field that is added later.
	tagging := Edit{MemoryID: e.MemoryID, Tags: e.Tags, Origin: e.Origin, Checker: e.Checker}
	if reflect.DeepEqual(*e, tagging) {
		return m.mayBeConfirmedBy(c)
	}
	return m.mayBeChangedBy(c)
}

// preparedEdit is an edit with the slow work done, which must stay out of the transaction.
type preparedEdit struct {
	Edit
	input    checkedInput
	around   *neighbourhood // nil if the edit cannot bring a conflict
	vectors  []embed.Vector
	embedErr error
}

// Update edits a memory. Its earlier text stays in its history. An edit of its
// text, confidence or TTL, or of nothing at all, confirms it: its TTL starts again.
func (s *Store) Update(ctx context.Context, c caller.Caller, e Edit) (Updated, error) {
	prepared, err := s.prepareEdit(ctx, c, e)
	if err != nil {
		return Updated{}, err
	}
	var out Updated
	var reversal Reversal
	err = s.db.Write(func(tx *store.Tx) error {
		return reversal.record(tx, c, prepared.MemoryID, func() (err error) {
			out, err = s.writeEdit(tx, c, prepared)
			return err
		})
	})
	if err != nil {
		return out, err
	}
	out.Reversal = reversal
	s.tallyEdit(e, out.reworded)
	return out, nil
}

func (s *Store) tallyEdit(e Edit, reworded bool) {
	if reworded {
		s.Tally.AddOne(tally.Corrected)
	} else if !e.onlyLabels() {
		s.Tally.AddOne(tally.Confirmed)
	}
}

func (s *Store) prepareEdit(ctx context.Context, c caller.Caller, e Edit) (*preparedEdit, error) {
	e.Files = fromRoot(e.Checker, c.Dir, e.Files)
	in, err := e.check()
	if err != nil {
		return nil, err
	}
	before, err := find(s.db, e.MemoryID, store.MinPrefix)
	if err != nil {
		return nil, err
	}
	if err := e.isAllowed(c, before); err != nil {
		return nil, err
	}
	e.MemoryID = before.ID
	prepared := &preparedEdit{Edit: e, input: in}

	content := cmp.Or(in.Content, before.Content)
	files := before.Files
	if e.Files != nil {
		files = in.Files
	}
	if !e.onlyLabels() {
		prepared.input.renewal, err = e.Checker.Renew(ctx, before.ID, anchor.Fact{Text: content, Files: files})
		if err != nil {
			return nil, err
		}
	}

	if e.Content != nil || e.LocalOnly != nil {
		meaning := s.embedder.Begin(ctx, content)
		around, err := s.findNeighbours(content, meaning)
		if err != nil {
			return nil, err
		}
		prepared.around = &around
		prepared.vectors, prepared.embedErr = meaning()
	}
	return prepared, nil
}

func (s *Store) writeEdit(tx *store.Tx, c caller.Caller, e *preparedEdit) (Updated, error) {
	old, err := find(tx, e.MemoryID, store.MinPrefix)
	if err != nil {
		return Updated{}, err
	}
	if err := e.checkShown(tx, c, old); err != nil {
		return Updated{}, err
	}
	text := e.input.allText()
	hadSecret := len(text.Secrets()) > 0
	if old.IsPersonsPin() && c.IsAgent() && (hadSecret || text.GivesOrders()) { // such a tag would hide the memory
		return Updated{}, old.mayBeChangedBy(c)
	}
	madePrivate := hadSecret && !old.LocalOnly
	privacy := store.Privacy{
		LocalOnly:   valueOr(e.LocalOnly, old.LocalOnly) || madePrivate,
		Quarantined: old.Quarantined || text.GivesOrders(),
	}
	if old.LocalOnly && !privacy.LocalOnly && c.IsAgent() && !c.IncludePrivate {
		return Updated{}, caller.Refuse("only a person can make a private memory public: ask them to run `mesh update %s --public`", old.ID)
	}
	if e.Content != nil {
		old, err = reinstate(tx, c, old)
		if err != nil {
			return Updated{}, err
		}
	}
	if old.IsRetired() && e.Content != nil {
		return Updated{}, fmt.Errorf("memory %s was retired by a person: store the new text as a memory of its own", old.ID)
	}
	if old.SupersededBy != "" && e.Content != nil {
		return Updated{}, fmt.Errorf("memory %s was superseded by %s: update that one", old.ID, old.SupersededBy)
	}

	m, err := save(tx, old, e.changeTo(old, c, privacy))
	if err != nil {
		return Updated{}, err
	}
	if e.onlyLabels() && !m.isUniversal() {
		m, err = withStanding(tx, c, m)
	} else {
		m, err = retie(tx, c, m, e.Origin)
	}
	if err != nil {
		return Updated{}, err
	}
	reworded := m.Content != old.Content
	if reworded {
		if err := s.putOrAwaitVectors(tx, m.num, e.vectors); err != nil {
			return Updated{}, err
		}
		if err := unrelate(tx, c, m, false); err != nil {
			return Updated{}, err
		}
	}
	if err := e.input.renewal.Record(tx, m.ID, m.num); err != nil {
		return Updated{}, err
	}

	out := Updated{
		Status:      "updated",
		Memory:      m.shownTo(c),
		Warnings:    warnings(text, m.ID, madePrivate, e.embedErr),
		WentPrivate: m.LocalOnly && !old.LocalOnly,
		reworded:    reworded,
	}
	if e.around == nil {
		return out, nil
	}
	if err := e.around.record(tx, c, m); err != nil {
		return Updated{}, err
	}
	out.Conflict, err = e.around.firstConflict(tx, c, m)
	return out, err
}

func (e *preparedEdit) changeTo(old Memory, c caller.Caller, privacy store.Privacy) *store.Change {
	change := old.change(c, "updated")
	change.Shareable = privacy.Shareable()

	edited := e.applyTo(old)
	if e.endsLowConfidence(c, old) {
		edited.confidence = fullConfidence
	}
	for i, column := range inputTexts {
		text := e.input.texts[i]
		leftAlone := text.String() == "" && column.text(&edited) == column.text(&old)
		if !leftAlone {
			change.TextIfChanged(column.Name, text, column.text(&old))
		}
	}
	addValues(change, &old, &edited)
	change.SetIfChanged("private", old.LocalOnly, privacy.LocalOnly)
	change.SetIfChanged("quarantined", old.Quarantined, privacy.Quarantined)

	if change.Empty() || edited.confidence != old.confidence || e.Content != nil || e.Confidence != nil || e.TTLDays != nil {
		change.Set("confirmed_at", change.At)
	}
	if !e.onlyLabels() {
		change.TextIfChanged("anchors", e.input.renewal.Anchors(change.At), old.anchors)
	}
	vouches := !c.IsAgent() && (e.Content != nil || valueOr(e.Pinned, false))
	reworded := e.Content != nil && e.input.Content != old.Content
	if reworded {
		change.Local("edited_by", "")
	}
	if edited.Pinned != old.Pinned {
		change.Local("pinned_by", "")
	} else if valueOr(e.Pinned, false) && !c.IsAgent() {
		old.takePin(change)
	}
	if vouches || reworded {
		change.Local("verified", !c.IsAgent() && !privacy.Quarantined)
	}
	return change
}

// Approve lets a memory out of quarantine. From a person, it also vouches for the text.
func (s *Store) Approve(ctx context.Context, c caller.Caller, ref Ref) (Reversal, error) {
	var reversal Reversal
	var m Memory
	var wasHeld bool
	err := s.db.Write(func(tx *store.Tx) (err error) {
		m, err = find(tx, ref.MemoryID, store.MinPrefix)
		if err != nil {
			return err
		}
		if err := store.CheckUnchanged(tx, c, m.ID); err != nil {
			return err
		}

		wasHeld = m.Quarantined
		m.Quarantined = false
		change := m.change(c, "approved")
		change.Set("quarantined", false)
		change.Local("verified", m.Verified || !c.IsAgent())
		return reversal.record(tx, c, m.ID, func() error { return tx.Update(change) })
	})
	if err != nil {
		return Reversal{}, err
	}
	if wasHeld {
		s.Tally.AddOne(tally.Recorded)
	}
	return reversal, s.recheck(m, s.embedder.Begin(ctx, m.Content), time.Minute)
}
