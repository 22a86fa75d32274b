package store

import (
	"cmp"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/guard"
)

// ImportedID turns another tool's name for a row into an id, the same on every machine.
// Mesh's own ids stay as they are, and a UUID keeps the start that people know it by.
func ImportedID(name string) string {
	const keptDigits = 8
	digits := strings.ToLower(strings.ReplaceAll(name, "-", ""))
	isHex := strings.Trim(digits, "0123456789abcdef") == ""
	if name == "" || (isHex && len(digits) == 2*idBytes) {
		return digits
	}
	id := IDOf(name)
	if isHex && len(digits) > 2*idBytes {
		return digits[:keptDigits] + id[keptDigits:]
	}
	return id
}

// ImportedAuthor is the caller that a name in a file stands for. A teammate's name keeps its member.
func ImportedAuthor(name string) caller.Caller {
	if name == caller.Person {
		return caller.Caller{}
	}
	const tooShortForASecret = 16 // which spares most records a pass through the guard
	if len(name) > tooShortForASecret {
		name = guard.Bounded(name, guard.MaxTag).String()
	}
	author, member, _ := strings.Cut(name, caller.At)
	member = caller.Member(member)
	if member == "" {
		return caller.Caller{Agent: caller.Name(cmp.Or(name, "import"))}
	}
	if author != caller.Person {
		author = caller.Name(author)
	}
	return caller.Caller{Agent: author + caller.At + member}
}

// ImportedEditor is the teammate's agent that a file says has changed a row, or "" if it names anyone else.
func ImportedEditor(name string) string {
	if name == "" {
		return ""
	}
	editor := ImportedAuthor(name).Author()
	if !caller.IsTeammatesAgent(editor) {
		return ""
	}
	return editor
}

// ImportedTime is a time from a file, or else the fallback. It is never later than now,
// since a memory from the future would outrank all that is learned until then.
func ImportedTime(at, fallback Time) Time {
	if at <= 0 {
		at = fallback
	}
	return min(at, Now())
}

// Fate is what an import does with one record.
type Fate int

const (
	Added     Fate = iota
	Corrected      // it gets the headings or the privacy that an earlier import dropped
	Overwritten
	Present
	Forgotten
)

// Counts tells what an import did with the records of one kind.
type Counts struct {
	Added       int `json:"added"`
	Corrected   int `json:"corrected,omitempty"`
	Overwritten int `json:"overwritten"`
	Present     int `json:"already_present"`
	Forgotten   int `json:"forgotten"`
	Private     int `json:"private"` // of those added, corrected or overwritten
	Quarantined int `json:"quarantined"`
}

// Count notes one record's fate.
func (c *Counts) Count(fate Fate, p Privacy) {
	switch fate {
	case Added:
		c.Added++
	case Corrected:
		c.Corrected++
	case Overwritten:
		c.Overwritten++
	case Present:
		c.Present++
	case Forgotten:
		c.Forgotten++
	}
	written := fate <= Overwritten
	if written && p.LocalOnly {
		c.Private++
	}
	if written && p.Quarantined {
		c.Quarantined++
	}
}

// HasHistory reports whether an entity has any event. One that has events but no row was forgotten.
func HasHistory(r Reader, id string) (bool, error) {
	return Value[bool](r, "SELECT TRUE FROM events WHERE entity = ? LIMIT 1", id)
}

// Shared returns, by entity, the events that may leave this machine. It leaves out entities that were only ever created.
func Shared[F any](r Reader, ids []string) (map[string][]Event[F], error) {
	events, err := Events[F](r, `shareable AND entity IN
		(SELECT entity FROM events WHERE entity IN (SELECT value FROM json_each(?)) AND type != 'created')`, List(ids))
	if err != nil {
		return nil, err
	}
	histories := map[string][]Event[F]{}
	for _, e := range events {
		histories[e.Entity] = append(histories[e.Entity], e)
	}
	return histories, nil
}

// SplitLines reads a list as an event holds it.
func SplitLines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}
