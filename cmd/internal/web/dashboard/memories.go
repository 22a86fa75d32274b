package dashboard

import (
	"errors"
	"slices"
	"strings"

	"mesh/cmd/internal/words"
	"mesh/engine/memory"
)

func memoriesPage() page {
	return page{Name: "memories", Title: "Memories", Key: "m", view: viewMemories, actions: map[string]func(*request) (string, error){
		"add": addMemory, "edit": editMemory, "pin": pinMemory, "confirm": confirmMemory, "forget": forgetMemory, "replace": replaceMemory,
	}}
}

type memoriesView struct {
	memory.BrowsePage
	Rows, WeakRows []memoryRow
	Pager          pager
	Narrowed       bool
	One            *memoryDetail // in place of the list
	Gone           bool          // the one that was asked for
	Types          []memory.Type
}

// memoryRow is a memory with the request that its links and forms are made from.
type memoryRow struct {
	memory.Memory
	At *request
}

func memoryRows(r *request, memories []memory.Memory) (rows []memoryRow) {
	for _, m := range memories {
		rows = append(rows, memoryRow{m, r})
	}
	return rows
}

func viewMemories(r *request) (_ any, err error) {
	view := memoriesView{Types: memory.Type("").Choices()}
	if r.Value("id") != "" {
		if view.One, err = examineMemory(r); errors.Is(err, memory.ErrNotFound) {
			view.Gone, err = true, nil
		}
		return view, err
	}
	const size = 25
	b := memory.BrowseRequest{Query: r.Value("q"), Type: memory.Type(r.Value("type")), Tag: r.Value("tag"), Author: r.Value("author"),
		Only: memory.Only{Pinned: r.Value("pinned") != "", Stale: r.Value("stale") != "", Private: r.Value("private") == "only"}}
	view.Narrowed = b != memory.BrowseRequest{}
	b.From, b.Size = r.number("from"), size
	view.BrowsePage, err = r.engine.Memories.Browse(r.ctx, r.caller, b)
	view.Rows, view.WeakRows = memoryRows(r, view.Memories), memoryRows(r, view.Weak)
	if view.Pager = r.pageOf(len(view.Rows), size, 0, view.More); !view.Narrowed {
		view.Pager.Total = view.Counts.Current
	}
	return view, err
}

type memoryDetail struct {
	memory.Detail
	Row     memoryRow
	Steps   []memoryStep    // latest first
	Similar []memory.Memory // as the engine reported them when it was added
}

// memoryStep is an event in a memory's history, in words.
type memoryStep struct {
	What, Author string
	At           moment
	Text         []wordRun
	Changes      []string
}

func examineMemory(r *request) (*memoryDetail, error) {
	examined, err := r.engine.Memories.Detail(r.ctx, r.caller, memory.Ref{MemoryID: r.Value("id")})
	if err != nil {
		return nil, err
	}
	d := &memoryDetail{Detail: examined, Row: memoryRow{examined.Memory, r}, Steps: memorySteps(examined.History), Similar: examined.Rewordings}
	const most = 10
	similar := strings.Fields(r.Value("similar"))
	for _, id := range similar[:min(len(similar), most)] {
		other, err := r.engine.Memories.History(r.ctx, r.caller, memory.Ref{MemoryID: id})
		listed := slices.ContainsFunc(d.Similar, func(m memory.Memory) bool { return m.ID == id }) ||
			slices.ContainsFunc(d.Rivals, func(rival memory.Rival) bool { return rival.ID == id })
		if m := other.Memory; err == nil && !listed && m.Content != "" && m.SupersededBy == "" { // it may have gone since
			d.Similar = append(d.Similar, m)
		}
	}
	return d, nil
}

func memorySteps(h memory.History) (steps []memoryStep) {
	var text string
	for i, e := range h.Events {
		step := memoryStep{What: e.Type, Author: e.Author, At: e.At}
		if now := e.Fields.Content; now != "" {
			if text == "" {
				text = now
			}
			step.Text, text = wordDiff(text, now), now
		}
		if i > 0 {
			step.Changes = words.MemoryChanges(e.Fields)
		}
		if e.Type == "updated" && e.Shareable && e.Fields == (memory.Fields{}) {
			step.What = "confirmed"
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return steps
}
