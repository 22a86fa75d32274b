package dashboard

import (
	"cmp"
	"slices"
	"strings"

	"mesh/cmd/internal/words"
	"mesh/engine/memory"
)

type memoryDetail struct {
	memory.Detail
	Row     memoryRow
	Steps   []memoryStep    // latest first
	Similar []memory.Memory // as the engine reported them when it was added
}

// memoryStep is an event in a memory's history, in words.
type memoryStep struct {
	What, Author string
	At           engineTime
	Text         []wordRun
	Changes      []string
}

func loadMemoryDetail(r *request) (*memoryDetail, error) {
	loaded, err := r.engine.Memories.Detail(r.ctx, r.caller, memory.Ref{MemoryID: r.Value("id")})
	if err != nil {
		return nil, err
	}
	rows, err := memoryRows(r, []memory.Memory{loaded.Memory})
	if err != nil {
		return nil, err
	}
	detail := &memoryDetail{
		Detail:  loaded,
		Row:     rows[0],
		Steps:   memorySteps(loaded.History),
		Similar: loaded.Rewordings,
	}
	const maxSimilar = 10
	for _, id := range window(strings.Fields(r.Value("similar")), 0, maxSimilar) {
		detail.addSimilar(r, id)
	}
	return detail, nil
}

// addSimilar lists a memory that the address calls similar, unless it is on the page already or has gone since.
func (d *memoryDetail) addSimilar(r *request, id string) {
	history, err := r.engine.Memories.History(r.ctx, r.caller, memory.Ref{MemoryID: id})
	if err != nil {
		return
	}
	other := history.Memory
	isCurrent := other.Content != "" && other.SupersededBy == ""
	isListed := slices.ContainsFunc(d.Similar, func(m memory.Memory) bool { return m.ID == id })
	isRival := slices.ContainsFunc(d.Rivals, func(rival memory.Rival) bool { return rival.ID == id })
	if isCurrent && !isListed && !isRival {
		d.Similar = append(d.Similar, other)
	}
}

// memorySteps describes a history, latest first. Each new text is shown as a diff from the one before.
func memorySteps(history memory.History) []memoryStep {
	var steps []memoryStep
	previous := ""
	for i, event := range history.Events {
		step := memoryStep{What: event.Type, Author: event.Author, At: event.At}
		if text := event.Fields.Content; text != "" {
			step.Text = wordDiff(cmp.Or(previous, text), text)
			previous = text
		}
		if i > 0 {
			step.Changes = words.MemoryChanges(event.Fields)
		}
		if event.Fields.SupersededBy == memory.Nothing {
			step.What = "retired"
		}
		changedNothing := event.Shareable && event.Fields == memory.Fields{}
		if event.Type == "updated" && changedNothing {
			step.What = "confirmed"
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return steps
}
