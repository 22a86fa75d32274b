package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/embed"
	"mesh/engine/git"
	"mesh/engine/internal/store"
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

	Repo *git.Repo `json:"-"` // where its files are, if anywhere
}

// Updated is the outcome of an Edit.
type Updated struct {
	Status   string    `json:"status"`
	Memory   Memory    `json:"memory"`
	Conflict *Conflict `json:"conflict,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`

	WentPrivate bool `json:"-"`
}

func valueOr[T any](given *T, fallback T) T {
	if given == nil {
		return fallback
	}
	return *given
}

func (e *Edit) check() (texts, error) {
	t, err := checkTexts(valueOr(e.Content, ""), e.Tags, e.Files, valueOr(e.SecretRef, ""))
	if err == nil && e.Content != nil && t.content.String() == "" {
		err = errors.New("content is empty: give the new text, or forget the memory")
	}
	if e.ClearTTL {
		e.TTLDays = new(0.0)
	}
	return t, cmp.Or(err, choice.Pick("memory_type", &e.Type, ""),
		checkShare("confidence", valueOr(e.Confidence, 1)), checkTTL(valueOr(e.TTLDays, 0)))
}

// onlyLabels reports whether the edit files the memory differently, and says nothing of whether it still holds.
func (e *Edit) onlyLabels() bool {
	return e.Content == nil && e.Files == nil && e.Confidence == nil && e.TTLDays == nil &&
		(e.Type != "" || e.Tags != nil || e.Pinned != nil || e.LocalOnly != nil)
}

// isAllowed lets an agent confirm or tag even a memory that it may not otherwise change.
func (e *Edit) isAllowed(c caller.Caller, m Memory) error {
	changes := e.Content != nil || e.Type != "" || e.Confidence != nil || e.TTLDays != nil ||
		e.LocalOnly != nil || e.SecretRef != nil || e.Files != nil || e.Pinned != nil
	if changes {
		return m.mayBeChangedBy(c)
	}
	return m.mayBeConfirmedBy(c)
}

// Update edits a memory. Its earlier text stays in its history. An edit of its
// text, confidence or TTL, or of nothing at all, confirms it: its TTL starts again.
func (s *Store) Update(ctx context.Context, c caller.Caller, e Edit) (Updated, error) {
	e.Files = fromRoot(e.Repo, c.Dir, e.Files)
	t, err := e.check()
	if err != nil {
		return Updated{}, err
	}
	before, err := find(s.db, e.MemoryID, store.MinPrefix)
	if err != nil {
		return Updated{}, err
	}
	if err := e.isAllowed(c, before); err != nil {
		return Updated{}, err
	}
	files := before.Files
	if e.Files != nil {
		files = lines(t.files)
	}
	anchors, err := s.findAnchors(ctx, c, e.Repo, before.ID, cmp.Or(t.content.String(), before.Content), files)
	if err != nil {
		return Updated{}, err
	}
	var vectors []embed.Vector
	var embedErr error
	var around neighbourhood
	checked := e.Content != nil || e.LocalOnly != nil
	if checked {
		content := cmp.Or(t.content.String(), before.Content)
		meaning := s.embedder.Begin(ctx, content)
		if around, err = s.survey(content, meaning); err != nil {
			return Updated{}, err
		}
		vectors, embedErr = meaning()
	}
	out := Updated{Status: "updated"}
	err = s.db.Write(func(tx *store.Tx) error {
		old, err := find(tx, before.ID, store.MinPrefix)
		if err != nil {
			return err
		}
		all := t.all()
		if old.IsPersonsPin() && c.IsAgent() && (len(all.Secrets()) > 0 || all.GivesOrders()) { // such a tag would hide the memory
			return old.mayBeChangedBy(c)
		}
		madePrivate := len(all.Secrets()) > 0 && !old.LocalOnly
		privacy := store.Privacy{LocalOnly: valueOr(e.LocalOnly, old.LocalOnly) || madePrivate, Quarantined: old.Quarantined || all.GivesOrders()}
		if old.LocalOnly && !privacy.LocalOnly && c.IsAgent() && !c.IncludePrivate {
			return caller.Refuse("only a person can make a private memory public: ask them to run `mesh update %s --public`", old.ID)
		}
		if old.SupersededBy != "" && e.Content != nil {
			return fmt.Errorf("memory %s was superseded by %s: update that one", old.ID, old.SupersededBy)
		}
		m, err := save(tx, old, e.changeTo(old, c, t, privacy))
		if err == nil && m.Content != old.Content {
			err = errors.Join(s.putOrAwaitVectors(tx, m.num, vectors), unrelate(tx, c, m, false))
		}
		if err == nil && (e.Repo != nil && !e.onlyLabels() || m.Content != old.Content) {
			err = setAnchors(tx, m.ID, anchors)
		}
		if err == nil && checked {
			if err = around.record(tx, c, m); err == nil {
				out.Conflict, _, err = around.report(tx, c, m)
			}
		}
		out.WentPrivate = m.LocalOnly && !old.LocalOnly
		out.Memory, out.Warnings = m.shownTo(c), warnings(all, m.ID, madePrivate, embedErr)
		return err
	})
	return out, err
}

