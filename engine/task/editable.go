package task

import (
	"fmt"
	"strings"

	"mesh/engine/field"
	"mesh/engine/internal/store"
)

// Editable is what a person may edit of an item that has some parent, by the names of those fields.
func (i Item) Editable(parent Item) field.Values {
	return field.Values{
		"title":       i.Title,
		"description": i.Description,
		"priority":    string(i.Priority),
		"depends_on":  strings.Join(i.DependsOn, ", "),
		"tags":        strings.Join(i.Tags, ", "),
		"parent":      parent.ShortID,
	}
}

// overwrites names the fields that the revision gives.
func (r revision) overwrites() []string {
	var names []string
	add := func(name string, isGiven bool) {
		if isGiven {
			names = append(names, name)
		}
	}
	add("status", r.status != "")
	add("title", r.title != nil)
	add("description", r.description != nil)
	add("priority", r.priority != "")
	add("depends_on", r.dependsOn != nil)
	add("tags", r.tags != nil)
	add("parent", r.parent != nil)
	return names
}

// checkShown refuses a revision of a field that has changed since the editor saw it.
func (r revision) checkShown(reader store.Reader, item Item) error {
	if r.shown == nil {
		return nil
	}
	parent, _, err := itemByID(reader, item.ParentID)
	if err != nil {
		return fmt.Errorf("reading the parent of %s: %w", item.ShortID, err)
	}
	if err := attachDependencies(reader, store.List([]string{item.ID}), map[string]*Item{item.ID: &item}); err != nil {
		return fmt.Errorf("reading the dependencies: %w", err)
	}
	now := item.Editable(parent)
	now["status"] = string(item.Status) // which no form edits
	return r.shown.CheckUnchanged(now, r.overwrites()...)
}

// newParent finds what an item is to be moved under. An empty name is nothing.
func newParent(r store.Reader, item Item, name string) (Item, error) {
	if strings.TrimSpace(name) == "" {
		return Item{}, nil
	}
	parent, err := find(r, name)
	if err != nil {
		return Item{}, field.Errorf("parent", ": %w", err)
	}
	cycle, err := waitsFor(r, item.ID, parent.ID) // a parent waits for its children
	if err != nil {
		return Item{}, err
	}
	if cycle {
		return Item{}, field.Errorf("parent", ": %s cannot be under %s, since it would wait for itself: that is a cycle", item.ShortID, parent.ShortID)
	}
	return parent, nil
}
