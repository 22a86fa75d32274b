package task

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/field"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
)

// Edit changes the fields of an item that it gives.
type Edit struct {
	ItemID      string   `json:"item_id" required:"true" doc:"Such as task-3"`
	Status      Status   `json:"status"`
	Priority    Priority `json:"priority"`
	Title       string   `json:"title"`
	Description *string  `json:"description"`
	Note        string   `json:"note" doc:"Progress, or what blocks it"`
	DependsOn   []string `json:"depends_on"`
	Takeover    bool     `json:"takeover" doc:"Override another session's claim"`

	Touched []string        `json:"-"` // as in a Completion
	Origin  standing.Origin `json:"-"`
	Private *bool           `json:"-"`
	Tags    []string        `json:"-"`
	Parent  *string         `json:"-"` // the name of its goal; empty for none
	Shown   field.Values    `json:"-"` // what the editor saw; the edit is refused if it would overwrite anything newer
}

// Completion finishes an item.
type Completion struct {
	ItemID   string   `json:"item_id" required:"true"`
	Summary  string   `json:"summary" required:"true" doc:"What was done; goes in the changelog"`
	Evidence []string `json:"evidence" doc:"Files, tests or links"`

	Touched []string        `json:"-"` // the files that the work changed, if they still wait for a commit
	Origin  standing.Origin `json:"-"`
}

// revision is an Edit or a Completion after the guard.
type revision struct {
	status             Status
	priority           Priority
	title, description *guard.Text
	tags               *guard.Text
	parent             *string
	shown              field.Values
	note, evidence     guard.Text
	dependsOn, touched []string
	takeover           bool
	private            *bool
	at                 store.Time // zero for now
	origin             standing.Origin
	closedBy           string // the commit whose message finishes the item
}

// isEmpty reports whether the revision changes nothing, privacy aside.
func (r revision) isEmpty() bool {
	return r.note.String() == "" && len(r.overwrites()) == 0
}

// Update edits an item or moves it to another status.
func (l *Ledger) Update(c caller.Caller, e Edit) (Changed, error) {
	r, err := e.check()
	if err != nil {
		return Changed{}, err
	}
	if r.status == Done && r.note.String() == "" {
		return Changed{}, errors.New("status done needs a note that says what was done")
	}
	if r.isEmpty() && r.private == nil {
		return Changed{}, errors.New("nothing to change: give a status, priority, title, description, note or dependencies")
	}
	return l.revise(c, e.ItemID, r, "updated")
}

// check passes an edit through the guard.
func (e Edit) check() (revision, error) {
	r := revision{status: e.Status, priority: e.Priority, dependsOn: e.DependsOn, takeover: e.Takeover, touched: e.Touched, private: e.Private}
	r.origin = e.Origin
	r.parent = e.Parent
	r.shown = e.Shown
	title, err := guard.Check("title", e.Title)
	if err != nil {
		return r, err
	}
	if title.String() != "" {
		r.title = &title
	}
	r.note, err = guard.Check("note", e.Note)
	if err != nil {
		return r, err
	}
	if err := choice.Pick("status", &r.status, ""); err != nil {
		return r, err
	}
	if err := choice.Pick("priority", &r.priority, ""); err != nil {
		return r, err
	}
	if r.takeover && r.status == "" {
		r.status = InProgress
	}
	if e.Description != nil {
		description, err := guard.Check("description", *e.Description)
		if err != nil {
			return r, err
		}
		r.description = &description
	}
	if e.Tags != nil {
		tags, err := guard.Tags(e.Tags)
		if err != nil {
			return r, err
		}
		r.tags = new(guard.Lines(tags...))
	}
	return r, nil
}

// Complete finishes an item, with what was done and the proof.
func (l *Ledger) Complete(c caller.Caller, done Completion) (Changed, error) {
	summary, err := guard.Require("summary", done.Summary)
	if err != nil {
		return Changed{}, err
	}
	evidence, err := guard.List("evidence", done.Evidence)
	if err != nil {
		return Changed{}, err
	}
	r := revision{status: Done, note: summary, evidence: evidence, touched: done.Touched, origin: done.Origin}
	return l.revise(c, done.ItemID, r, "completed")
}

func (l *Ledger) revise(c caller.Caller, name string, r revision, outcome string) (Changed, error) {
	var item Item
	var notes []string
	var reversal Reversal
	err := l.db.Write(func(tx *store.Tx) (err error) {
		item, err = find(tx, name)
		if err != nil {
			return err
		}
		reversal, err = record(tx, c, item.ID, func() (err error) {
			notes, err = l.writeRevision(tx, c, item, r)
			return err
		})
		if err != nil {
			return err
		}
		item, err = l.load(tx, c, item.ID)
		return err
	})
	if err != nil {
		return Changed{}, err
	}

	warnings := append(store.Warnings(r.allText(), item.ShortID), notes...)
	if len(item.WaitingFor) > 0 && (r.status == InProgress || r.status == Done) {
		warnings = append(warnings, "it depends on "+strings.Join(item.WaitingFor, ", ")+", still open")
	}
	return Changed{Status: outcome, Item: item, Warnings: warnings, Reversal: reversal}, nil
}

