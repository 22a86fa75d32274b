package team

import (
	"encoding/json"

	"mesh/engine/git"
)

// A refWriter adds lines to a writer's log, in batches of a bounded size.
type refWriter struct {
	archive  *git.Archive
	tip      string
	batchIDs []string // of the batches that it has written

	batch  []byte
	events int
}

func (w *refWriter) add(line []byte) error {
	w.batch = append(w.batch, line...)
	w.events++
	if w.events < batchEvents && len(w.batch) < batchBytes {
		return nil
	}
	return w.flush()
}

func (w *refWriter) addEvent(e event) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return w.add(append(line, '\n'))
}

// flush commits the lines that were added since the last batch, if there are any.
func (w *refWriter) flush() error {
	if w.events == 0 {
		return nil
	}
	commit, err := w.archive.Commit(w.tip, w.batch)
	if err != nil {
		return err
	}
	w.tip = commit
	w.batchIDs = append(w.batchIDs, w.archive.BatchID(commit))
	w.batch = nil
	w.events = 0
	return nil
}
