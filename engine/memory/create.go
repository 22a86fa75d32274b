package memory

import (
	"cmp"
	"fmt"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/claim"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

func twinOf(r store.Reader, content string, privacy store.Privacy) (Memory, bool, error) {
	twins, err := withSameText(r, content)
	if err != nil {
		return Memory{}, false, err
	}
	for _, m := range twins {
		if m.Privacy == privacy && m.SupersededBy == "" {
			return m, true, nil
		}
	}
	return Memory{}, false, nil
}

// withSameText lists the memories that a text repeats, whoever may see them and whether or not they hold.
func withSameText(r store.Reader, content string) ([]Memory, error) {
	candidates, err := store.All(r, scanMemory, selectMemory+"WHERE fingerprint = ?", fingerprint(r, content))
	if err != nil {
		return nil, fmt.Errorf("looking for a duplicate: %w", err)
	}
	return slices.DeleteFunc(candidates, func(m Memory) bool { return !claim.SameText(m.Content, content) }), nil
}

// isTrunk reports whether what is learned on a branch is everyone's, and so needs no label.
func isTrunk(branch string) bool {
	return slices.Contains([]string{"", "main", "master", "trunk", "develop"}, branch)
}

func branchLabel(branch string) guard.Text {
	if label := guard.Bounded(branch, guard.MaxTag); !isTrunk(branch) && !label.GivesOrders() {
		return label
	}
	return guard.Text{}
}

func create(tx *store.Tx, c caller.Caller, d Draft, t texts, privacy store.Privacy) (Memory, error) {
	change := Memory{ID: store.NewID(), Privacy: privacy}.change(c, store.Created)
	change.Text("content", t.content)
	change.Set("type", d.Type)
	change.Local("author", c.Author()) // the event has these three already
	change.Local("created_at", change.At)
	change.Local("confirmed_at", change.At)
	change.Local("verified", !c.IsAgent() && !privacy.Quarantined)
	change.Local("unfiled", c.Unfiled)
	change.TextIfAny("tags", t.tags)
	change.TextIfAny("files", t.files)
	change.TextIfAny("secret_ref", t.secretRef)
	change.TextIfAny("branch", branchLabel(d.Branch))
	change.SetIfChanged("confidence", 1.0, *d.Confidence)
	change.SetIfChanged("ttl_days", 0.0, d.TTLDays)
	change.SetIfChanged("pinned", false, d.Pinned)
	change.SetIfChanged("private", false, privacy.LocalOnly)
	change.SetIfChanged("quarantined", false, privacy.Quarantined)
	if err := tx.Create(change); err != nil {
		return Memory{}, err
	}
	m, err := reread(tx, change.ID)
	if err != nil {
		return m, err
	}
	return m, index(tx, m)
}

// reread returns a memory that was just written, having brought its derived columns up to date.
func reread(tx *store.Tx, id string) (Memory, error) {
	m, _, err := stored(tx, id)
	if err != nil {
		return m, err
	}
	return m, rerank(tx, m)
}

// reinforce records that a memory was stated again, and keeps whatever the repetition adds to it.
// How sure a person is of their own words, and for how long, is not for an agent to raise.
func reinforce(tx *store.Tx, c caller.Caller, m Memory, d Draft) (Memory, error) {
	t, err := checkTexts("", slices.Concat(m.Tags, d.Tags), union(m.Files, d.Files), cmp.Or(m.SecretRef, d.SecretRef))
	if err != nil {
		return m, err
	}
	change := m.change(c, "reinforced")
	if !c.Unfiled {
		change.Local("unfiled", false)
	}
	if !c.IsAgent() || !m.Verified {
		change.Set("repeats", m.Repeats+1)
		change.SetIfChanged("confidence", m.confidence, max(m.confidence, *d.Confidence))
		change.Local("verified", !c.IsAgent() && !m.Quarantined)
	}
	// Stating it again would make it the newer side, which is not for an agent to decide between a person's facts.
	disputed, err := isDisputedByUser(tx, m)
	if err != nil {
		return m, fmt.Errorf("reading the conflicts of %s: %w", m.ID, err)
	}
	if !c.IsAgent() || !m.Verified || m.TTLDays == 0 && !disputed {
		change.Set("confirmed_at", change.At)
	}
	if m.mayBeChangedBy(c) == nil {
		change.SetIfChanged("pinned", m.Pinned, m.Pinned || d.Pinned)
		if m.Type == Fact { // the default says nothing about the type
			change.SetIfChanged("type", m.Type, d.Type)
		}
		if m.TTLDays > 0 && (!c.IsAgent() || !m.Verified) {
			change.SetIfChanged("ttl_days", m.TTLDays, max(m.TTLDays, d.TTLDays))
		}
		if isTrunk(d.Branch) {
			change.TextIfChanged("branch", guard.Text{}, m.Branch)
		}
		change.TextIfChanged("tags", t.tags, m.Tags...)
		change.TextIfChanged("files", t.files, m.Files...)
		change.TextIfChanged("secret_ref", t.secretRef, m.SecretRef)
	}
	return save(tx, m, change)
}

func union(known, more []string) []string {
	for _, item := range more {
		if !slices.Contains(known, item) {
			known = append(slices.Clip(known), item)
		}
	}
	return known
}
