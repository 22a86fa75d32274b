package task

import (
	"cmp"
	"fmt"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Fields is what an event in an item's history set.
type Fields struct {
	Title       string   `json:"title,omitempty"`
	Description string   `json:"description,omitempty"`
	Status      Status   `json:"status,omitempty"`
	Priority    Priority `json:"priority,omitempty"`
	Note        string   `json:"note,omitempty"`
	Summary     string   `json:"summary,omitempty"`
	Evidence    string   `json:"evidence,omitempty"`
	Private     *bool    `json:"private,omitempty"`
	SHA         string   `json:"sha,omitempty"`
	Reason      Reason   `json:"reason,omitempty"`
}

// Shown is an item with its whole history.
type Shown struct {
	Item   Item                  `json:"item"`
	Events []store.Event[Fields] `json:"events"`
}

// Show returns an item and what happened to it, oldest first.
func (l *Ledger) Show(c caller.Caller, name string) (Shown, error) {
	item, err := l.load(l.db, c, name)
	if err != nil {
		return Shown{}, err
	}
	if !item.Shows(c) {
		return Shown{Item: item, Events: []store.Event[Fields]{}}, nil
	}
	events, err := l.history(item.ID)
	if err != nil {
		return Shown{}, fmt.Errorf("reading the history of %s: %w", item.ShortID, err)
	}
	if !c.IncludePrivate {
		hidePrivatePast(events)
	}
	return Shown{Item: item, Events: events}, nil
}

func (l *Ledger) history(item string) ([]store.Event[Fields], error) {
	return store.Events[Fields](l.db, "entity IN (SELECT ?1 UNION SELECT id FROM links WHERE item = ?1)", item)
}

// Finished lists each completion since a time, oldest first, with the item as it was
// completed. It reads the history, so that reopening an item does not rewrite the past.
func (l *Ledger) Finished(c caller.Caller, since store.Time) ([]Item, error) {
	return l.completions(c, "at >= ?", since)
}

func (l *Ledger) completions(c caller.Caller, condition string, args ...any) ([]Item, error) {
	events, err := store.Events[Fields](l.db, "type = 'completed' AND "+condition, args...)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, e := range events {
		ids = append(ids, e.Entity)
	}
	items, err := l.ByID(c, ids)
	if err != nil {
		return nil, err
	}
	reopened, err := l.reopened(ids)
	if err != nil {
		return nil, err
	}
	finished := []Item{}
	for _, e := range events {
		item, visible := items[e.Entity]
		if !visible {
			continue
		}
		item.Status, item.CompletedAt, item.CompletedBy, item.Summary = Done, e.At, e.Author, e.Fields.Summary
		item.Evidence, item.Note, item.ClaimedBy, item.StartedBy = store.SplitLines(e.Fields.Evidence), "", "", ""
		if slices.Contains(reopened, item.ID) {
			history, err := l.history(item.ID)
			if err != nil {
				return nil, err
			}
			item.windBack(history, e)
		}
		finished = append(finished, item)
	}
	return finished, nil
}

// reopened is those of some items that ever were.
func (l *Ledger) reopened(ids []string) ([]string, error) {
	return store.All(l.db, store.Column[string], "SELECT entity FROM events WHERE entity IN (SELECT value FROM json_each(?)) AND type = ?", store.List(ids), Reopened)
}

// windBack gives an item that was reopened the title that it had at one completion, and the commits of that round of work.
func (i *Item) windBack(history []store.Event[Fields], completion store.Event[Fields]) {
	linked, reached := map[string]bool{}, false
	for _, e := range history {
		if e.Type == string(Reopened) {
			if reached {
				break
			}
			clear(linked)
		}
		i.Title = cmp.Or(e.Fields.Title, i.Title)
		linked[e.Fields.SHA], reached = true, reached || e == completion
	}
	i.Commits = slices.DeleteFunc(slices.Clone(i.Commits), func(commit Commit) bool { return !linked[commit.SHA] })
}
