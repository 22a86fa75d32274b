package archive

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"mesh/engine/internal/store"
	"mesh/engine/memory"
)

// mnemoFiles are those by which Mnemo's folder is known.
func mnemoFiles() []string {
	return []string{"memory.json", "decisions.json", "lessons.json", "learnings.json", "plans.json"}
}

func isMnemo(dir string) bool {
	return slices.ContainsFunc(mnemoFiles(), func(name string) bool { return isFile(filepath.Join(dir, name)) })
}

// mnemoNote is an entry of Mnemo's memories, decisions, lessons or learnings.
type mnemoNote struct {
	ID           word
	Timestamp    instant
	CreatedAt    instant `json:"created_at"`
	Content      string
	Decision     string
	Reasoning    string
	Insight      string
	Category     string
	Type         string
	Branch       string
	Confidence   *float64
	Tags         list
	Files        list
	SupersededBy word `json:"superseded_by"`
	Active       *bool
	Evicted      flag
	Deleted      flag
}

func (n mnemoNote) created() store.Time { return store.Time(cmp.Or(n.Timestamp, n.CreatedAt)) }

func (n mnemoNote) isDeleted() bool {
	isInactive := n.Active != nil && !*n.Active
	return bool(n.Evicted || n.Deleted) || (isInactive && n.SupersededBy == "")
}

// asMemory converts a note, given the ids of all the notes in its file and the category that the file implies.
func (n mnemoNote) asMemory(ids map[word]string, category string) memory.Record {
	r := memory.Record{
		ID:         ids[n.ID],
		Content:    joined("\n", n.Content, n.Insight, n.Decision, labelled("Because", n.Reasoning)),
		Type:       typeOf(cmp.Or(n.Category, n.Type, category)),
		Confidence: n.Confidence,
		Tags:       n.Tags,
		Files:      n.Files,
		Branch:     n.Branch,
		Author:     "mnemo",
		CreatedAt:  n.created(),
	}
	if n.Insight != "" && n.Confidence != nil { // a learning's is out of 10
		r.Confidence = new(*n.Confidence / 10)
	}
	if n.SupersededBy != "" { // it names no other note if this one was just withdrawn
		r.SupersededBy = cmp.Or(ids[n.SupersededBy], "mnemo "+string(n.SupersededBy))
	}
	return r
}

func (b *Batch) readMnemo(dir string) error {
	b.Source = "Mnemo's folder"
	for _, name := range append(mnemoFiles(), "context.json") {
		path := filepath.Join(dir, name)
		if !isFile(path) {
			continue
		}
		if err := b.readMnemoFile(path); err != nil {
			return err
		}
	}
	return nil
}

func (b *Batch) readMnemoFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	d := newDecoder(asText(file))
	name := filepath.Base(path)
	switch name {
	case "plans.json":
		err = each(b, d.list, b.addMnemoPlan)
	case "context.json":
		err = each(b, d.lines, b.addMnemoContext)
	case "decisions.json":
		err = b.readMnemoNotes(d, name, "decision")
	case "lessons.json":
		err = b.readMnemoNotes(d, name, "lesson")
	default:
		err = b.readMnemoNotes(d, name, "")
	}
	return within(name, err)
}

func (b *Batch) readMnemoNotes(d *decoder, file, category string) error {
	var notes []located[mnemoNote]
	if err := gather(b, d.list, &notes); err != nil {
		return err
	}
	// Mnemo counts from 1 in every repository, so the time is part of an id.
	ids := map[word]string{}
	for _, l := range notes {
		if n := l.record; n.ID != "" {
			ids[n.ID] = fmt.Sprintf("mnemo %s %s %d", file, n.ID, n.created())
		}
	}

	for _, l := range notes {
		if l.record.isDeleted() {
			b.LeftOut++
			continue
		}
		r := l.record.asMemory(ids, category)
		r.LocalOnly = l.private
		if err := b.addMemory(r); err != nil {
			return l.place(err)
		}
	}
	return nil
}

// addMnemoContext makes a memory of each key and its value.
func (b *Batch) addMnemoContext(context map[string]word, _ bool) error {
	delete(context, "last_updated")
	for _, key := range slices.Sorted(maps.Keys(context)) {
		text := labelled(key, string(context[key]))
		if text == "" {
			continue
		}
		if err := b.addMemory(memory.Record{Content: text, Type: memory.Context, Author: "mnemo"}); err != nil {
			return err
		}
	}
	return nil
}
