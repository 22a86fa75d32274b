package dashboard

import (
	"errors"

	"mesh/engine/memory"
)

func memoriesPage() page {
	return page{
		Name:  "memories",
		Title: "Memories",
		Key:   "m",
		view:  viewMemories,
		actions: map[string]action{
			"add":     addMemory,
			"edit":    editMemory,
			"pin":     pinMemory,
			"confirm": confirmMemory,
			"forget":  forgetMemory,
			"replace": replaceMemory,
		},
	}
}

type memoriesView struct {
	memory.BrowsePage
	Rows     []memoryRow
	WeakRows []memoryRow
	Pager    pager
	Filtered bool
	Detail   *memoryDetail // shown in place of the list
	Gone     bool          // the memory that was asked for is not there
	Types    []memory.Type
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

// viewMemories shows the memory that the address names, or else a list.
func viewMemories(r *request) (any, error) {
	types := memory.Type("").Choices()
	if r.Value("id") == "" {
		return listMemories(r, types)
	}
	detail, err := loadMemoryDetail(r)
	if errors.Is(err, memory.ErrNotFound) {
		return memoriesView{Gone: true, Types: types}, nil
	}
	if err != nil {
		return nil, err
	}
	return memoriesView{Detail: detail, Types: types}, nil
}

func listMemories(r *request, types []memory.Type) (memoriesView, error) {
	const size = 25
	query := memory.BrowseRequest{
		Query:  r.Value("q"),
		Type:   memory.Type(r.Value("type")),
		Tag:    r.Value("tag"),
		Author: r.Value("author"),
		Only: memory.Only{
			Pinned:  r.Value("pinned") != "",
			Stale:   r.Value("stale") != "",
			Marked:  r.Value("changed") != "",
			Private: r.Value("private") == "only",
		},
	}
	filtered := query != memory.BrowseRequest{}
	query.From = r.number("from")
	query.Size = size
	found, err := r.engine.Memories.Browse(r.ctx, r.caller, query)
	if err != nil {
		return memoriesView{}, err
	}

	total := 0 // with a filter, it is not known
	if !filtered {
		total = found.Counts.Current
	}
	return memoriesView{
		BrowsePage: found,
		Rows:       memoryRows(r, found.Memories),
		WeakRows:   memoryRows(r, found.Weak),
		Pager:      r.pageOf(len(found.Memories), size, total, found.More),
		Filtered:   filtered,
		Types:      types,
	}, nil
}
