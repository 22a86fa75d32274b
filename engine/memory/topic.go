package memory

import (
	"cmp"
	"slices"

	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// Concerning returns up to n memories about a symbol, file or folder: those that name it, then those anchored to its file.
func (s *Store) Concerning(c caller.Caller, topic anchor.Topic, n int) ([]Memory, error) {
	memories, err := s.About(c, []string{topic.Path})
	if err != nil {
		return nil, err
	}
	bearing := map[string]anchor.Bearing{}
	for _, m := range memories {
		bearing[m.ID] = topic.Bearing(m.Content, true)
	}
	naming, err := s.naming(c, topic)
	for _, m := range naming {
		if _, anchored := bearing[m.ID]; !anchored {
			memories, bearing[m.ID] = append(memories, m), anchor.Named
		}
	}
	weight := func(m Memory) int {
		return 2*int(bearing[m.ID]) + min(1, slices.Index([]Type{Decision, Error, Instruction}, m.Type)+1)
	}
	memories = slices.DeleteFunc(memories, func(m Memory) bool { return bearing[m.ID] == anchor.Unrelated || !m.Holds() })
	slices.SortStableFunc(memories, func(a, b Memory) int { return cmp.Compare(weight(b), weight(a)) })
	return memories[:min(len(memories), n)], err
}

// naming finds the memories that name a symbol, wherever they are anchored.
func (s *Store) naming(c caller.Caller, topic anchor.Topic) ([]Memory, error) {
	const newest = 40
	tokens := rank.Tokens(topic.Word())
	if len(tokens) == 0 {
		return nil, nil
	}
	memories, err := store.All(s.db, scanMemory, selectMemory+"WHERE num IN (SELECT rowid >> ? FROM memory_index WHERE memory_index MATCH ? ORDER BY rowid DESC LIMIT ?) AND "+
		current(c)+" ORDER BY num DESC", lengthBits, `"`+s.db.Term(tokens[len(tokens)-1].Term())+`"`, newest)
	memories = slices.DeleteFunc(memories, func(m Memory) bool { return topic.Bearing(m.Content, false) != anchor.Named })
	if err != nil || len(memories) == 0 {
		return nil, err
	}
	memories, _, err = s.oneTruth(c, memories, func(Memory) bool { return true })
	return memories, err
}
