// Package archive moves memories and tasks in and out of files: Mesh's own, and those of other tools.
package archive

import (
	"context"
	"errors"
	"fmt"
	"strings"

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
	omitted  omissions

	byID        map[string]position
	idsGiven    map[string]string // the ids of tasks that came without one, by what they say
	titleCounts map[string]int
}

// position is where a record is in its list.
type position struct {
	index   int
	content string
}

func newBatch() *Batch {
	return &Batch{byID: map[string]position{}, idsGiven: map[string]string{}, titleCounts: map[string]int{}}
}

func (b *Batch) addMemory(r memory.Record) error { return b.addMemoryIn("", r) }

// addMemoryIn takes the context that each part must repeat, should the record be too long for one memory.
func (b *Batch) addMemoryIn(context string, r memory.Record) error {
	whole, err := r.Check()
	if err == nil {
		return b.addChecked(whole)
	}
	// If its length was not the fault, the first part has the same one.
	for _, part := range memoryInParts(r, context) {
		checked, err := part.Check()
		if err != nil {
			return err
		}
		if err := b.addChecked(checked); err != nil {
			return err
		}
	}
	return nil
}

func (b *Batch) addChecked(record *memory.Checked) error {
	record.AvoidIDCollision(b.byID[record.ID()].content)
	return add(b, &b.memories, record)
}

func (b *Batch) addTask(r task.Record) error {
	if r.ID == "" {
		r.ID = b.tellApart(r)
	}
	checked, err := r.Check()
	if err != nil {
		checked, err = taskInParts(r).Check()
	}
	if err != nil {
		return err
	}
	return add(b, &b.tasks, checked)
}

// tellApart gives an id to a task that has the title of an earlier one and differs from it. The first is known by its title.
func (b *Batch) tellApart(r task.Record) string {
	said := fmt.Sprintf("%q", []string{r.Title, r.Description, r.ParentID, string(r.Kind), string(r.Status), strings.Join(r.Tags, ",")})
	if id, seen := b.idsGiven[said]; seen {
		return id
	}
	b.titleCounts[r.Title]++
	id := ""
	if count := b.titleCounts[r.Title]; count > 1 {
		id = fmt.Sprintf("task %d titled %s", count, new(splitter).redact(r.Title))
	}
	b.idsGiven[said] = id
	return id
}

type checked interface {
	ID() string
	Content() string
	IsPrivate() bool
}

// add keeps one of the records that have the same id, and a private one if there is any.
func add[T checked](b *Batch, list *[]T, record T) error {
	earlier, seen := b.byID[record.ID()]
	if !seen {
		b.byID[record.ID()] = position{len(*list), record.Content()}
		*list = append(*list, record)
		return nil
	}
	isSameKind := earlier.index < len(*list) && (*list)[earlier.index].ID() == record.ID()
	if !isSameKind || !memory.SaySame(earlier.content, record.Content()) {
		return errors.New("an earlier record has the same id and another text: change or clear one id")
	}
	if record.IsPrivate() {
		(*list)[earlier.index] = record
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
		Source: b.Source, DryRun: o.DryRun, Memories: memories.Counts, Tasks: tasks.Counts, LeftOut: b.LeftOut, Omitted: b.omitted.list,
	}, nil
}
