package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/claim"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
)

func findDuplicate(r store.Reader, content string, privacy store.Privacy) (Memory, bool, error) {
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
	candidates, err := queryMemories(r, "WHERE fingerprint = ?", fingerprint(r, content))
	if err != nil {
		return nil, fmt.Errorf("looking for a duplicate: %w", err)
	}
	return slices.DeleteFunc(candidates, func(m Memory) bool { return !claim.SameText(m.Content, content) }), nil
}

// isTrunk reports whether what is learned on a branch is everyone's, and so needs no label.
func isTrunk(branch string) bool {
	return branch == "" || standing.IsUsualTrunk(branch)
}

func branchLabel(branch string) guard.Text {
	if label := guard.Bounded(branch, guard.MaxTag); !isTrunk(branch) && !label.GivesOrders() {
		return label
	}
	return guard.Text{}
}

// create inserts and indexes a new memory.
func create(tx *store.Tx, c caller.Caller, in checkedInput, branch string, privacy store.Privacy) (Memory, error) {
	blank := Memory{ID: store.NewID(), Privacy: privacy, confidence: fullConfidence}
	change := blank.change(c, store.Created)
	in.addTo(change, &blank)
	change.TextIfAny("branch", branchLabel(branch))
	change.TextIfAny("anchors", in.renewal.Anchors(change.At))
	change.SetIfChanged("private", false, privacy.LocalOnly)
	change.SetIfChanged("quarantined", false, privacy.Quarantined)
	change.Local("author", c.Author()) // the event has these three already
	change.Local("created_at", change.At)
	change.Local("confirmed_at", change.At)
	change.Local("verified", !c.IsAgent() && !privacy.Quarantined)
	change.Local("unfiled", c.Unfiled)
	if err := tx.Create(change); err != nil {
		return Memory{}, err
	}

	m, err := reread(tx, change.ID)
	if err != nil {
		return m, err
	}
	return m, index(tx, m)
}

// reinforce records that a memory was stated again, and keeps whatever the repetition adds to it.
func reinforce(tx *store.Tx, c caller.Caller, m Memory, repeated checkedInput, branch string) (Memory, error) {
	merged, err := checkInput(mergeTexts(&m, &repeated.Memory))
	if err != nil {
		return m, err
	}
	disputed, err := isDisputedByUser(tx, m)
	if err != nil {
		return m, fmt.Errorf("reading the conflicts of %s: %w", m.ID, err)
	}

	change := m.change(c, "reinforced")
	change.TextIfAny("anchors", repeated.renewal.Anchors(change.At))
	if !c.Unfiled {
		change.Local("unfiled", false)
	}
	// How sure a person is of their own words, and for how long, is not for an agent to raise.
	mayRaise := !c.IsAgent() || !m.Verified
	if mayRaise {
		change.Set("repeats", m.Repeats+1)
		change.SetIfChanged("confidence", m.confidence, max(m.confidence, repeated.confidence))
		change.Local("verified", !c.IsAgent() && !m.Quarantined)
	}
	// Confirming a disputed memory makes it the newer side, which is not for an agent to decide between a person's facts.
	if mayRaise || (m.TTLDays == 0 && !disputed) {
		change.Set("confirmed_at", change.At)
	}
	if m.mayBeChangedBy(c) != nil {
		return save(tx, m, change)
	}

	change.SetIfChanged("pinned", m.Pinned, m.Pinned || repeated.Pinned)
	if repeated.Pinned && !c.IsAgent() {
		m.takePin(change)
	}
	if m.Type == Fact { // the default says nothing about the type
		change.SetIfChanged("type", m.Type, repeated.Type)
	}
	if m.TTLDays > 0 && mayRaise {
		change.SetIfChanged("ttl_days", m.TTLDays, max(m.TTLDays, repeated.TTLDays))
	}
	if isTrunk(branch) {
		change.TextIfChanged("branch", guard.Text{}, m.Branch)
	}
	for i, column := range inputTexts {
		if column.Name != "content" {
			change.TextIfChanged(column.Name, merged.texts[i], column.text(&m))
		}
	}
	return save(tx, m, change)
}

// mergeTexts joins the lists of two memories, and fills the texts that m lacks. It leaves out the content, which they share.
func mergeTexts(m, repeated *Memory) Memory {
	var merged Memory
	for _, column := range inputTexts {
		known := column.text(m)
		more := column.text(repeated)
		if column.Kind == ListColumn {
			items := union(store.SplitLines(known), store.SplitLines(more))
			column.setText(&merged, strings.Join(items, "\n"))
		} else {
			column.setText(&merged, cmp.Or(known, more))
		}
	}
	merged.Content = ""
	return merged
}

func union(known, more []string) []string {
	for _, item := range more {
		if !slices.Contains(known, item) {
			known = append(slices.Clip(known), item)
		}
	}
	return known
}
