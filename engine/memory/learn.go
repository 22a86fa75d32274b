package memory

import (
	"context"
	"errors"

	"mesh/engine/caller"
	"mesh/engine/concurrent"
	"mesh/engine/embed"
	"mesh/engine/field"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
	"mesh/engine/tally"
	"mesh/engine/truth"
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

	ForcePublic bool `json:"-"` // stay visible though a secret was redacted; for a person to say
	HeldSecret  bool `json:"-"` // one was taken out of it already

	Origin  standing.Origin `json:"-"`
	Checker *truth.Checker  `json:"-"` // anchors the memory in the caller's work tree; nil outside one

	embedded string // the guarded text that meaning is of
	meaning  embed.Pending
}

// StartEmbedding sets the model to work on the text, so that it runs while the project is opened. Learn does without.
func (d *Draft) StartEmbedding(ctx context.Context, embedder *embed.Embedder) {
	text, err := guard.Check("content", d.Content)
	if err != nil || text.String() == "" { // Learn says what is wrong
		return
	}
	d.embedded = text.String()
	d.meaning = beginEmbedding(ctx, embedder, d.embedded)
}

// Learned is the outcome of storing a memory.
type Learned struct {
	Status       string    `json:"status"`
	MemoryID     string    `json:"memory_id,omitempty"`
	Deduplicated bool      `json:"deduplicated,omitempty"`
	Superseded   string    `json:"superseded,omitempty"`
	Conflict     *Conflict `json:"conflict,omitempty"`
	Similar      []Similar `json:"similar,omitempty"`
	Hint         string    `json:"hint,omitempty"`    // what to do about the similar ones
	Vaulted      []string  `json:"vaulted,omitempty"` // pointers to the secrets that went to the keyring
	store.Privacy
	Warnings []string `json:"warnings,omitempty"`

	Wording string `json:"-"` // of the text as it was stored
	Kept    Keep   `json:"-"` // how the conflict with the superseded memory was settled
}

// Learn stores a memory, or reinforces the one that already says the same.
func (s *Store) Learn(ctx context.Context, c caller.Caller, d Draft) (Learned, error) {
	d.Files = fromRoot(d.Checker, c.Dir, d.Files)
	in, err := d.check()
	if err != nil {
		return Learned{}, err
	}
	text := in.allText()
	hadSecret := d.HeldSecret || len(text.Secrets()) > 0
	forcedPublic := d.ForcePublic && !c.IsAgent()
	madePrivate := hadSecret && !d.LocalOnly && !forcedPublic
	privacy := store.Privacy{LocalOnly: d.LocalOnly || madePrivate, Quarantined: text.GivesOrders()}

	// The slow work comes before the transaction. The model and the search for neighbours run while the files are looked up.
	meaning := d.meaning
	if d.embedded != in.Content {
		meaning = beginEmbedding(ctx, s.embedder, in.Content)
	}
	var around neighbourhood
	var searching concurrent.Group
	searching.Go(func() (err error) {
		around, err = s.findNeighbours(in.Content, meaning)
		return err
	})
	renewal, anchorErr := s.anchorsOfDraft(ctx, c, d.Checker, in, privacy)
	if err := errors.Join(anchorErr, searching.Wait()); err != nil {
		return Learned{}, err
	}
	in.renewal = renewal
	vectors, embedErr := meaning()

	out := Learned{Status: "stored", Privacy: privacy}
	err = s.db.Write(func(tx *store.Tx) error {
		m, isDuplicate, err := s.createOrReinforce(tx, c, in, d.Origin, privacy, vectors)
		if err != nil {
			return err
		}
		out.MemoryID = m.ID
		out.Wording = m.Wording()
		out.Deduplicated = isDuplicate
		out.Warnings = warnings(text, m.ID, madePrivate, embedErr)

		if err := in.renewal.Record(tx, m.ID, m.num); err != nil {
			return err
		}
		if d.Supersedes != "" {
			if err := replace(tx, c, d.Supersedes, m, &out); err != nil {
				return err
			}
		}
		unfiled, err := unfiledWarnings(tx, m)
		if err != nil {
			return err
		}
		out.Warnings = append(out.Warnings, unfiled...)

		if err := around.record(tx, c, m); err != nil {
			return err
		}
		return around.report(tx, c, m, &out)
	})
	if err != nil {
		return out, err
	}
	if out.Conflict != nil {
		out.Status = "stored_with_conflict"
	}
	s.countLearned(out)
	return out, nil
}

func (s *Store) countLearned(learned Learned) {
	switch {
	case learned.Quarantined: // it counts once it is approved
	case learned.Superseded != "":
		s.Tally.AddOne(tally.Corrected)
	case learned.Deduplicated:
		s.Tally.AddOne(tally.Confirmed)
	default:
		s.Tally.AddOne(tally.Recorded)
	}
}

func (s *Store) createOrReinforce(
	tx *store.Tx, c caller.Caller, in checkedInput, origin standing.Origin, privacy store.Privacy, vectors []embed.Vector,
) (m Memory, isDuplicate bool, err error) {
	if err := reinstateTwins(tx, c, in.Content, privacy); err != nil {
		return m, false, err
	}
	m, isDuplicate, err = findDuplicate(tx, in.Content, privacy)
	if err != nil {
		return m, false, err
	}
	if isDuplicate {
		m, err = reinforce(tx, c, m, in, origin.SideBranch())
		if err != nil {
			return m, true, err
		}
		m, err = retie(tx, c, m, origin)
		return m, true, err
	}

	m, err = create(tx, c, in, origin.SideBranch(), privacy)
	if err != nil {
		return m, false, err
	}
	if err := tieToBranch(tx, m, origin); err != nil {
		return m, false, err
	}
	return m, false, s.putOrAwaitVectors(tx, m.num, vectors)
}

// check returns what the draft sets, after the guard.
func (d *Draft) check() (checkedInput, error) {
	in, err := checkInput(Memory{
		Content:    d.Content,
		Type:       d.Type,
		Tags:       d.Tags,
		Files:      d.Files,
		SecretRef:  d.SecretRef,
		TTLDays:    d.TTLDays,
		Pinned:     d.Pinned,
		confidence: valueOr(d.Confidence, fullConfidence),
	})
	if err != nil {
		return in, err
	}
	if in.Content == "" {
		return in, field.Errorf("content", " is empty: give the text to remember")
	}
	return in, nil
}

// replace has m supersede the memory whose id starts with prefix. It notes in out that it did, or why it could not.
func replace(tx *store.Tx, c caller.Caller, prefix string, m Memory, out *Learned) error {
	old, err := find(tx, prefix, store.MinPrefix)
	if err != nil {
		return err
	}
	switch {
	case old.ID == m.ID:
		return nil
	case !m.Shareable() && m.Privacy != old.Privacy:
		out.Warnings = append(out.Warnings, "memory "+old.ID+" still holds: one that is private or in quarantine cannot replace it")
		return nil
	case c.IsAgent() && old.IsPersonsPin():
		note := "memory " + old.ID + " is a person's and is pinned, so it holds until they settle this: ask them to run `mesh review`"
		out.Warnings = append(out.Warnings, note)
		return relate(tx, c, old, m)
	}

	old, err = reinstate(tx, c, old)
	if err != nil {
		return err
	}
	if err := inheritReach(tx, old, m); err != nil {
		return err
	}
	out.Superseded = old.ID
	if err := supersede(tx, c, old, m); err != nil {
		return err
	}
	out.Kept, err = resolutionOf(tx, relationID(old.ID, m.ID))
	return err
}
