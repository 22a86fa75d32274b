package dashboard

import (
	"errors"
	"fmt"
	"slices"

	"mesh/engine/memory"
	"mesh/engine/ops/review"
	"mesh/engine/task"
)

// The review page shows one case. Its script writes that case's id and version into the address, so a redraw never
// brings another under the keys; only a verdict or a link moves on. The engine refuses a verdict on any other version.
func reviewPage() page {
	return page{Name: "review", Title: "Review", Key: "r", view: viewReview, actions: map[string]func(*request) (string, error){
		"keep": verdict(keepSide), "approve": verdict(approveCase), "forget": verdict(forgetMemory), "cancel": verdict(cancelCase), "undo": reopenConflict,
	}}
}

type reviewView struct {
	review.Queue
	Case    *review.Item
	Diff    []wordRun // of a conflict's sides
	Changed bool      // since the person was first shown it
	Next    string    // the id of the case after it
	More    int       // beyond those listed
	Address string    // that goes on showing this
}

// noCase stands in the address for an empty queue.
const noCase = "none"

func viewReview(r *request) (any, error) {
	queue, err := r.engine.Review.Queue(r.ctx, r.caller, 25)
	if err != nil {
		return nil, err
	}
	view, id := reviewView{Queue: queue, More: queue.Total - len(queue.Entries)}, r.Value("id")
	place := func(id string) int {
		return slices.IndexFunc(queue.Entries, func(m review.Entry) bool { return m.ID == id })
	}
	if id == "" {
		if id = noCase; len(queue.Entries) > 0 {
			id = queue.Entries[max(0, place(r.Value("next")))].ID // settling one conflict can end others
		}
	}
	if n := len(queue.Entries); n > 0 && queue.Entries[(place(id)+1)%n].ID != id {
		view.Next = queue.Entries[(place(id)+1)%n].ID
	}
	view.Address = r.With("id", id, "next", "", "seen", r.number("seen")) // a case that is gone has changed, should it come back
	if view.Case, err = r.engine.Review.Item(r.ctx, r.caller, id); view.Case == nil || err != nil {
		return view, err
	}
	if view.Changed = r.Value("seen") != "" && r.number("seen") != view.Case.Version; !view.Changed {
		view.Address = r.With("id", id, "next", "", "seen", view.Case.Version)
	}
	if d := view.Case.Dispute; d != nil {
		view.Diff = wordDiff(d.Existing.Content, d.New.Content)
	}
	return view, nil
}

// verdict confines an action to the version that was shown, and then moves on.
func verdict(act func(*request) (string, error)) func(*request) (string, error) {
	return func(r *request) (string, error) {
		if r.caller.Seen = r.number("seen"); r.caller.Seen == 0 {
			return "", errors.New("the verdict does not say what was shown: reload the page")
		}
		undo := ""
		if r.Value("keep") != "" {
			undo = r.Value("id")
		}
		r.next = r.Link("review", "next", r.Value("next"), "undo", undo)
		return act(r)
	}
}

func keepSide(r *request) (string, error) {
	keep := memory.Keep(r.Value("keep"))
	_, err := r.engine.Review.Resolve(r.ctx, r.caller, memory.Resolution{ContradictionID: r.Value("id"), Keep: keep})
	if keep == memory.KeepNew || keep == memory.KeepExisting {
		return fmt.Sprintf("Kept the %s one", keep), err
	}
	return "Kept both", err
}

func reopenConflict(r *request) (string, error) {
	_, err := r.engine.Review.Resolve(r.ctx, r.caller, memory.Resolution{ContradictionID: r.Value("id"), Undo: true})
	r.next = r.Link("review", "next", r.Value("id"))
	return "The conflict is open again", err
}

func approveCase(r *request) (string, error) {
	_, err := r.engine.Review.Approve(r.ctx, r.caller, memory.Ref{MemoryID: r.Value("id")})
	return "Approved", err
}

func cancelCase(r *request) (string, error) {
	_, err := r.engine.Tasks.Update(r.ctx, r.caller, task.Edit{ItemID: r.Value("id"), Status: task.Cancelled})
	return "Cancelled", err
}
