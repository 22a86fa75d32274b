package memory

import (
	"cmp"
	"context"
	"errors"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/claim"
	"mesh/engine/embed"
	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Draft is a memory to be stored.
type Draft struct {
	Content    string   `json:"content" required:"true" doc:"One self-contained fact, up to 16384 characters"`
	Type       Type     `json:"memory_type"`
	Confidence *float64 `json:"confidence" doc:"0 to 1"`
	Tags       []string `json:"tags"`
	TTLDays    float64  `json:"ttl_days"`
	LocalOnly  bool     `json:"local_only" doc:"Hide from agents"`
	SecretRef  string   `json:"secret_ref" doc:"Such as env://NAME"`
	Supersedes string   `json:"supersedes" doc:"Id of a memory this replaces"`
	Files      []string `json:"files"`
	Pinned     bool     `json:"pinned"`
	Vault      bool     `json:"vault_secrets" doc:"Into the OS keyring"`

	ForcePublic bool      `json:"-"` // stay visible though a secret was redacted; for a person to say
	HeldSecret  bool      `json:"-"` // one was taken out of it already
	Branch      string    `json:"-"`
	Repo        *git.Repo `json:"-"` // where its files are, if anywhere
}

// Learned is the outcome of storing a memory.
type Learned struct {
	Status       string    `json:"status"`
	MemoryID     string    `json:"memory_id,omitempty"`
	Deduplicated bool      `json:"deduplicated,omitempty"`
	Superseded   string    `json:"superseded,omitempty"`
	Conflict     *Conflict `json:"conflict,omitempty"`
	Similar      []Similar `json:"similar,omitempty"`
	Vaulted      []string  `json:"vaulted,omitempty"` // pointers to the secrets that went to the keyring
	store.Privacy
	Warnings []string `json:"warnings,omitempty"`
}

// Conflict is the closest memory that a new text contradicts.
type Conflict struct {
	ContradictionID  string `json:"contradiction_id"`
	ExistingMemoryID string `json:"existing_memory_id"`
	ExistingContent  string `json:"existing_content"`
}

// Similar is a close memory. The caller can judge better than any rule whether the new one replaces it.
type Similar struct {
	ID         string `json:"id"`
	Content    string `json:"content"`
	Similarity Share  `json:"similarity"`
}

func (d *Draft) check() (texts, error) {
	d.Confidence = cmp.Or(d.Confidence, new(1.0))
	t, err := checkTexts(d.Content, d.Tags, d.Files, d.SecretRef)
	if err == nil && t.content.String() == "" {
		err = errors.New("content is empty: give the text to remember")
	}
	return t, cmp.Or(err, choice.Pick("memory_type", &d.Type, Fact), checkShare("confidence", *d.Confidence), checkTTL(d.TTLDays))
}

// Learn stores a memory, or reinforces the one that already says the same.
func (s *Store) Learn(ctx context.Context, c caller.Caller, d Draft) (Learned, error) {
	d.Files = fromRoot(d.Repo, c.Dir, d.Files)
	t, err := d.check()
	if err != nil {
		return Learned{}, err
	}
	all := t.all()
	madePrivate := (d.HeldSecret || len(all.Secrets()) > 0) && !d.LocalOnly && (!d.ForcePublic || c.IsAgent())
	out := Learned{Status: "stored", Privacy: store.Privacy{LocalOnly: d.LocalOnly || madePrivate, Quarantined: all.GivesOrders()}}
	meaning := s.embedder.Begin(ctx, t.content.String())
	anchors, anchorsErr := s.anchorsOfDraft(ctx, c, d.Repo, t, out.Privacy)
	around, err := s.survey(t.content.String(), meaning)
	vectors, embedErr := meaning()
	if err := cmp.Or(err, anchorsErr); err != nil {
		return out, err
	}
	var notes []string
	err = s.db.Write(func(tx *store.Tx) error {
		m, err := s.put(tx, c, d, t, vectors, &out)
		if err == nil && d.Repo != nil {
			err = setAnchors(tx, m.ID, anchors)
		}
		if err == nil && d.Supersedes != "" {
			notes, err = replace(tx, c, d.Supersedes, m, &out)
		}
		if err != nil {
			return err
		}
		reach, err := unfiledWarnings(tx, m)
		if err != nil {
			return err
		}
		notes = append(notes, reach...)
		if err := around.record(tx, c, m); err != nil {
			return err
		}
		out.Conflict, out.Similar, err = around.report(tx, c, m)
		return err
	})
	if out.Conflict != nil {
		out.Status = "stored_with_conflict"
	}
	out.Warnings = append(warnings(all, out.MemoryID, madePrivate, embedErr), notes...)
	return out, err
}

func (s *Store) put(tx *store.Tx, c caller.Caller, d Draft, t texts, vectors []embed.Vector, out *Learned) (Memory, error) {
	m, found, err := twinOf(tx, t.content.String(), out.Privacy)
	if err != nil {
		return m, err
	}
	if out.Deduplicated = found; found {
		m, err = reinforce(tx, c, m, d)
	} else if m, err = create(tx, c, d, t, out.Privacy); err == nil {
		err = s.putOrAwaitVectors(tx, m.num, vectors)
	}
	out.MemoryID = m.ID
	return m, err
}

func replace(tx *store.Tx, c caller.Caller, prefix string, m Memory, out *Learned) (notes []string, err error) {
	old, err := find(tx, prefix, store.MinPrefix)
	switch {
	case err != nil || old.ID == m.ID:
		return nil, err
	case !m.Shareable() && m.Privacy != old.Privacy:
		return []string{"memory " + old.ID + " still holds: one that is private or in quarantine cannot replace it"}, nil
	case c.IsAgent() && old.IsPersonsPin():
		note := "memory " + old.ID + " is a person's and is pinned, so it holds until they settle this: ask them to run `mesh review`"
		return []string{note}, relate(tx, c, conflict, old, m)
	}
	if err := inheritReach(tx, old, m); err != nil {
		return nil, err
	}
	out.Superseded = old.ID
	return nil, supersede(tx, c, old, m)
}

const (
	maxSimilar = 3
	// similarEnough is where the model's neighbours begin to be about the same thing.
	similarEnough = 0.6
)

// report picks the conflict and the close memories that the writer of m should hear of.
func (n *neighbourhood) report(tx *store.Tx, c caller.Caller, m Memory) (first *Conflict, similar []Similar, err error) {
	for _, other := range n.near {
		if other.relation == claim.Conflict && first == nil {
			id, err := openConflict(tx, c, other.Memory, m)
			if err != nil {
				return nil, nil, err
			}
			if id != "" {
				first = &Conflict{id, other.ID, other.Content}
				continue
			}
		}
		if len(similar) < maxSimilar && (other.relation != claim.Distinct || other.closeness >= similarEnough) {
			_, holds, err := byID(tx, caller.Caller{}, other.ID)
			if err != nil {
				return nil, nil, err
			}
			if holds {
				similar = append(similar, Similar{other.ID, excerpt(other.Content), Share(min(other.closeness, 1))})
			}
		}
	}
	return first, similar, nil
}

// excerpt shortens text that is shown only so that it can be recognised.
func excerpt(text string) string { return guard.Abridged(text, 300) }
