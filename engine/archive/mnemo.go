package archive

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

func mnemoFiles() []string {
	return []string{"memory.json", "decisions.json", "lessons.json", "learnings.json", "plans.json"}
}

func isMnemo(dir string) bool {
	return slices.ContainsFunc(mnemoFiles(), func(name string) bool { return isFile(filepath.Join(dir, name)) })
}

// mnemoNote is an entry of Mnemo's memories, decisions, lessons or learnings.
type mnemoNote struct {
	ID                                    word
	Timestamp                             instant
	CreatedAt                             instant `json:"created_at"`
	Content, Decision, Reasoning, Insight string
	Category, Type, Branch                string
	Confidence                            *float64
	Tags, Files                           list
	SupersededBy                          word `json:"superseded_by"`
	Active                                *bool
	Evicted, Deleted                      flag
}

type mnemoPlan struct {
	Title, Priority, Status string
	Created                 instant
	Tasks                   []struct {
		ID, Title, Status, Summary string
		Created, Completed         instant
		Requires                   list
	}
}

func (b *Batch) readMnemo(dir string) error {
	b.Source = "Mnemo's folder"
	read := func(name string, work func(*decoder) error) error {
		path := filepath.Join(dir, name)
		if !isFile(path) {
			return nil
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		return within(name, work(newDecoder(asText(file))))
	}
	notes := func(name, category string) error {
		return read(name, func(d *decoder) error { return b.readMnemoNotes(d, name, category) })
	}
	return cmp.Or(notes("memory.json", ""), notes("decisions.json", "decision"), notes("lessons.json", "lesson"), notes("learnings.json", ""),
		read("plans.json", b.readMnemoPlans), read("context.json", b.readMnemoContext))
}

func (b *Batch) readMnemoNotes(d *decoder, file, category string) error {
	var notes []located[mnemoNote]
	if err := gather(b, d.list, &notes); err != nil {
		return err
	}
	// Mnemo counts from 1 in every repository, so the time is part of an id.
	ids := map[word]string{"": ""}
	for _, l := range notes {
		if n := l.record; n.ID != "" {
			ids[n.ID] = fmt.Sprintf("mnemo %s %s %d", file, n.ID, cmp.Or(n.Timestamp, n.CreatedAt))
		}
	}
	for _, l := range notes {
		n := l.record
		r := memory.Record{ID: ids[n.ID], Content: joined("\n", n.Content, n.Insight, n.Decision, labelled("Because", n.Reasoning)),
			Type: typeOf(cmp.Or(n.Category, n.Type, category)), Confidence: n.Confidence, Tags: n.Tags, Files: n.Files, Branch: n.Branch,
			Author: "mnemo", CreatedAt: store.Time(cmp.Or(n.Timestamp, n.CreatedAt))}
		r.LocalOnly = l.private
		if n.Insight != "" && n.Confidence != nil { // a learning's is out of 10
			r.Confidence = new(*n.Confidence / 10)
		}
		if n.SupersededBy != "" { // perhaps by nothing but the act of withdrawing it
			r.SupersededBy = cmp.Or(ids[n.SupersededBy], "mnemo "+string(n.SupersededBy))
		}
		if bool(n.Evicted || n.Deleted) || n.Active != nil && !*n.Active && n.SupersededBy == "" {
			b.LeftOut++
		} else if err := l.place(b.addMemory(r)); err != nil {
			return err
		}
	}
	return nil
}

func (b *Batch) readMnemoContext(d *decoder) error {
	return each(b, d.lines, func(context map[string]word, _ bool) (err error) {
		delete(context, "last_updated")
		for _, key := range slices.Sorted(maps.Keys(context)) {
			if text := labelled(key, string(context[key])); text != "" {
				err = errors.Join(err, b.addMemory(memory.Record{Content: text, Type: memory.Context, Author: "mnemo"}))
			}
		}
		return err
	})
}

func (b *Batch) readMnemoPlans(d *decoder) error {
	return each(b, d.list, func(plan mnemoPlan, private bool) error {
		goal := task.Item{ID: fmt.Sprintf("mnemo plan %d %s", plan.Created, plan.Title), Kind: task.Goal, Title: plan.Title,
			CreatedBy: "mnemo", CreatedAt: store.Time(plan.Created)}
		goal.LocalOnly = private
		if priority := task.Priority(plan.Priority); slices.Contains(priority.Choices(), priority) {
			goal.Priority = priority
		}
		var items []task.Item
		for _, t := range plan.Tasks {
			item := task.Item{ID: goal.ID + t.ID, ParentID: goal.ID, Title: t.Title, Tags: []string{t.ID}, CreatedBy: "mnemo", CreatedAt: store.Time(t.Created)}
			if t.Status == "done" {
				item.Status, item.Summary, item.CompletedAt = task.Done, cmp.Or(t.Summary, t.Title), store.Time(t.Completed)
			}
			for _, needed := range t.Requires {
				item.DependsOn = append(item.DependsOn, goal.ID+needed)
			}
			if items = append(items, item); plan.Status == "completed" {
				goal.Status, goal.Summary, goal.CompletedAt = task.Done, plan.Title, max(goal.CompletedAt, item.CompletedAt)
			}
		}
		err := b.addTask(task.Record{Item: goal})
		for _, item := range items {
			err = cmp.Or(err, b.addTask(task.Record{Item: item}))
		}
		return err
	})
}