func (e *Edit) changeTo(old Memory, c caller.Caller, t texts, privacy store.Privacy) *store.Change {
	change := old.change(c, "updated")
	change.Shareable = privacy.Shareable()
	if e.Content != nil {
		change.TextIfChanged("content", t.content, old.Content)
	}
	if e.Tags != nil {
		change.TextIfChanged("tags", t.tags, old.Tags...)
	}
	if e.Files != nil {
		change.TextIfChanged("files", t.files, old.Files...)
	}
	if e.SecretRef != nil {
		change.TextIfChanged("secret_ref", t.secretRef, old.SecretRef)
	}
	change.SetIfChanged("type", old.Type, cmp.Or(e.Type, old.Type))
	change.SetIfChanged("confidence", old.confidence, valueOr(e.Confidence, old.confidence))
	change.SetIfChanged("ttl_days", old.TTLDays, valueOr(e.TTLDays, old.TTLDays))
	change.SetIfChanged("pinned", old.Pinned, valueOr(e.Pinned, old.Pinned))
	change.SetIfChanged("private", old.LocalOnly, privacy.LocalOnly)
	change.SetIfChanged("quarantined", old.Quarantined, privacy.Quarantined)
	if change.Empty() || e.Content != nil || e.Confidence != nil || e.TTLDays != nil {
		change.Set("confirmed_at", change.At)
	}
	vouches := !c.IsAgent() && (e.Content != nil || valueOr(e.Pinned, false))
	if vouches || e.Content != nil && t.content.String() != old.Content {
		change.Local("verified", !c.IsAgent() && !privacy.Quarantined)
	}
	return change
}

// save applies a change to a memory and keeps the keyword index in step.
func save(tx *store.Tx, old Memory, change *store.Change) (Memory, error) {
	if err := tx.Update(change); err != nil {
		return old, err
	}
	m, err := reread(tx, old.ID)
	if err != nil {
		return m, err
	}
	if m.isPersonal() && !old.isPersonal() {
		if err := setUnfiled(tx, m.ID, change.By.Unfiled); err != nil {
			return m, err
		}
	}
	if m.Content == old.Content && slices.Equal(m.Tags, old.Tags) && slices.Equal(m.Files, old.Files) {
		return m, nil
	}
	if err := unindex(tx, old); err != nil {
		return m, err
	}
	return m, index(tx, m)
}

// findOwn finds a memory that c is about to change.
func findOwn(r store.Reader, c caller.Caller, prefix string, shortest int) (Memory, error) {
	m, err := find(r, prefix, shortest)
	if err != nil {
		return m, err
	}
	return m, m.mayBeChangedBy(c)
}

// Approve lets a memory out of quarantine. From a person, it also vouches for the text.
func (s *Store) Approve(ctx context.Context, c caller.Caller, ref Ref) error {
	var m Memory
	err := s.db.Write(func(tx *store.Tx) (err error) {
		if m, err = find(tx, ref.MemoryID, store.MinPrefix); err != nil {
			return err
		}
		if err := store.CheckUnchanged(tx, c, m.ID); err != nil {
			return err
		}
		m.Quarantined = false
		change := m.change(c, "approved")
		change.Set("quarantined", false)
		change.Local("verified", m.Verified || !c.IsAgent())
		return tx.Update(change)
	})
	if err != nil {
		return err
	}
	return s.recheck(m, s.embedder.Begin(ctx, m.Content), time.Minute)
}
