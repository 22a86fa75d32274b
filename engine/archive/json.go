package archive

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// Mesh's JSON is the Python Mesh's export, with further keys that the Python Mesh ignores.
// It takes a file that claims its own version or an earlier one.
const pythonVersion = "0.8.0"

type jsonMemory struct {
	memory.Record
	ID          word    `json:"id"`
	Tags        list    `json:"tags"`
	SecretRef   pointer `json:"secret_ref"`
	CreatedAt   instant `json:"created_at"`
	ConfirmedAt instant `json:"decay_start_at"`
	LocalOnly   flag    `json:"local_only"`
	Quarantined flag    `json:"quarantined"`
}

// pointer is a URI, or an object that has one.
type pointer string

func (p *pointer) UnmarshalJSON(raw []byte) error {
	return parsed(raw, (*string)(p), func(text string) (string, error) {
		object := struct{ URI string }{text}
		if !strings.HasPrefix(text, "{") {
			return text, nil
		}
		object.URI = ""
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
	r.ID, r.Tags, r.SecretRef, r.CreatedAt, r.ConfirmedAt = string(m.ID), m.Tags, string(m.SecretRef), store.Time(m.CreatedAt), store.Time(m.ConfirmedAt)
	r.Type, r.LocalOnly, r.Quarantined = typeOf(string(r.Type)), private, bool(m.Quarantined)
	if scheme, _, _ := strings.Cut(r.SecretRef, "://"); scheme != "" && !memory.IsPointer(scheme+"://") {
		r.Content, r.SecretRef = r.Content+" ("+r.SecretRef+")", "" // a vault that only the Python Mesh resolves
	}
	return b.addMemory(r)
}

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
	for _, located := range l.items {
		item, r := located.record, located.record.Record
		if strings.HasPrefix(r.Title, pythonCiphertext) {
			return errPythonEncrypted
		}
		r.Tags, r.Evidence, r.LocalOnly = item.Tags, item.Evidence, located.private
		r.CreatedAt, r.StartedAt, r.CompletedAt = store.Time(item.CreatedAt), store.Time(item.StartedAt), store.Time(item.CompletedAt)
		if r.History == nil {
			takeHistory(&r, events[r.ID])
		}
		if err := located.place(b.addTask(r)); err != nil {
			return err
		}
	}
	return nil
}

func takeHistory(r *task.Record, events []workEvent[instant]) {
	note, status := "", task.Todo
	for _, e := range events {
		if e.Type == store.Created {
			continue
		}
		f := task.Fields{Note: e.Note}
		if e.NewStatus != "" && e.NewStatus != status {
			f.Status, status, note = e.NewStatus, e.NewStatus, ""
		}
		if f.Status == task.Done {
			f.Note, f.Summary = "", e.Note
			if e.Note == r.Summary {
				f.Evidence = strings.Join(r.Evidence, "\n")
			}
		}
		note = cmp.Or(f.Note, note)
		r.History = append(r.History, store.Event[task.Fields]{Type: e.Type, Author: e.Agent, At: store.Time(e.At), Fields: f})
	}
	r.Note = cmp.Or(r.Note, note)
}

// readDocument reads an export of Mesh, of the Python Mesh or of MeMesh.
func (b *Batch) readDocument(d *decoder) error {
	var work ledger
	var entities []located[entity]
	err := d.expect('{')
	for err == nil && d.More() {
		var key json.Token
		if key, err = d.Token(); err != nil {
			return d.fault(err)
		}
		switch key {
		case "memories", "superseded_memories":
			b.Source, err = "a Mesh export", each(b, d.list, b.addJSONMemory)
		case "work_items":
			b.Source, err = "a Mesh export", gather(b, d.list, &work.items)
		case "work_events":
			err = gather(b, d.list, &work.events)
		case "entities":
			b.Source, err = "a MeMesh export", gather(b, d.list, &entities)
		case "mesh_encrypted_export":
			return errPythonEncrypted
		default:
			err = b.skipValue(d, fmt.Sprint(key))
		}
	}
	if err == nil {
		err = d.expect('}')
	}
	if err == nil && b.Source == "" {
		return errors.New("this JSON has no memories or entities: " + knownSources)
	}
	if err != nil {
		return err
	}
	return cmp.Or(d.end(), b.addLedger(work), b.addEntities(entities, "memesh"))
}

// skipValue passes over a part of a document that is not imported, and names it if it is a list.
func (b *Batch) skipValue(d *decoder, key string) error {
	var value json.RawMessage
	if err := d.Decode(&value); err != nil {
		return d.fault(err)
	}
	d.limiter.endRecord()
	if value[0] == '[' && gjson.GetBytes(value, "0").Exists() {
		b.omitted.add("lists that Mesh does not read", key)
	}
	return nil
}

// writeJSON puts a record on a line. Superseded memories get a list of their own, or the Python Mesh would take them for true.
func writeJSON(w *bufio.Writer, x *export) error {
	writeList := func(key string, fill func(put func(any) error) error) error {
		separator := ""
		fmt.Fprintf(w, "%q: [", key)
		defer fmt.Fprint(w, "\n],\n")
		return fill(func(record any) error {
			line, err := json.Marshal(record)
			if err == nil {
				_, err = fmt.Fprintf(w, "%s\n  %s", separator, line)
			}
			separator = ","
			return err
		})
	}
	memories := func(superseded bool) func(func(any) error) error {
		return func(put func(any) error) error {
			return x.memories(superseded, func(r memory.Record) error { return put(r) })
		}
	}
	now, _ := store.Now().MarshalText() // never fails
	fmt.Fprintf(w, "{\n\"mesh_version\": %q,\n\"exported_at\": %q,\n\"namespace\": %q,\n", pythonVersion, now, x.Namespace)
	err := writeList("memories", memories(false))
	holding := x.out.Memories
	err = cmp.Or(err,
		writeList("superseded_memories", memories(true)),
		writeList("work_items", func(put func(any) error) error { return x.tasks(func(r task.Record) error { return put(r) }) }),
		writeList("work_events", func(put func(any) error) error {
			return x.Tasks.Export(func(r task.Record) (err error) {
				for _, e := range r.History {
					err = cmp.Or(err, put(workEvent[store.Time]{r.ID, e.Type, e.Fields.Status, cmp.Or(e.Fields.Summary, e.Fields.Note), e.Author, e.At}))
				}
				return err
			})
		}))
	if err == nil {
		fmt.Fprintf(w, "\"memory_count\": %d,\n\"work_items_count\": %d\n}\n", holding, x.out.Tasks)
	}
	return err
}
