package task

import (
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/field"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Draft is an item to be created.
type Draft struct {
	Title       string   `json:"title" required:"true"`
	Kind        Kind     `json:"kind"`
	ParentID    string   `json:"parent_id" doc:"Such as goal-1"`
	Description string   `json:"description"`
	Priority    Priority `json:"priority"`
	Tags        []string `json:"tags"`
	LocalOnly   bool     `json:"local_only"`
	DependsOn   []string `json:"depends_on" doc:"Tasks to finish first"`
}

// Changed is the outcome of any change to an item.
type Changed struct {
	Status   string   `json:"status"`
	ID       string   `json:"id,omitempty"`
	ShortID  string   `json:"short_id,omitempty"`
	Item     Item     `json:"item"`
	Warnings []string `json:"warnings,omitempty"`

	Reversal Reversal `json:"-"`
}

// Create adds an item to the ledger. One under a private parent is private.
func (l *Ledger) Create(c caller.Caller, d Draft) (Changed, error) {
	text, err := d.check()
	if err != nil {
		return Changed{}, err
	}
	var item, parent Item
	err = l.db.Write(func(tx *store.Tx) (err error) {
		if d.ParentID != "" {
			parent, err = find(tx, d.ParentID)
			if err != nil {
				return field.Errorf("parent", ": %w", err)
			}
		}
		short, err := nextShort(tx, d.Kind)
		if err != nil {
			return fmt.Errorf("numbering the %s: %w", d.Kind, err)
		}
		change := d.creation(c, text, parent, short)
		if err := tx.Create(change); err != nil {
			return err
		}
		if err := setDependencies(tx, c, change.ID, d.DependsOn); err != nil {
			return err
		}
		c.IncludePrivate = true // the reply only repeats what the caller just said
		item, err = l.load(tx, c, change.ID)
		return err
	})
	if err != nil {
		return Changed{}, err
	}
	warnings := store.Warnings(text.all(), item.ShortID)
	if parent.LocalOnly && !d.LocalOnly {
		warnings = append(warnings, "it is private, because "+parent.ShortID+" is")
	}
	return Changed{Status: "created", ID: item.ID, ShortID: item.ShortID, Item: item, Warnings: warnings}, nil
}

// draftText is a draft's text after the guard.
type draftText struct {
	title, description, tags guard.Text
}

func (t draftText) all() guard.Text { return guard.Lines(t.tags, t.title, t.description) }

// check passes the draft through the guard, and fills in its defaults.
func (d *Draft) check() (text draftText, err error) {
	text.title, err = guard.Require("title", d.Title)
	if err != nil {
		return text, err
	}
	text.description, err = guard.Check("description", d.Description)
	if err != nil {
		return text, err
	}
	tags, err := guard.Tags(d.Tags)
	if err != nil {
		return text, err
	}
	text.tags = guard.Lines(tags...)
	if err := choice.Pick("kind", &d.Kind, Task); err != nil {
		return text, err
	}
	return text, choice.Pick("priority", &d.Priority, Medium)
}

func (d *Draft) creation(c caller.Caller, text draftText, parent Item, short int) *store.Change {
	privacy := store.Privacy{LocalOnly: d.LocalOnly || parent.LocalOnly, Quarantined: text.all().GivesOrders()}
	change := Item{ID: store.NewID(), Privacy: privacy}.change(c, store.Created)
	change.Set("kind", d.Kind)
	change.Text("title", text.title)
	change.TextIfAny("description", text.description)
	change.TextIfAny("tags", text.tags)
	change.SetIfChanged("parent_id", "", parent.ID)
	change.SetIfChanged("priority", Medium, d.Priority)
	change.SetIfChanged("private", false, privacy.LocalOnly)
	change.SetIfChanged("quarantined", false, privacy.Quarantined)
	change.Local("short", short)
	change.Local("author", c.Author())
	change.Local("created_at", change.At)
	return change
}

func nextShort(tx *store.Tx, kind Kind) (int, error) {
	return store.Value[int](tx, "UPDATE tallies SET n = n + 1 WHERE name = ? RETURNING n", kind)
}