// writeRevision checks a revision against the item as it is now, and writes it. It says what else that changed.
func (l *Ledger) writeRevision(tx *store.Tx, c caller.Caller, item Item, r revision) (notes []string, err error) {
	if err := store.CheckUnchanged(tx, c, item.ID); err != nil {
		return nil, err
	}
	if err := r.checkShown(tx, item); err != nil {
		return nil, err
	}
	if err := respectClaim(tx, c, item, r); err != nil {
		return nil, err
	}
	if r.parent != nil {
		parent, err := newParent(tx, item, *r.parent)
		if err != nil {
			return nil, err
		}
		r.parent = &parent.ID
		if parent.LocalOnly && (r.private != nil || !item.LocalOnly) {
			r.private = new(true)
			notes = append(notes, "it is private, because "+parent.ShortID+" is")
		}
	}
	if r.private != nil { // first, so that the rest of an edit that turns private is never shared
		if err := setPrivate(tx, c, item, *r.private); err != nil {
			return nil, err
		}
		item.LocalOnly = *r.private
	}
	if r.isEmpty() {
		return notes, nil
	}
	return notes, l.apply(tx, c, item, r)
}

func (r revision) allText() guard.Text {
	all := []guard.Text{r.note, r.evidence}
	for _, text := range []*guard.Text{r.title, r.description, r.tags} {
		if text != nil {
			all = append(all, *text)
		}
	}
	return guard.Lines(all...)
}

// apply writes a revision of an item as one event.
func (l *Ledger) apply(tx *store.Tx, c caller.Caller, item Item, r revision) error {
	if r.status == Reopened && !item.Status.Closed() {
		return fmt.Errorf("%s is %s, so there is nothing to reopen", item.ShortID, item.Status)
	}
	if item.Status.Closed() && r.status != Reopened {
		return fmt.Errorf("%s is %s: reopen it first", item.ShortID, item.Status)
	}

	change := item.change(c, eventFor(r.status))
	change.At = cmp.Or(r.at, change.At)
	if r.allText().GivesOrders() {
		change.Set("quarantined", true)
		change.Shareable = false
	}
	if r.title != nil {
		change.TextIfChanged("title", *r.title, item.Title)
	}
	if r.description != nil {
		change.TextIfChanged("description", *r.description, item.Description)
	}
	if r.tags != nil {
		change.TextIfChanged("tags", *r.tags, item.Tags...)
	}
	if r.parent != nil {
		change.SetIfChanged("parent_id", item.ParentID, *r.parent)
	}
	change.SetIfChanged("priority", item.Priority, cmp.Or(r.priority, item.Priority))
	if r.status != "" {
		r.move(change, item)
		if err := l.recordSpan(tx, change, r); err != nil {
			return err
		}
		if err := l.tieToWork(tx, change, item, r); err != nil {
			return err
		}
	} else {
		change.TextIfAny("note", r.note)
	}
	if r.dependsOn != nil {
		if err := setDependencies(tx, c, item.ID, r.dependsOn); err != nil {
			return err
		}
	}
	return tx.Update(change)
}

// move sets the fields that go with a new status.
func (r revision) move(change *store.Change, item Item) {
	status := r.status
	note := r.note
	switch status {
	case InProgress:
		change.SetIfChanged("started_at", item.StartedAt, cmp.Or(item.StartedAt, change.At))
	case Done:
		change.Text("summary", note)
		change.Text("evidence", r.evidence)
		change.Set("completed_at", change.At)
		change.Set("completed_by", change.By.Author())
		note = guard.Text{}
	case Reopened:
		status = Todo
		change.Text("summary", guard.Text{})
		change.Text("evidence", guard.Text{})
		change.Set("completed_at", store.Time(0))
		change.Set("completed_by", "")
	}
	change.Set("status", status)
	// A hand-over note outlives a restart; the reason for a block does not outlive the block.
	if note.String() != "" || status == Done || item.Status == Blocked && status != Blocked {
		change.TextIfChanged("note", note, item.Note)
	}
}

const completed = "completed"

// eventFor is the type of the event that moves an item to a status.
func eventFor(status Status) string {
	switch status {
	case InProgress:
		return "started"
	case Done:
		return completed
	case Blocked, Cancelled, Reopened:
		return string(status)
	}
	return "updated"
}

// Approve lets an item out of quarantine.
func (l *Ledger) Approve(c caller.Caller, name string) (reversal Reversal, err error) {
	err = l.db.Write(func(tx *store.Tx) error {
		item, err := find(tx, name)
		if err != nil || !item.Quarantined {
			return err
		}
		if err := store.CheckUnchanged(tx, c, item.ID); err != nil {
			return err
		}
		item.Quarantined = false
		change := item.change(c, "approved")
		change.Set("quarantined", false)
		reversal, err = record(tx, c, item.ID, func() error { return tx.Update(change) })
		return err
	})
	return reversal, err
}
