// Package archive moves memories and tasks in and out of files: Mesh's own, and those of other tools.
package archive

import (
	"context"
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// Target is the namespace that a Batch goes into, or an export comes from.
type Target struct {
	Namespace string
	DB        *store.DB
	Memories  *memory.Store
	Tasks     *task.Ledger
}

// Options say how to import.
type Options struct {
	DryRun    bool
	Overwrite bool // a record replaces the row with its id, unless that is private
}

// Imported is what an import did, or would do.
type Imported struct {
	Source   string       `json:"source"`
	DryRun   bool         `json:"dry_run,omitempty"`
	Memories store.Counts `json:"memories"`
	Tasks    store.Counts `json:"tasks"`
	LeftOut  int          `json:"left_out"`
	Omitted  []Omission   `json:"omitted,omitempty"`
}

// Counts tells what an import did with the records of one kind.
type Counts = store.Counts

// Import writes all of a batch, or none of it.
func (t Target) Import(ctx context.Context, by caller.Caller, b *Batch, o Options) (Imported, error) {
	memories := memory.Import{Store: t.Memories, By: by, Overwrite: o.Overwrite}
	tasks := task.Import{Ledger: t.Tasks, By: by, Overwrite: o.Overwrite}
	if o.DryRun {
		if err := memories.Preview(b.memories); err != nil {
			return Imported{}, fmt.Errorf("previewing the memories: %w", err)
		}
		if err := tasks.Preview(b.tasks); err != nil {
			return Imported{}, fmt.Errorf("previewing the tasks: %w", err)
		}
	} else {
		writeTasks := func(tx *store.Tx) error { return tasks.Write(ctx, tx, b.tasks) }
		if err := memories.Write(ctx, b.memories, writeTasks); err != nil {
			return Imported{}, fmt.Errorf("nothing was imported: %w", err)
		}
	}

	for _, unlinked := range tasks.Unlinked {
		name := unlinked.Content()
		if unlinked.IsPrivate() {
			name = unlinked.ID()
		}
		b.omitted.add("a parent or dependency that is missing or circular, of", name)
	}
	return Imported{
		Source:   b.Source,
		DryRun:   o.DryRun,
		Memories: memories.Counts,
		Tasks:    tasks.Counts,
		LeftOut:  b.LeftOut,
		Omitted:  b.omitted.list,
	}, nil
}
