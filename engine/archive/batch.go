package archive

import (
	"errors"
	"fmt"
	"strings"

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
	// It may only be too long. If something else is wrong with it, checking its first part fails in the same way.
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
		r.ID = b.idForUnnamedTask(r)
	}
	checked, err := r.Check()
	if err != nil { // it may only be too long
		checked, err = taskInParts(r).Check()
	}
	if err != nil {
		return err
	}
	return add(b, &b.tasks, checked)
}

// idForUnnamedTask gives an id to a task that has the title of an earlier one, but differs from it.
// The first task with a title gets "", and so is known by its title.
func (b *Batch) idForUnnamedTask(r task.Record) string {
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

// checked is a memory or a task that has passed the guard.
type checked interface {
	ID() string
	Content() string
	IsPrivate() bool
}

// add keeps one of the records that have the same id, and a private one if there is any.
func add[T checked](b *Batch, list *[]T, record T) error {
	earlier, seen := b.byID[record.ID()]
	if !seen {
		b.byID[record.ID()] = position{index: len(*list), content: record.Content()}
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
