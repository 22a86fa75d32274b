package task

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
)

// version is an item as one event left it, after the guard.
type version struct {
	title, description, tags, note, summary, evidence guard.Text

	status   Status
	priority Priority
	standing standing.Standing
	event    string // its type; empty for the item's final state
	by       caller.Caller
	at       store.Time
}

// Checked is a Record that has passed the guard.
type Checked struct {
	id, parent string
	kind       Kind
	short      int // the number that it had
	editedBy   string
	needs      []string
	links      []CommitLink
	startedAt  store.Time
	versions   []version // from its creation to how it stands
	privacy    store.Privacy
	earlier    store.Earlier
}

// ID is the id that the item will have.
func (c *Checked) ID() string { return c.id }

// Content is the item's title.
func (c *Checked) Content() string { return c.latest().title.String() }

// IsPrivate reports whether the record is marked so, or held a secret.
func (c *Checked) IsPrivate() bool { return c.privacy.LocalOnly }

func (c *Checked) latest() version { return c.versions[len(c.versions)-1] }

// Check passes a record, with its history, through the guard.
func (r Record) Check() (*Checked, error) {
	if err := choice.Pick("kind", &r.Kind, Task); err != nil {
		return nil, err
	}
	checked := &Checked{
		parent:    store.ImportedID(r.ParentID),
		kind:      r.Kind,
		editedBy:  store.ImportedEditor(r.EditedBy),
		startedAt: store.ImportedTime(r.StartedAt, 0),
		privacy:   r.Privacy,
		earlier:   r.Earlier,
	}
	digits := strings.TrimPrefix(r.ShortID, string(r.Kind)+"-")
	if number, err := strconv.ParseUint(digits, 10, shortNumberBits); err == nil {
		checked.short = int(number)
	}
	for _, name := range r.DependsOn {
		checked.needs = append(checked.needs, store.ImportedID(name))
	}
	for _, link := range r.Links {
		if !git.IsHash(link.SHA) || link.Reason.strength() < 0 {
			return nil, errors.New("a commit link needs a whole hash and a reason that Mesh knows")
		}
		checked.links = append(checked.links, link)
	}
	if err := checked.replayHistory(r); err != nil {
		return nil, err
	}
	checked.id = store.ImportedID(cmp.Or(r.ID, "title:"+checked.Content()))
	return checked, nil
}

// replayHistory adds a version for the record's creation, for each later event, and for its final state.
func (c *Checked) replayHistory(r Record) error {
	item := Item{Title: r.Title, Description: r.Description, Tags: r.Tags, Priority: r.Priority}
	history := r.History
	if len(history) > 0 && history[0].Type == store.Created {
		item.Description = ""
		item.Priority = Medium
		item.apply(history[0].Fields)
		history = history[1:]
	}
	at := store.ImportedTime(r.CreatedAt, store.Now())
	if err := c.addVersion(item, store.Created, r.CreatedBy, at); err != nil {
		return err
	}

	for _, event := range history {
		status := event.Fields.Status
		if event.Type == string(Reopened) {
			status = Reopened
		}
		item.apply(event.Fields)
		at = store.ImportedTime(event.At, at)
		if err := c.addVersion(item, eventFor(status), event.Author, at); err != nil {
			return err
		}
	}
	return c.addVersion(r.Item, "", cmp.Or(r.CompletedBy, r.CreatedBy), store.ImportedTime(r.CompletedAt, at))
}

// apply sets the fields that an event set.
func (i *Item) apply(f Fields) {
	i.Title = cmp.Or(f.Title, i.Title)
	i.Description = cmp.Or(f.Description, i.Description)
	i.Priority = cmp.Or(f.Priority, i.Priority)
	if f.Status != "" {
		if f.Status == Done || i.Status == Blocked {
			i.Note = ""
		}
		i.Status = f.Status
		i.Summary = f.Summary
		i.Evidence = store.SplitLines(f.Evidence)
	}
	i.Note = cmp.Or(f.Note, i.Note)
}

// addVersion appends a state of the item. A secret in any version makes the item private, and an order quarantines it.
func (c *Checked) addVersion(item Item, event, author string, at store.Time) error {
	v, err := checkVersion(item)
	if err != nil {
		return err
	}
	v.event = event
	v.by = store.ImportedAuthor(author)
	v.at = at
	c.versions = append(c.versions, v)

	text := guard.Lines(v.tags, v.title, v.description, v.note, v.summary, v.evidence)
	c.privacy.LocalOnly = c.privacy.LocalOnly || len(text.Secrets()) > 0
	c.privacy.Quarantined = c.privacy.Quarantined || text.GivesOrders()
	return nil
}

// checkVersion passes an item's fields through the guard.
func checkVersion(item Item) (v version, err error) {
	v = version{status: item.Status, priority: item.Priority, standing: item.Standing}
	v.title, err = guard.Require("title", item.Title)
	if err != nil {
		return v, err
	}
	v.description, err = guard.Check("description", item.Description)
	if err != nil {
		return v, err
	}
	tags, err := guard.Tags(item.Tags)
	if err != nil {
		return v, err
	}
	v.tags = guard.Lines(tags...)
	v.note, err = guard.Check("note", item.Note)
	if err != nil {
		return v, err
	}
	v.summary, err = guard.Check("summary", item.Summary)
	if err != nil {
		return v, err
	}
	v.evidence, err = guard.List("evidence", item.Evidence)
	if err != nil {
		return v, err
	}
	if err := choice.Pick("status", &v.status, Todo); err != nil {
		return v, err
	}
	if v.status == Reopened {
		v.status = Todo
	}
	err = choice.Pick("priority", &v.priority, Medium)
	return v, err
}

// changeTo returns the change that turns item into v, and applies it to item.
func (v version) changeTo(item *Item) *store.Change {
	change := &store.Change{Table: "items", ID: item.ID, Type: cmp.Or(v.event, "updated"), By: v.by, At: v.at, Shareable: item.Shareable()}
	change.TextIfChanged("title", v.title, item.Title)
	change.TextIfChanged("description", v.description, item.Description)
	change.TextIfChanged("tags", v.tags, item.Tags...)
	change.TextIfChanged("note", v.note, item.Note)
	change.TextIfChanged("summary", v.summary, item.Summary)
	change.TextIfChanged("evidence", v.evidence, item.Evidence...)
	change.SetIfChanged("priority", item.Priority, v.priority)
	if v.status != item.Status {
		v.setStatus(change, item.Status)
	} else if change.Type == completed { // or the changelog would list it twice
		change.Type = "updated"
	}
	if v.status == Done && v.standing != item.Standing {
		standing.Import(change, v.standing, "")
	}

	item.Standing = v.standing
	item.Title = v.title.String()
	item.Description = v.description.String()
	item.Tags = store.SplitLines(v.tags.String())
	item.Note = v.note.String()
	item.Summary = v.summary.String()
	item.Evidence = store.SplitLines(v.evidence.String())
	item.Priority = v.priority
	item.Status = v.status
	return change
}

func (v version) setStatus(change *store.Change, before Status) {
	change.Set("status", v.status)
	change.Type = eventFor(v.status)
	if before.Closed() && !v.status.Closed() {
		change.Type = string(Reopened)
	}
	if v.status == Done {
		change.Set("completed_at", v.at)
		change.Set("completed_by", v.by.Author())
	} else if before == Done {
		change.Set("completed_at", store.Time(0))
		change.Set("completed_by", "")
	}
}

// shortNumberBits bounds the number that an imported item may keep, so that a file cannot use up the numbers.
const shortNumberBits = 20
