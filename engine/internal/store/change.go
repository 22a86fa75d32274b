package store

import (
	"strings"

	"mesh/engine/caller"
	"mesh/engine/guard"
)

// Change is one durable change to one row. The row and the event that
// records it are written from the same fields, so they cannot disagree.
type Change struct {
	Table     string
	ID        string
	Type      string // what happened, such as "created"
	By        caller.Caller
	At        Time
	Shareable bool // whether the event may ever leave this machine

	fields []field
}

type field struct {
	name  string
	value any
	local bool // it is left out of the event
}

// Text sets a column that holds someone's words.
func (c *Change) Text(name string, text guard.Text) {
	c.fields = append(c.fields, field{name: name, value: text})
}

// Set sets a column that holds a number, flag, time, id or one of Mesh's own words.
func (c *Change) Set(name string, value any) {
	c.fields = append(c.fields, field{name: name, value: value})
}

// TextIfAny is Text, unless there is none.
func (c *Change) TextIfAny(name string, text guard.Text) { c.TextIfChanged(name, text) }

// TextIfChanged is Text, unless the column holds those lines already.
func (c *Change) TextIfChanged(name string, text guard.Text, old ...string) {
	if text.String() != strings.Join(old, "\n") {
		c.Text(name, text)
	}
}

// SetIfChanged is Set, unless the column has that value already or by default.
func (c *Change) SetIfChanged(name string, old, value any) {
	if value != old {
		c.Set(name, value)
	}
}

// Local sets a column that is derived, or means something only on this machine. The event omits it.
func (c *Change) Local(name string, value any) {
	c.fields = append(c.fields, field{name: name, value: value, local: true})
}

// Empty reports whether no field was given.
func (c *Change) Empty() bool { return len(c.fields) == 0 }

func (c *Change) columns() (names []string, values []any) {
	for _, f := range c.fields {
		names = append(names, f.name)
		values = append(values, f.value)
	}
	return names, values
}

// Create inserts the row and logs the event.
func (tx *Tx) Create(c *Change) error {
	names, values := c.columns()
	insert := "INSERT INTO " + c.Table + valuesClause(append(names, "id"))
	if err := tx.Exec(insert, append(values, c.ID)...); err != nil {
		return err
	}
	return tx.log(c)
}

// valuesClause is " (a, b) VALUES (?, ?)".
func valuesClause(columns []string) string {
	return " (" + strings.Join(columns, ", ") + ") VALUES (?" + strings.Repeat(", ?", len(columns)-1) + ")"
}

// Update changes the row and logs the event.
func (tx *Tx) Update(c *Change) error {
	if !c.Empty() {
		names, values := c.columns()
		update := "UPDATE " + c.Table + " SET " + strings.Join(names, " = ?, ") + " = ? WHERE id = ?"
		if err := tx.Exec(update, append(values, c.ID)...); err != nil {
			return err
		}
	}
	return tx.log(c)
}

// Put is Create if the row is not there yet, and otherwise Update.
func (tx *Tx) Put(c *Change) error {
	exists, err := Value[bool](tx, "SELECT TRUE FROM "+c.Table+" WHERE id = ?", c.ID)
	if err != nil {
		return err
	}
	if exists {
		return tx.Update(c)
	}
	return tx.Create(c)
}

// Erase deletes the row and the text of its whole history, and logs the event as its tombstone.
func (tx *Tx) Erase(c *Change) error {
	if err := tx.Exec("DELETE FROM "+c.Table+" WHERE id = ?", c.ID); err != nil {
		return err
	}
	if err := tx.Exec("UPDATE events SET body = NULL WHERE entity = ?", c.ID); err != nil {
		return err
	}
	return tx.log(c)
}
