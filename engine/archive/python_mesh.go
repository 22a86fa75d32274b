package archive

import (
	"cmp"
	"errors"
	"strings"

	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// Mesh's JSON is the Python Mesh's export, with further keys that the Python Mesh ignores. So the records here serve both.

// jsonMemory is a memory as Mesh or the Python Mesh writes it. Its own fields take the forms that either uses.
type jsonMemory struct {
	memory.Record
	ID          word      `json:"id"`
	Tags        list      `json:"tags"`
	SecretRef   secretRef `json:"secret_ref"`
	CreatedAt   instant   `json:"created_at"`
	ConfirmedAt instant   `json:"decay_start_at"`
	LocalOnly   flag      `json:"local_only"`
	Quarantined flag      `json:"quarantined"`
}

// secretRef is a URI, or an object that has one.
type secretRef string

func (p *secretRef) UnmarshalJSON(raw []byte) error {
	return unmarshalWith(raw, (*string)(p), func(text string) (string, error) {
		if !strings.HasPrefix(text, "{") {
			return text, nil
		}
		var object struct{ URI string }
		err := unmarshal([]byte(text), &object)
		return object.URI, err
	})
}

var errPythonEncrypted = errors.New("the Python Mesh encrypted this: run its `mesh export FILE` without --encrypt, and import that")

const pythonCiphertext = "enc:v1:"

func (b *Batch) addJSONMemory(m jsonMemory, private bool) error {
	r := m.Record
	if strings.HasPrefix(r.Content, pythonCiphertext) {
		return errPythonEncrypted
	}
	r.ID = string(m.ID)
	r.Type = typeOf(string(r.Type))
	r.Tags = m.Tags
	r.SecretRef = string(m.SecretRef)
	r.CreatedAt = store.Time(m.CreatedAt)
	r.ConfirmedAt = store.Time(m.ConfirmedAt)
	r.Privacy = store.Privacy{LocalOnly: private, Quarantined: bool(m.Quarantined)}

	// A pointer into a vault that only the Python Mesh resolves is kept as text.
	scheme, _, _ := strings.Cut(r.SecretRef, "://")
	if scheme != "" && !memory.IsPointer(scheme+"://") {
		r.Content += " (" + r.SecretRef + ")"
		r.SecretRef = ""
	}
	return b.addMemory(r)
}

// jsonItem is to a task what jsonMemory is to a memory.
type jsonItem struct {
	task.Record
	Tags        list    `json:"tags"`
	Evidence    list    `json:"evidence"`
	CreatedAt   instant `json:"created_at"`
	StartedAt   instant `json:"started_at"`
	CompletedAt instant `json:"completed_at"`
	LocalOnly   flag    `json:"local_only"`
}

// workEvent is a step in an item's history, as the Python Mesh keeps it.
type workEvent[Time any] struct {
	ItemID    string      `json:"item_id"`
	Type      string      `json:"event_type"`
	NewStatus task.Status `json:"new_status,omitempty"`
	Note      string      `json:"note,omitempty"`
	Agent     string      `json:"agent_id"`
	At        Time        `json:"timestamp"`
}

// ledger gathers the two lists that make up the Python Mesh's tasks.
type ledger struct {
	items  []located[jsonItem]
	events []located[workEvent[instant]]
}

func (b *Batch) addLedger(l ledger) error {
	events := map[string][]workEvent[instant]{}
	for _, e := range l.events {
		events[e.record.ItemID] = append(events[e.record.ItemID], e.record)
	}
	for _, item := range l.items {
		r := item.record.asTask()
		if strings.HasPrefix(r.Title, pythonCiphertext) {
			return errPythonEncrypted
		}
		r.LocalOnly = item.private
		if r.History == nil {
			setHistory(&r, events[r.ID])
		}
		if err := b.addTask(r); err != nil {
			return item.place(err)
		}
	}
	return nil
}

func (item jsonItem) asTask() task.Record {
	r := item.Record
	r.Tags = item.Tags
	r.Evidence = item.Evidence
	r.CreatedAt = store.Time(item.CreatedAt)
	r.StartedAt = store.Time(item.StartedAt)
	r.CompletedAt = store.Time(item.CompletedAt)
	return r
}

// setHistory gives a task the Python Mesh's events, and the last note since its status changed.
func setHistory(r *task.Record, events []workEvent[instant]) {
	var note string
	status := task.Todo
	for _, e := range events {
		if e.Type == store.Created {
			continue
		}
		f := task.Fields{Note: e.Note}
		if e.NewStatus != "" && e.NewStatus != status {
			f.Status = e.NewStatus
			status = e.NewStatus
			note = ""
		}
		if f.Status == task.Done {
			f.Summary = e.Note
			f.Note = ""
			if e.Note == r.Summary {
				f.Evidence = strings.Join(r.Evidence, "\n")
			}
		}
		note = cmp.Or(f.Note, note)
		r.History = append(r.History, store.Event[task.Fields]{Type: e.Type, Author: e.Agent, At: store.Time(e.At), Fields: f})
	}
	r.Note = cmp.Or(r.Note, note)
}

func (b *Batch) readPythonDatabase(db database) error {
	b.Source = "a Python Mesh database"
	if err := each(b, db.table("memories"), b.addJSONMemory); err != nil {
		return err
	}
	var work ledger
	if err := gather(b, db.table("work_items"), &work.items); err != nil {
		return err
	}
	if err := gather(b, db.table("work_events"), &work.events); err != nil {
		return err
	}
	return b.addLedger(work)
}
