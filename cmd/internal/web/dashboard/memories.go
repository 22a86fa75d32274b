package dashboard

import (
	"cmp"
	"errors"
	"slices"

	"mesh/engine/memory"
	"mesh/engine/ops/reports"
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
			"apply":   applyToMemories,
			"forget":  forgetMemories,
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
}

// memoryRow is a memory with the request that its links and forms are made from.
type memoryRow struct {
	memory.Memory
	At      *request
	LeftOut memory.Obstacle // why the brief does not have it, though it is pinned
}

func memoryRows(r *request, memories []memory.Memory) (rows []memoryRow, err error) {
	var pins reports.Pins
	if slices.ContainsFunc(memories, func(m memory.Memory) bool { return m.Pinned }) {
		pins, err = r.engine.Reports.Pins(r.ctx, r.caller)
		if err != nil {
			return nil, err
		}
	}
	for _, m := range memories {
		rows = append(rows, memoryRow{Memory: m, At: r, LeftOut: pins.LeftOut[m.ID]})
	}
	return rows, nil
}

// viewMemories shows the memory that the address names, or else a list.
func viewMemories(r *request) (any, error) {
	if r.Value("id") == "" {
		return listMemories(r)
	}
	detail, err := loadMemoryDetail(r)
	if errors.Is(err, memory.ErrNotFound) {
		return memoriesView{Gone: true}, nil
	}
	if err != nil {
		return nil, err
	}
	return memoriesView{Detail: detail}, nil
}

func listMemories(r *request) (memoriesView, error) {
	const usualSize, largestSize = 25, 100
	query := memory.BrowseRequest{
		Query:    r.Value("q"),
		Type:     memory.Type(r.Value("type")),
		Tag:      r.Value("tag"),
		Author:   r.Value("author"),
		OutOfUse: r.Value("retired") != "",
		Only: memory.Only{
			Pinned:  r.Value("pinned") != "",
			Stale:   r.Value("stale") != "",
			Marked:  r.Value("changed") != "",
			Private: r.Value("private") == "only",
		},
	}
	filtered := query != memory.BrowseRequest{}
	query.Sort = memory.Order(r.Value("sort"))
	query.From = r.number("from")
	query.Size = min(cmp.Or(r.number("size"), usualSize), largestSize)
	found, err := r.engine.Memories.Browse(r.ctx, r.caller, query)
	if err != nil {
		return memoriesView{}, err
	}
	rows, err := memoryRows(r, slices.Concat(found.Memories, found.Weak))
	if err != nil {
		return memoriesView{}, err
	}
	shown := len(found.Memories)
	return memoriesView{
		BrowsePage: found,
		Rows:       rows[:shown],
		WeakRows:   rows[shown:],
		Pager:      r.pageAt("from", found.From, shown, query.Size, found.Total, found.From+query.Size < found.Total),
		Filtered:   filtered,
	}, nil
}

// Orders lists the ways to sort.
func (memoriesView) Orders() []memory.Order { return memory.Newest.Choices() }
