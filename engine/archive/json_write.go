package archive

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"

	"mesh/engine/internal/store"
	"mesh/engine/task"
)

// pythonVersion is what an export claims to be from, since the Python Mesh takes only files of its own version or an earlier one.
const pythonVersion = "0.8.0"

// writeJSON puts a record on a line. Superseded memories get a list of their own, or the Python Mesh would take them for true.
// A failed write to w need not be checked, since every later one fails too, and so does Flush.
func writeJSON(w *bufio.Writer, x *export) error {
	now, _ := store.Now().MarshalText() // never fails
	fmt.Fprintf(w, "{\n\"mesh_version\": %q,\n\"exported_at\": %q,\n\"namespace\": %q,\n", pythonVersion, now, x.Namespace)
	if err := writeList(w, "memories", x.memories); err != nil {
		return err
	}
	current := x.out.Memories
	if err := writeList(w, "superseded_memories", x.supersededMemories); err != nil {
		return err
	}
	if err := writeList(w, "work_items", x.tasks); err != nil {
		return err
	}
	if err := writeList(w, "work_events", x.workEvents); err != nil {
		return err
	}
	fmt.Fprintf(w, "\"memory_count\": %d,\n\"work_items_count\": %d\n}\n", current, x.out.Tasks)
	return nil
}

// writeList writes a key, and as its value every record that forEach visits.
func writeList[T any](w *bufio.Writer, key string, forEach func(visit func(T) error) error) error {
	fmt.Fprintf(w, "%q: [", key)
	separator := ""
	err := forEach(func(record T) error {
		line, err := json.Marshal(record)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(w, "%s\n  %s", separator, line)
		separator = ","
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprint(w, "\n],\n")
	return nil
}

// workEvents visits the tasks' histories again, in the form that the Python Mesh reads.
func (x *export) workEvents(visit func(workEvent[store.Time]) error) error {
	return x.Tasks.Export(func(r task.Record) error {
		for _, e := range r.History {
			event := workEvent[store.Time]{
				ItemID:    r.ID,
				Type:      e.Type,
				NewStatus: e.Fields.Status,
				Note:      cmp.Or(e.Fields.Summary, e.Fields.Note),
				Agent:     e.Author,
				At:        e.At,
			}
			if err := visit(event); err != nil {
				return err
			}
		}
		return nil
	})
}
