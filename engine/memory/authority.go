package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// authority is whose word a memory rests on. In the brief, a newer memory comes before an older one only if it has as much.
type authority int

const (
	byAgent authority = iota
	// byPerson is a person's memory that nobody has verified here, such as a teammate's.
	byPerson
	byUser
)

// authoritySQL is Memory.authority in SQL.
const authoritySQL = "iif(verified, 2, edited_by = '' AND (author = '" + caller.Person + "' OR " + byTeammateSQL + "))"

const byTeammateSQL = "author GLOB '" + caller.Person + caller.At + "*'"

// foreignPinSQL holds for a pin that a teammate's agent set, or that is on such an agent's text for which nobody here has vouched.
const foreignPinSQL = "(pinned_by != '' OR NOT verified AND (edited_by != '' OR instr(author, '" + caller.At + "') AND NOT " + byTeammateSQL + "))"

func (m Memory) authority() authority {
	author, _, _ := strings.Cut(m.SourceAgent, caller.At)
	switch {
	case m.Verified:
		return byUser
	case author == caller.Person && m.EditedBy == "":
		return byPerson
	}
	return byAgent
}

// IsPersonsPin reports whether the memory is pinned, and a person wrote, approved or pinned it.
func (m Memory) IsPersonsPin() bool { return m.Pinned && m.PinnedBy == "" && m.authority() > byAgent }

// Byline names the teammates' agents that wrote the memory, or is "".
func (m Memory) Byline() string { return caller.Byline(m.SourceAgent, m.EditedBy) }

// writer is whose words the memory has now, as far as that is known.
func (m Memory) writer() string { return cmp.Or(m.EditedBy, m.SourceAgent) }

// takePin makes a pin the caller's own, if a teammate's agent had set it.
func (m Memory) takePin(change *store.Change) {
	if m.Pinned && m.PinnedBy != "" {
		change.Set("pinned", true)
		change.Local("pinned_by", "")
	}
}

// outranks reports whether m stays ahead, in the brief, of a newer memory that contradicts it.
func (m Memory) outranks(newer Memory) bool {
	return m.IsPersonsPin() || m.authority() > newer.authority()
}

// mayBeChangedBy refuses an agent a person's pinned memory, and whatever the user's settings refuse it.
func (m Memory) mayBeChangedBy(c caller.Caller) error {
	if c.IsAgent() && m.IsPersonsPin() {
		return caller.Refuse("memory %s is a person's and is pinned, so only a person can change it: "+
			"ask them, or learn the correction with supersedes", m.ID)
	}
	return m.mayBeConfirmedBy(c)
}

func (m Memory) mayBeConfirmedBy(c caller.Caller) error {
	if c.OwnOnly && m.SourceAgent != c.Author() {
		return caller.Refuse("memory %s belongs to %s, and the user's settings let an agent change only its own", m.ID, m.SourceAgent)
	}
	return nil
}

// isDisputedByUser reports whether a memory has an open conflict with a verified one.
func isDisputedByUser(r store.Reader, m Memory) (bool, error) {
	return store.Value[bool](r, `SELECT TRUE FROM relations CROSS JOIN memories ON memories.id = iif(older = ?1, newer, older)
		WHERE (older = ?1 OR newer = ?1) AND +kind = 'conflict' AND resolution = '' AND verified AND superseded_by = '' LIMIT 1`, m.ID)
}

// leadingAgentPins is how many of agents' pins come before a person's other memories.
const leadingAgentPins = 3

// pinsFirst puts the pins, which come ordered by authority, ahead of the other key memories.
// However much agents pin, only their first few get ahead of a person's memories.
func pinsFirst(pins, others []Memory) []Memory {
	firstOfAgents := slices.IndexFunc(pins, func(m Memory) bool { return !m.IsPersonsPin() })
	lead := firstOfAgents + leadingAgentPins
	if firstOfAgents < 0 || lead >= len(pins) {
		return slices.Concat(pins, others)
	}
	var persons, agents []Memory
	for _, m := range others {
		if m.authority() > byAgent {
			persons = append(persons, m)
		} else {
			agents = append(agents, m)
		}
	}
	return slices.Concat(pins[:lead], persons, pins[lead:], agents)
}

// withForeignPins lets the pins of teammates' agents take turns with the other key memories, after the last that is a person's.
func withForeignPins(others, pins []Memory) []Memory {
	at := len(others)
	for at > 0 && others[at-1].authority() == byAgent {
		at--
	}
	return slices.Concat(others[:at], interleave(others[at:], pins))
}

// personsSideFirst reorders key memories so that no claim takes the room of a person's fact: a person's pins
// lead, and a claim follows the fact that outranks it. That fact is fetched if the filter admits it.
func (s *Store) personsSideFirst(c caller.Caller, key []Memory, f filter) ([]Memory, error) {
	var ordered []Memory
	placed := map[string]bool{}
	place := func(m Memory) {
		if !placed[m.ID] {
			placed[m.ID] = true
			ordered = append(ordered, m)
		}
	}
	for _, m := range key {
		if m.IsPersonsPin() {
			place(m)
		}
	}
	conditions, args := f.sql(s.db)
	for _, m := range key {
		if m.outrankedBy != "" && !placed[m.outrankedBy] {
			facts, err := s.queryMarked(c, "WHERE id = ?"+conditions, append([]any{m.outrankedBy}, args...)...)
			if err != nil {
				return nil, fmt.Errorf("reading the memory that %s contradicts: %w", m.ID, err)
			}
			for _, fact := range facts {
				place(fact)
			}
		}
		place(m)
	}
	return ordered, nil
}
