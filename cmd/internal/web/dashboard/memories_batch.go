package dashboard

import (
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
	r.canUndo(done, undoMemories(applied.Reversal), applied.Reversal.IDs()...)
	return withNotes(done, applied.Warnings), nil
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
	r.undoLog.push(r.undoKey, undoStep{
		What:   "What you forgot had replaced " + words.Count(len(stranded), "memory"),
		Button: "Bring back",
		run:    func(r *request) (string, error) { return apply(r, batch) },
	})
}
