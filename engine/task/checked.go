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
)

// version is an item as one event left it, after the guard.
type version struct {
	title, description, tags, note, summary, evidence guard.Text

	status   Status
	priority Priority
	what     string // empty for how the item stands at last
	by       caller.Caller
	at       store.Time
}

// Checked is a Record that has passed the guard.
type Checked struct {
	id, parent string
	kind       Kind
	short      int // the number that it had
	needs      []string
	links      []CommitLink
	startedAt  store.Time
	versions   []version // from its creation to how it stands
	privacy    store.Privacy
	earlier    store.Earlier
}

// ID is the id that the item will have.
func (a *Checked) ID() string { return a.id }

// Content is the item's title.
func (a *Checked) Content() string { return a.latest().title.String() }

// IsPrivate reports whether the record is marked so, or held a secret.
func (a *Checked) IsPrivate() bool { return a.privacy.LocalOnly }

func (a *Checked) latest() version { return a.versions[len(a.versions)-1] }

// Check passes a record, with its history, through the guard.
func (r Record) Check() (*Checked, error) {
	if err := choice.Pick("kind", &r.Kind, Task); err != nil {
		return nil, err
	}
	a := &Checked{parent: store.ImportedID(r.ParentID), kind: r.Kind, startedAt: store.ImportedTime(r.StartedAt, 0), privacy: r.Privacy}
	a.earlier = r.Earlier
	if number, err := strconv.ParseUint(strings.TrimPrefix(r.ShortID, string(r.Kind)+"-"), 10, 20); err == nil {
		a.short = int(number)
	}
	for _, name := range r.DependsOn {
		a.needs = append(a.needs, store.ImportedID(name))
	}
	for _, link := range r.Links {
		if !git.IsHash(link.SHA) || link.Reason.strength() < 0 {
			return nil, errors.New("a commit link needs a whole hash and a reason that Mesh knows")
		}
		a.links = append(a.links, link)
	}
	at := store.ImportedTime(r.CreatedAt, store.Now())
	past, history := Item{Title: r.Title, Description: r.Description, Tags: r.Tags, Priority: r.Priority}, r.History
	if len(history) > 0 && history[0].Type == store.Created {
		past.Description, past.Priority = "", Medium
		past.apply(history[0].Fields)
		history = history[1:]
	}
	err := a.add(past, store.Created, r.CreatedBy, at)
	for i := 0; i < len(history) && err == nil; i++ {
		e, status := history[i], history[i].Fields.Status
		if e.Type == string(Reopened) {
			status = Reopened
		}
		past.apply(e.Fields)
		at = store.ImportedTime(e.At, at)
		err = a.add(past, eventFor(status), e.Author, at)
	}
	if err == nil {
		err = a.add(r.Item, "", cmp.Or(r.CompletedBy, r.CreatedBy), store.ImportedTime(r.CompletedAt, at))
	}
	if err != nil {
		return nil, err
	}
	a.id = store.ImportedID(cmp.Or(r.ID, "title:"+a.Content()))
	return a, nil
}

func (i *Item) apply(f Fields) {
	i.Title, i.Description, i.Priority = cmp.Or(f.Title, i.Title), cmp.Or(f.Description, i.Description), cmp.Or(f.Priority, i.Priority)
	if f.Status != "" {
		if f.Status == Done || i.Status == Blocked {
			i.Note = ""
		}
		i.Status, i.Summary, i.Evidence = f.Status, f.Summary, store.SplitLines(f.Evidence)
	}
	i.Note = cmp.Or(f.Note, i.Note)
}

func (a *Checked) add(i Item, what, author string, at store.Time) error {
	title, titleErr := guard.Require("title", i.Title)
	description, descriptionErr := guard.Check("description", i.Description)
	tags, tagsErr := guard.Tags(i.Tags)
	note, noteErr := guard.Check("note", i.Note)
	summary, summaryErr := guard.Check("summary", i.Summary)
	evidence, evidenceErr := guard.List("evidence", i.Evidence)
	err := cmp.Or(titleErr, descriptionErr, tagsErr, noteErr, summaryErr, evidenceErr,
		choice.Pick("status", &i.Status, Todo), choice.Pick("priority", &i.Priority, Medium))
	if i.Status == Reopened {
		i.Status = Todo
	}
	all := guard.Lines(append(tags, title, description, note, summary, evidence)...)
	a.privacy.LocalOnly = a.privacy.LocalOnly || len(all.Secrets()) > 0
	a.privacy.Quarantined = a.privacy.Quarantined || all.GivesOrders()
	a.versions = append(a.versions, version{title, description, guard.Lines(tags...), note, summary, evidence,
		i.Status, i.Priority, what, store.ImportedAuthor(author), at})
	return err
}

// changeTo sets the fields in which v differs from i, and makes i the same.
func (v version) changeTo(i *Item) *store.Change {
	change := &store.Change{Table: "items", ID: i.ID, Type: cmp.Or(v.what, "updated"), By: v.by, At: v.at, Shareable: i.Shareable()}
	change.TextIfChanged("title", v.title, i.Title)
	change.TextIfChanged("description", v.description, i.Description)
	change.TextIfChanged("tags", v.tags, i.Tags...)
	change.TextIfChanged("note", v.note, i.Note)
	change.TextIfChanged("summary", v.summary, i.Summary)
	change.TextIfChanged("evidence", v.evidence, i.Evidence...)
	change.SetIfChanged("priority", i.Priority, v.priority)
	if v.status != i.Status {
		change.Set("status", v.status)
		if change.Type = eventFor(v.status); i.Status.Closed() && !v.status.Closed() {
			change.Type = string(Reopened)
		}
		if v.status == Done {
			change.Set("completed_at", v.at)
			change.Set("completed_by", v.by.Author())
		} else if i.Status == Done {
			change.Set("completed_at", store.Time(0))
			change.Set("completed_by", "")
		}
	} else if change.Type == completed { // or the changelog would list it twice
		change.Type = "updated"
	}
	i.Title, i.Description, i.Note, i.Summary = v.title.String(), v.description.String(), v.note.String(), v.summary.String()
	i.Tags, i.Evidence, i.Priority, i.Status = store.SplitLines(v.tags.String()), store.SplitLines(v.evidence.String()), v.priority, v.status
	return change
}
