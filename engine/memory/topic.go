package memory

import (
	"cmp"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/rank"
	"mesh/engine/topic"
)

// Concerning returns up to n memories about a symbol, file or folder: those that name it, then those anchored to its file.
func (s *Store) Concerning(c caller.Caller, subject topic.Topic, n int) ([]Memory, error) {
	memories, err := s.About(c, []string{subject.Path})
	if err != nil {
		return nil, err
	}
	naming, err := s.naming(c, subject)
	if err != nil {
		return nil, err
	}

	bearing := map[string]topic.Bearing{}
	for _, m := range memories {
		bearing[m.ID] = subject.Bearing(m.Content, true)
	}
	for _, m := range naming {
		if _, anchored := bearing[m.ID]; !anchored {
			memories = append(memories, m)
			bearing[m.ID] = topic.Named
		}
	}
	memories = slices.DeleteFunc(memories, func(m Memory) bool { return bearing[m.ID] == topic.Unrelated || !m.Holds() })

	// Of those that bear on it equally, the types that constrain a change come first.
	weight := func(m Memory) int {
		weight := 2 * int(bearing[m.ID])
		if m.Type == Decision || m.Type == Error || m.Type == Instruction {
			weight++
		}
		return weight
	}
	slices.SortStableFunc(memories, func(a, b Memory) int { return cmp.Compare(weight(b), weight(a)) })
	memories = firstN(memories, n)
	if !slices.ContainsFunc(memories, Memory.IsDisputed) {
		return memories, nil
	}

	// The cut and the new order may have parted the sides of a conflict.
	memories, _, err = s.reconcile(c, memories, Memory.Holds)
	return memories, err
}

// naming finds the memories that name a symbol, wherever they are anchored.
func (s *Store) naming(c caller.Caller, subject topic.Topic) ([]Memory, error) {
	const (
		newest   = 40
		withTerm = "SELECT rowid >> ? FROM memory_index WHERE memory_index MATCH ? ORDER BY rowid DESC LIMIT ?"
	)
	tokens := rank.Tokens(subject.Word())
	if len(tokens) == 0 {
		return nil, nil
	}
	phrase := `"` + s.db.Term(tokens[len(tokens)-1].Term()) + `"`
	memories, err := queryMemories(s.db, "WHERE num IN ("+withTerm+") AND "+current(c)+" ORDER BY num DESC", lengthBits, phrase, newest)
	if err != nil {
		return nil, err
	}

	memories = slices.DeleteFunc(memories, func(m Memory) bool { return subject.Bearing(m.Content, false) != topic.Named })
	if len(memories) == 0 {
		return nil, nil
	}
	memories, _, err = s.reconcile(c, memories, func(Memory) bool { return true })
	return memories, err
}
