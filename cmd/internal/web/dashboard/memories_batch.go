package dashboard

import (
	"fmt"
	"strings"

	"mesh/cmd/internal/words"
	"mesh/engine/memory"
)

// choiceOf is how a form names a memory, along with the text that it showed.
func choiceOf(m memory.Memory) string { return m.ID + "." + m.Wording() }

// postedChoice reads the memories that a row's buttons or the ticked boxes name.
func postedChoice(r *request) []memory.Chosen {
	var chosen []memory.Chosen
	for _, value := range r.Form["chosen"] {
		id, wording, _ := strings.Cut(value, ".")
		chosen = append(chosen, memory.Chosen{ID: id, Wording: wording})
	}
	return chosen
}

func pastTense(action memory.Action) string {
	switch action {
	case memory.Confirm:
		return "Confirmed"
	case memory.Pin:
		return "Pinned"
	case memory.Unpin:
		return "Unpinned"
	case memory.AddTags:
		return "Tagged"
	case memory.RemoveTags:
		return "Untagged"
	case memory.Retire:
		return "Retired"
	}
	return "Brought back"
}

// applyToMemories carries out the action of the button that was pressed.
func applyToMemories(r *request) (string, error) {
	return apply(r, memory.Batch{Action: memory.Action(r.Value("do")), Chosen: postedChoice(r), Tags: r.list("tags", ",")})
}

func apply(r *request, batch memory.Batch) (string, error) {
	applied, err := r.engine.Memories.Apply(r.ctx, r.caller, batch)
	if err != nil {
		return "", err
	}
	if len(applied.Changed) == 0 {
		return "Nothing was changed", nil
	}
	done := pastTense(batch.Action) + " " + words.Count(len(applied.Changed), "memory")
	r.canUndo(done, undoMemories(applied.Reversal))
	if batch.Action != memory.Pin {
		return withNotes(done, applied.Warnings), nil
	}
	var ids []string
	for _, m := range applied.Changed {
		ids = append(ids, m.ID)
	}
	return withNotes(done, append(pinNotes(r, ids...), applied.Warnings...)), nil
}

// pinNotes tells whether the brief has some memories that were just pinned, and what it has no room for.
func pinNotes(r *request, ids ...string) []string {
	pins, err := r.engine.Reports.Pins(r.ctx, r.caller)
	if err != nil {
		return []string{"the brief could not be checked: " + err.Error()}
	}
	leftOut := map[memory.Obstacle]int{}
	for _, id := range ids {
		if obstacle, found := pins.LeftOut[id]; found {
			leftOut[obstacle]++
			delete(pins.LeftOut, id)
		}
	}
	subject := func(n int) string {
		if len(ids) == 1 {
			return "it"
		}
		return fmt.Sprintf("%d of them", n)
	}
	budget := fmt.Sprintf("in the brief's %d tokens", pins.Budget)
	const advice = ": unpin or shorten some, or raise max_tokens under [brief] in .mesh.toml"

	var notes []string
	if len(leftOut) == 0 {
		notes = append(notes, "the brief has "+subject(len(ids)))
	}
	for _, obstacle := range []memory.Obstacle{memory.IsPrivate, memory.IsStale, memory.IsElsewhere} {
		if n := leftOut[obstacle]; n > 0 {
			notes = append(notes, fmt.Sprintf("the brief leaves %s out, as %s", subject(n), obstacle))
		}
	}
	if n := leftOut[memory.NoRoom]; n > 0 {
		return append(notes, subject(n)+" "+doesNot(n)+" fit "+budget+advice)
	}
	if n := countWithoutRoom(pins.LeftOut); n > 0 {
		notes = append(notes, words.Count(n, "other pin")+" "+doesNot(n)+" fit "+budget+advice)
	}
	return notes
}

func doesNot(n int) string {
	if n == 1 {
		return "does not"
	}
	return "do not"
}

func countWithoutRoom(leftOut map[string]memory.Obstacle) (n int) {
	for _, obstacle := range leftOut {
		if obstacle == memory.NoRoom {
			n++
		}
	}
	return n
}

func forgetMemories(r *request) (string, error) {
	out, err := r.engine.Memories.ForgetChosen(r.ctx, r.caller, postedChoice(r))
	if err != nil {
		return "", err
	}
	if r.Value("leave") != "" {
		r.next = r.Link("memories")
	}
	notice := "Forgotten"
	if out.Count > 1 {
		notice += ": " + words.Count(out.Count, "memory")
	}
	if len(out.Stranded) > 0 {
		offerToRestore(r, out.Stranded)
	}
	return withNotes(notice, out.Warnings), nil
}

// offerToRestore takes the place of an Undo, which forgetting has none of.
func offerToRestore(r *request, stranded []memory.Memory) {
	batch := memory.Batch{Action: memory.Restore}
	for _, m := range stranded {
		batch.Chosen = append(batch.Chosen, memory.Chosen{ID: m.ID})
	}
	r.undoLog.push(r.Project, undoStep{
		What:   "What you forgot had replaced " + words.Count(len(stranded), "memory"),
		Button: "Bring back",
		run:    func(r *request) (string, error) { return apply(r, batch) },
	})
}
