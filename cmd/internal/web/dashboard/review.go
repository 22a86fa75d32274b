package dashboard

import (
	"errors"
	"fmt"
	"slices"

	"mesh/engine/memory"
	"mesh/engine/ops/review"
	"mesh/engine/ops/sharing"
	"mesh/engine/task"
)

// reviewPage shows one case at a time. Its script writes that case's id and version into the address,
// so that a redraw never swaps the case just as a key is pressed. Only a verdict or a link moves on.
// The engine refuses a verdict on any other version.
func reviewPage() page {
	return page{
		Name:  "review",
		Title: "Review",
		Key:   "r",
		view:  viewReview,
		actions: map[string]action{
			"keep":    verdict(keepSide),
			"approve": verdict(approveCase),
			"forget":  verdict(forgetMemory),
			"cancel":  verdict(cancelCase),
			"undo":    reopenConflict,
			"share":   shareWithTeam,
			"decline": keepFromTeam,
		},
	}
}

type reviewView struct {
	review.Queue
	Case    *review.Item
	Diff    []wordRun            // of a conflict's sides
	Changed bool                 // since the person was first shown it
	Next    string               // the id of the case after it
	More    int                  // beyond those listed
	Address string               // the address that keeps showing this case
	Team    sharing.WaitingReply // what waits to be shared
}

// noCase stands in the address for an empty queue.
const noCase = "none"

func viewReview(r *request) (any, error) {
	const maxListed = 25
	queue, err := r.engine.Review.Queue(r.ctx, r.caller, maxListed)
	if err != nil {
		return nil, err
	}
	id := caseToShow(r, queue.Entries)
	item, err := r.engine.Review.Item(r.ctx, r.caller, id)
	if err != nil {
		return nil, err
	}
	view := reviewView{Queue: queue, Case: item, Next: caseAfter(queue.Entries, id), More: queue.Total - len(queue.Entries)}
	view.Team, err = r.engine.Sharing.Waiting(r.ctx, r.caller, sharing.WaitingRequest{Limit: new(maxListed)})
	if err != nil {
		return nil, err
	}

	// The address keeps the version that the person first saw. So a case that goes and comes back counts as changed.
	seen := r.number("seen")
	if item != nil {
		view.Changed = r.Value("seen") != "" && seen != item.Version
		if !view.Changed {
			seen = item.Version
		}
		if item.Dispute != nil {
			view.Diff = wordDiff(item.Dispute.Existing.Content, item.Dispute.New.Content)
		}
	}
	view.Address = r.With("id", id, "next", "", "seen", seen)
	return view, nil
}

// caseToShow is the case that the address names, or else the one that was due next, or else the first.
func caseToShow(r *request, queue []review.Entry) string {
	if id := r.Value("id"); id != "" {
		return id
	}
	if len(queue) == 0 {
		return noCase
	}
	if next := r.Value("next"); indexOfCase(queue, next) >= 0 { // settling one conflict can end others
		return next
	}
	return queue[0].ID
}

// caseAfter wraps round at the end of the queue. It returns "" if there is no other case.
func caseAfter(queue []review.Entry, id string) string {
	if len(queue) == 0 {
		return ""
	}
	next := queue[(indexOfCase(queue, id)+1)%len(queue)].ID
	if next == id {
		return ""
	}
	return next
}

func indexOfCase(queue []review.Entry, id string) int {
	return slices.IndexFunc(queue, func(entry review.Entry) bool { return entry.ID == id })
}

var errNotSeen = errors.New("the verdict does not say what was shown: reload the page")

// verdict confines an action to the version that was shown, and then moves on.
func verdict(act action) action {
	return func(r *request) (string, error) {
		r.caller.Seen = r.number("seen")
		if r.caller.Seen == 0 {
			return "", errNotSeen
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
	if err != nil {
		return "", err
	}
	if keep == memory.KeepNew || keep == memory.KeepExisting {
		return fmt.Sprintf("Kept the %s one", keep), nil
	}
	return "Kept both", nil
}

func reopenConflict(r *request) (string, error) {
	_, err := r.engine.Review.Resolve(r.ctx, r.caller, memory.Resolution{ContradictionID: r.Value("id"), Undo: true})
	if err != nil {
		return "", err
	}
	r.next = r.Link("review", "next", r.Value("id"))
	return "The conflict is open again", nil
}

func approveCase(r *request) (string, error) {
	_, err := r.engine.Review.Approve(r.ctx, r.caller, memory.Ref{MemoryID: r.Value("id")})
	if err != nil {
		return "", err
	}
	return "Approved", nil
}

func cancelCase(r *request) (string, error) {
	_, err := r.engine.Tasks.Update(r.ctx, r.caller, task.Edit{ItemID: r.Value("id"), Status: task.Cancelled})
	if err != nil {
		return "", err
	}
	return "Cancelled", nil
}
