package truth

import (
	"encoding/json"
	"slices"
	"strings"

	"mesh/engine/anchor"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// row is a memory's verdict in one work tree, with what it takes to reach the next.
type row struct {
	memory string
	anchor.Anchored
	anchored    bool // Set is for the memory as it stands
	confirmedAt store.Time

	due         int64
	level       anchor.Level
	state       anchor.Hash
	since       store.Time
	traced      bool
	uncommitted bool
	reason      string
	places      []anchor.Place
	seenOn      string
}

// rows reads the work tree's verdicts that meet some conditions, each led by AND.
func (c *Checker) rows(conditions string, args ...any) ([]*row, error) {
	const query = `SELECT memory, content, files, memories.anchors, verdicts.anchors, confirmed_at,
		due, level, state, since, traced, uncommitted, reason, seen_on
		FROM verdicts CROSS JOIN memories ON id = memory WHERE worktree = ? `
	return store.All(c.DB, scanRow, query+conditions, append([]any{c.Worktree}, args...)...)
}

func scanRow(from store.Row) (*row, error) {
	r := &row{}
	var own, derived string
	err := from.Scan(&r.memory, store.Text(&r.Text), store.Lines(&r.Files), store.Text(&own), store.Text(&derived), &r.confirmedAt,
		&r.due, &r.level, &r.state, &r.since, &r.traced, &r.uncommitted, store.Text(&r.reason), store.Text(&r.seenOn))
	if err != nil {
		return nil, err
	}
	// A Mesh that knows nothing of anchors may have confirmed the memory since they were set.
	for _, stored := range []string{own, derived} {
		if set, ok := anchor.Decode(stored, r.Fact); ok && set.At >= r.confirmedAt.Local().Unix() {
			r.Set = set
			r.anchored = true
			break
		}
	}
	return r, nil
}

// take makes a verdict the row's. A reason that was traced to a commit is kept for as long as the code stays as it is.
func (r *row) take(v anchor.Verdict, branch string) {
	r.places = v.Places
	isSame := v.State == r.state
	if isSame && r.traced && !r.uncommitted && r.level == v.Level && r.seenOn == branch {
		return
	}
	if v.Level > r.level {
		r.since = store.Now()
	}
	r.level = v.Level
	r.state = v.State
	r.reason = fit(v.Reason)
	r.traced = false
	r.uncommitted = false
	if v.Level == anchor.Holds {
		r.seenOn = branch
	}
}

// trace adds the commit and the lines to the reason, or finds that the work tree never had the memory's code.
func (r *row) trace(v anchor.Verdict, branch string) error {
	change, err := v.Trace()
	if err != nil {
		return err
	}
	r.traced = true
	if !change.Seen && r.seenOn != branch {
		r.level = anchor.Elsewhere
		r.reason = "it was learned on code that this checkout does not have, so pull or merge before you correct it"
		return nil
	}

	r.seenOn = branch
	r.uncommitted = change.Uncommitted
	if origin := change.Describe(); origin != "" {
		r.reason += " (" + origin + ")"
	}
	if lines := guard.Bounded(strings.Join(change.Lines, "\n"), guard.MaxText); lines.String() != "" && !lines.GivesOrders() {
		r.reason += "\n" + lines.String()
	}
	return nil
}

// fit guards a reason, since the names of files and symbols are a stranger's text too.
func fit(reason string) string {
	text := guard.Bounded(reason, guard.MaxText)
	if text.GivesOrders() {
		return "its code has changed"
	}
	return guard.OneLine(text.String())
}

// dependencies lists what the verdict depends on besides its places.
func (r *row) dependencies(v anchor.Verdict) []string {
	paths := v.Watch
	if v.FollowsHead || r.uncommitted || r.level == anchor.Elsewhere {
		paths = append(paths, theHead)
	}
	if v.FollowsEdits {
		paths = append(paths, anyEdits)
	}
	return paths
}

// write stores the verdict. A memory that rests on nothing needs none.
func (r *row) write(tx *store.Tx, worktree string) error {
	if len(r.Set.Anchors) == 0 && len(r.places) == 0 {
		return tx.Exec("DELETE FROM verdicts WHERE worktree = ? AND memory = ?", worktree, r.memory)
	}
	hasSecret := func(place anchor.Place) bool { return guard.HasSecret(place.Path) }
	places, err := json.Marshal(slices.DeleteFunc(slices.Clone(r.places), hasSecret))
	if err != nil {
		return err
	}
	const put = `INSERT INTO verdicts (worktree, memory, due, level, state, since, traced, uncommitted, reason, places, seen_on)
		VALUES (?1, ?2, 0, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT DO UPDATE
		SET (due, level, state, since, traced, uncommitted, reason, places, seen_on) = (0, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)`
	return tx.Exec(put, worktree, r.memory, int(r.level), int64(r.state), r.since, r.traced, r.uncommitted,
		store.Derived(r.reason), store.Derived(places), store.Derived(r.seenOn))
}
