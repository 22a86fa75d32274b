// Package archive moves memories and tasks in and out of files: Mesh's own, and those of other tools.
package archive

import (
	"context"
	"errors"
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// Batch is all that a file holds, checked. Nothing is written before the whole file is read.
type Batch struct {
	Source  string // what kind of file it was
	LeftOut int    // records that their own tool had deleted, or that only log activity

	memories []*memory.Checked
	tasks    []*task.Checked
	said     map[string]string // by id
}

func (b *Batch) addMemory(r memory.Record) error {
	return add(b, &b.memories, func() (*memory.Checked, error) {
		record, err := r.Check()
		if err != nil {
			return nil, err
		}
		record.StandApartFrom(b.said[record.ID()])
		return record, nil
	})
}

func (b *Batch) addTask(r task.Record) error { return add(b, &b.tasks, r.Check) }

type checked interface {
	ID() string
	Content() string
}

func add[T checked](b *Batch, list *[]T, check func() (T, error)) error {
	record, err := check()
	if err != nil {
		return err
	}
	switch said, seen := b.said[record.ID()]; {
	case !seen:
		b.said[record.ID()], *list = record.Content(), append(*list, record)
	case !memory.SaySame(said, record.Content()):
		return errors.New("an earlier record has the same id and another text: change or clear one id")
	}
	return nil
}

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
}

// Counts tells what an import did with the records of one kind.
type Counts = store.Counts

// Import writes all of a batch, or none of it.
func (t Target) Import(ctx context.Context, by caller.Caller, b *Batch, o Options) (Imported, error) {
	memories := memory.Import{Store: t.Memories, By: by, Overwrite: o.Overwrite}
	tasks := task.Import{Ledger: t.Tasks, By: by, Overwrite: o.Overwrite}
	var err error
	if o.DryRun {
		if err = memories.Preview(b.memories); err == nil {
			err = tasks.Preview(b.tasks)
		}
	} else if err = memories.Write(ctx, b.memories, func(tx *store.Tx) error { return tasks.Write(ctx, tx, b.tasks) }); err != nil {
		return Imported{}, fmt.Errorf("nothing was imported: %w", err)
	}
	return Imported{b.Source, o.DryRun, memories.Counts, tasks.Counts, b.LeftOut}, err
}
