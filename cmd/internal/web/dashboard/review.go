package dashboard

import (
	"slices"
	"strings"

	"mesh/engine/ops/review"
	"mesh/engine/task"
)

// reviewPage shows one case at a time. Its script writes that case's key and version into the address,
// so that a redraw never swaps the case just as a key is pressed. Only a verdict or a link moves on.
// The engine refuses a verdict on any other version.
func reviewPage() page {
	return page{
		Name:  "review",
		Title: "Review",
		Key:   "r",
		view:  viewReview,
		actions: map[string]action{
			"keep":         verdict(keepSide),
			"confirm":      verdict(confirmCase),
			"approve":      verdict(approveCase),
			"retire":       verdict(retireCase),
			"forget":       verdict(forgetMemories),
			"share":        verdict(shareWithTeam),
			"decline":      verdict(keepFromTeam),
			"withdraw":     verdict(retireUnshared),
			"correct":      movingOn(editMemory),
			"correct-task": movingOn(editTask),
			"apply":        movingOn(applyToMemories),
			"reopen":       reopenConflict,
		},
	}
}

type reviewView struct {
	review.Queue
	Tabs    []reviewTab
	Pager   pager
	Diff    []wordRun // of a conflict's sides
	Changed bool      // since the person was first shown it
	Address string    // the address that keeps showing this case
}

// reviewTab narrows the queue to one kind, or with none shows all.
type reviewTab struct {
	Kind  review.Kind
	Count int
}

// noCase stands in the address for an empty queue.
const noCase = "none"

func viewReview(r *request) (any, error) {
	const size = 25
	queue, err := r.engine.Review.Queue(r.ctx, r.caller, review.QueueRequest{
		Kind: review.Kind(r.Value("kind")),
		Case: r.Value("id"),
		Next: strings.Fields(r.Value("next")),
		From: r.number("from"),
		Size: size,
	})
	if err != nil {
		return nil, err
	}
	view := reviewView{Queue: queue, Tabs: reviewTabs(r, queue.Counts), Pager: queuePager(r, queue, size)}

	// The address keeps the version that the person first saw. So a case that goes and comes back counts as changed.
	key := r.Value("id")
	seen := r.number("seen")
	if shown := queue.Case; shown != nil {
		key = shown.Key
		view.Changed = r.Value("seen") != "" && seen != shown.Version
		if !view.Changed {
			seen = shown.Version
		}
		if shown.Dispute != nil {
			view.Diff = wordDiff(shown.Dispute.Existing.Content, shown.Dispute.New.Content)
		}
	}
	if key == "" {
		key = noCase
	}
	view.Address = r.With("id", key, "next", "", "from", "", "seen", seen)
	return view, nil
}

func reviewTabs(r *request, counts review.Counts) []reviewTab {
	tabs := []reviewTab{{Count: counts.Total()}}
	for _, kind := range review.Conflict.Choices() {
		if counts[kind] > 0 || string(kind) == r.Value("kind") {
			tabs = append(tabs, reviewTab{kind, counts[kind]})
		}
	}
	return tabs
}

// queuePager leads to the first case of each page.
func queuePager(r *request, queue review.Queue, size int) pager {
	p := pager{First: queue.From + 1, Last: queue.From + len(queue.Entries), Total: queue.Total}
	if queue.From > 0 {
		p.Previous = r.ReviewLink("review", "from", queue.From-size)
	}
	if queue.From+size < queue.Total {
		p.Next = r.ReviewLink("review", "from", queue.From+size)
	}
	return p
}

// ReviewLink is Link, in the same part of the queue.
func (r *request) ReviewLink(page string, parameters ...any) string {
	return r.Link(page, append([]any{"kind", r.Value("kind")}, parameters...)...)
}

// Onward lists the cases to show after an action, in order of preference. One that is only corrected may still wait.
func (v reviewView) Onward() string {
	if v.Case == nil {
		return v.Following
	}
	return v.Case.Key + " " + v.Following
}

// HasDoubts reports whether the page lists any fact in doubt. Only those can be settled together, unopened.
func (v reviewView) HasDoubts() bool {
	return slices.ContainsFunc(v.Entries, func(e review.Entry) bool { return e.Kind == review.Doubt })
}

// NoParent is for the dialog of a task, whose goal is not on show here.
func (reviewView) NoParent() task.Item { return task.Item{} }
