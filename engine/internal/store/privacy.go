package store

import (
	"strings"

	"mesh/engine/caller"
	"mesh/engine/guard"
)

// Privacy is the two flags that keep a row's text from readers.
type Privacy struct {
	LocalOnly   bool `json:"local_only,omitempty"`
	Quarantined bool `json:"quarantined,omitempty"`
}

// Shareable reports whether the row may leave this machine.
func (p Privacy) Shareable() bool { return !p.LocalOnly && !p.Quarantined }

// Shows reports whether c may read the row's text. It is the same test as Visible, for a row that was already read.
func (p Privacy) Shows(c caller.Caller) bool {
	return (!p.LocalOnly || c.IncludePrivate) && (!p.Quarantined || c.Reviewing)
}

// Visible is the SQL condition on rows whose text c may read.
func Visible(c caller.Caller) string {
	condition := "TRUE"
	if !c.IncludePrivate {
		condition = "NOT private"
	}
	if !c.Reviewing {
		condition += " AND NOT quarantined"
	}
	return condition
}

// Warnings tells a writer what the guard did to the text of the row with the given id.
func Warnings(text guard.Text, id string) []string {
	var notes []string
	if secrets := text.Secrets(); len(secrets) > 0 {
		notes = append(notes, "a secret was redacted ("+strings.Join(secrets, ", ")+"); store a pointer such as env://NAME instead")
	}
	if text.GivesOrders() {
		notes = append(notes, "the text reads as orders to an agent, so it is withheld until a person runs `mesh approve "+id+"`")
	}
	if text.Cleaned() {
		notes = append(notes, "control or invisible characters were removed")
	}
	return notes
}
