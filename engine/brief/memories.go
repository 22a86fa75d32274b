package brief

import (
	"fmt"
	"slices"

	"mesh/engine/config"
	"mesh/engine/memory"
)

const (
	// maxPersonalFacts bounds the user's own preferences, so that the project's facts keep their place.
	maxPersonalFacts = 3
	// factsBeforePersonal is how many of the project's facts come before those preferences, besides a person's pins.
	factsBeforePersonal = 2
)

// memories lists the key memories, and the others whose code has changed. total is how many there are in all.
func (b *builder) memories(total int) (facts, outdated *section, err error) {
	key, err := b.Memories.Key(b.caller, b.limit, memory.Focus{Branch: b.Branch})
	if err != nil {
		return nil, nil, fmt.Errorf("reading the key facts: %w", err)
	}
	marked, err := b.Memories.Marked(b.caller, 2*b.limit)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the outdated memories: %w", err)
	}
	outdated = outdatedSection(marked, key)
	facts, err = b.facts(key, total-outdated.size())
	return facts, outdated, err
}

// facts lists the key memories. total is how many there were to choose from.
func (b *builder) facts(facts []memory.Memory, total int) (*section, error) {
	personal, err := b.personalFacts()
	if err != nil {
		return nil, err
	}
	outer, outerTotal, err := b.outerFacts()
	if err != nil {
		return nil, err
	}

	s := &section{heading: "Key facts", noun: "memory", share: 6, notLoaded: total - len(facts) + outerTotal - len(outer)}
	at := min(len(facts), countPersonsPins(facts)+factsBeforePersonal)
	for _, m := range slices.Concat(facts[:at], personal, facts[at:], outer) {
		s.entries = append(s.entries, entry{forms: []string{m.Line()}, memoryID: m.ID})
	}
	return s, nil
}

// outerFacts reads the key memories of the project around a submodule, and counts all that it has.
func (b *builder) outerFacts() (facts []memory.Memory, total int, err error) {
	if b.Outer.Store == nil {
		return nil, 0, nil
	}
	reader := b.Outer.Reader(b.caller)
	facts, err = b.Outer.Store.Key(reader, b.limit, memory.Focus{})
	if err != nil {
		return nil, 0, fmt.Errorf("reading the key facts of the project around this one: %w", err)
	}
	for i := range facts {
		facts[i].Namespace = b.Outer.Namespace
	}
	counts, err := b.Outer.Store.Count(reader)
	return facts, counts.Current, err
}

// personalFacts reads the memories that follow the user into every project.
func (b *builder) personalFacts() ([]memory.Memory, error) {
	if b.Shared == nil {
		return nil, nil
	}
	personal, err := b.Shared.Key(b.caller, maxPersonalFacts, memory.Focus{Personal: true})
	if err != nil {
		return nil, fmt.Errorf("reading the user's preferences: %w", err)
	}
	for i := range personal {
		personal[i].Namespace = config.Shared
	}
	return personal, nil
}

// shownMemories lists the ids of the key facts that were given room.
func shownMemories(sections []*section) (ids []string) {
	for _, s := range sections {
		for _, e := range s.entries {
			if e.memoryID != "" && e.line != "" {
				ids = append(ids, e.memoryID)
			}
		}
	}
	return ids
}

func countPersonsPins(memories []memory.Memory) int {
	pins := 0
	for _, m := range memories {
		if m.IsPersonsPin() {
			pins++
		}
	}
	return pins
}

// outdatedSection leaves out the key facts, which keep their place while they are only in doubt.
func outdatedSection(marked memory.Marked, key []memory.Memory) *section {
	s := &section{heading: "Check against the code, then confirm or correct with mesh_update", noun: "memory", share: 2, notLoaded: marked.Total}
	for _, m := range key {
		if m.Settle != "" {
			s.notLoaded--
		}
	}
	for _, m := range marked.Memories {
		if !slices.ContainsFunc(key, func(other memory.Memory) bool { return other.ID == m.ID }) {
			s.add(m.Line())
			s.notLoaded--
		}
	}
	return s
}

// unmerged lists what was learned on other branches. unlanded also counts the abandoned, of which the brief says nothing.
func (b *builder) unmerged() (s *section, unlanded int, err error) {
	s = &section{heading: "On other branches, not merged yet", noun: "memory", share: 1}
	unlanded, err = b.Memories.CountUnlanded(b.caller)
	if err != nil {
		return nil, 0, fmt.Errorf("counting the unmerged memories: %w", err)
	}
	if unlanded == 0 {
		return s, 0, nil
	}
	memories, total, err := b.Memories.Unmerged(b.caller, b.limit)
	if err != nil {
		return nil, 0, fmt.Errorf("reading the unmerged memories: %w", err)
	}
	s.notLoaded = total - len(memories)
	for _, m := range memories {
		s.add(m.Line())
	}
	return s, unlanded, nil
}
