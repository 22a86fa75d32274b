package dashboard

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"mesh/engine/memory"
	"mesh/engine/ops/review"
	"mesh/engine/ops/sharing"
	"mesh/engine/task"
)

// movingOn shows the next case after an action, unless the one on show still waits.
func movingOn(act action) action {
	return func(r *request) (string, error) {
		r.reviewed, _, _ = strings.Cut(r.Value("next"), " ")
		notice, err := act(r)
		r.next = r.ReviewLink("review", "next", r.Value("next"))
		return notice, err
	}
}

// verdict confines an action to the version that was shown, and then moves on.
func verdict(act action) action {
	return movingOn(func(r *request) (string, error) {
		r.caller.Seen = r.number("seen")
		if r.caller.Seen == 0 {
			return "", errors.New("the verdict does not say what was shown: reload the page")
		}
		return act(r)
	})
}

func resolve(resolution memory.Resolution) func(*request) error {
	return func(r *request) error {
		_, err := r.engine.Review.Resolve(r.ctx, r.caller, resolution)
		return err
	}
}

func keepSide(r *request) (string, error) {
	id := r.Value("id")
	keep := cmp.Or(memory.Keep(r.Value("keep")), memory.KeepBoth)
	if err := resolve(memory.Resolution{ContradictionID: id, Keep: keep})(r); err != nil {
		return "", err
	}
	done := "Kept both"
	if keep == memory.KeepNew || keep == memory.KeepExisting {
		done = fmt.Sprintf("Kept the %s one", keep)
	}
	r.canUndo(done, resolve(memory.Resolution{ContradictionID: id, Undo: true, Was: &keep}))
	return done, nil
}

// reopenConflict brings back a memory that lost one, whenever that was.
func reopenConflict(r *request) (string, error) {
	id := r.Value("conflict")
	if err := resolve(memory.Resolution{ContradictionID: id, Undo: true})(r); err != nil {
		return "", err
	}
	queue, err := r.engine.Review.Queue(r.ctx, r.caller, review.QueueRequest{Case: id})
	if err != nil {
		return "", err
	}
	if queue.Case == nil { // the memory that had won is out of use itself
		return "It is back in use", nil
	}
	winner := memory.KeepNew
	if queue.Case.Dispute.New.ID == r.Value("id") {
		winner = memory.KeepExisting
	}
	r.canUndo("Reopened a conflict", resolve(memory.Resolution{ContradictionID: id, Keep: winner, Was: new(memory.Keep)}))
	r.next = r.Link("review", "kind", review.Conflict, "next", id)
	return "The conflict is open again: say which one holds", nil
}

func confirmCase(r *request) (string, error) {
	return apply(r, memory.Batch{Action: memory.Confirm, Chosen: postedChoice(r)})
}

func approveCase(r *request) (string, error) {
	approved, err := r.engine.Review.Approve(r.ctx, r.caller, memory.Ref{MemoryID: r.Value("id")})
	if err != nil {
		return "", err
	}
	if approved.OfMemory != nil {
		r.canUndo("Approved a memory", undoMemories(*approved.OfMemory), approved.OfMemory.IDs()...)
	} else {
		r.canUndo("Approved a task", undoTask(*approved.OfTask), approved.OfTask.ID())
	}
	return "Approved: agents can read it", nil
}

func retireCase(r *request) (string, error) {
	done, undo, err := takeOutOfUse(r)
	if err != nil {
		return "", err
	}
	r.canUndo(done, undo, r.Value("id"))
	return done, nil
}

// takeOutOfUse retires the case's memory, or cancels its task.
func takeOutOfUse(r *request) (done string, undo func(*request) error, err error) {
	if chosen := postedChoice(r); chosen != nil {
		applied, err := r.engine.Memories.Apply(r.ctx, r.caller, memory.Batch{Action: memory.Retire, Chosen: chosen})
		return "Retired 1 memory", undoMemories(applied.Reversal), err
	}
	changed, err := r.engine.Tasks.Update(r.ctx, r.caller, task.Edit{ItemID: r.Value("id"), Status: task.Cancelled})
	return "Cancelled " + changed.Item.ShortID, undoTask(changed.Reversal), err
}

func teamVerdict(r *request) sharing.Verdict {
	return sharing.Verdict{IDs: []string{r.Value("id")}}
}

func reconsider(id string) func(*request) error {
	return func(r *request) error { return r.engine.Sharing.Reconsider(r.ctx, r.caller, id) }
}

func shareWithTeam(r *request) (string, error) {
	if _, err := r.engine.Sharing.Approve(r.ctx, r.caller, teamVerdict(r)); err != nil {
		return "", err
	}
	r.canUndo("Agreed to share", reconsider(r.Value("id")))
	return "The next sync sends it", nil
}

func keepFromTeam(r *request) (string, error) {
	if _, err := r.engine.Sharing.Decline(r.ctx, r.caller, teamVerdict(r)); err != nil {
		return "", err
	}
	r.canUndo("Kept from the team", reconsider(r.Value("id")))
	return "It stays on this machine", nil
}

// retireUnshared keeps something from the team, and takes it out of use here too.
func retireUnshared(r *request) (string, error) {
	if _, err := r.engine.Sharing.Decline(r.ctx, r.caller, teamVerdict(r)); err != nil {
		return "", err
	}
	waitAgain := reconsider(r.Value("id"))
	done, bringBack, err := takeOutOfUse(r)
	if err != nil {
		return "", errors.Join(err, waitAgain(r))
	}
	r.canUndo(done, func(r *request) error {
		if err := bringBack(r); err != nil {
			return err
		}
		return waitAgain(r)
	}, r.Value("id"))
	return done + ", and kept it from the team", nil
}
