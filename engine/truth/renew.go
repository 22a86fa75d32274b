package truth

import (
	"context"
	"slices"

	"mesh/engine/anchor"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Renewal is the anchors of a memory that is being stated now, found before its transaction. A nil one has none.
type Renewal struct {
	checker *Checker
	found   anchor.Found
	branch  string
	watches []watch
}

// Renew finds a fact's anchors in the work tree. id is empty for a memory that is not stored yet.
func (c *Checker) Renew(ctx context.Context, id string, fact anchor.Fact) (*Renewal, error) {
	if c == nil {
		return nil, nil
	}
	if id != "" {
		marks, err := Marks(c.DB, c.Worktree, []string{id})
		if err != nil {
			return nil, err
		}
		fact.Moved = map[string]string{}
		for _, place := range marks[id].Places {
			fact.Moved[place.Cited] = place.Path
		}
	}

	tree := c.tree(ctx)
	tree.Index = c.Code
	found, err := anchor.Find(tree, fact)
	if err != nil {
		// A memory is worth more than its anchors, which a later check finds from its commit.
		return nil, ctx.Err()
	}

	r := &Renewal{checker: c, found: found[0]}
	if len(r.found.Places) > 0 {
		r.branch = c.branch(ctx)
		r.watches = c.newStamper(ctx, tree.Started).watches(r.found.Places, nil)
	}
	return r, nil
}

// Anchors gives the value of the memory's column, for a change at some time.
func (r *Renewal) Anchors(at store.Time) guard.Text {
	if r == nil {
		return guard.Text{}
	}
	set := r.found.Set
	set.At = at.Local().Unix()
	return guard.Bounded(set.Encode(), guard.MaxText)
}

// Record notes that the memory holds in the work tree now, which clears any mark. It follows the write of the memory's row.
func (r *Renewal) Record(tx *store.Tx, id string, num int64) error {
	if r == nil {
		return nil
	}
	c := r.checker
	// The next sweep would find nothing to do for this memory, and would have to write to say so.
	const passOver = `UPDATE verdict_cursors SET through = ?2 WHERE worktree = ?1 AND through < ?2
		AND through >= (SELECT ifnull(max(num), 0) FROM memories WHERE num < ?2)`
	if err := tx.Exec(passOver, c.Worktree, num); err != nil {
		return err
	}

	held := row{memory: id, Anchored: anchor.Anchored{Set: r.found.Set}, places: r.found.Places, seenOn: r.branch}
	if err := held.write(tx, c.Worktree); err != nil {
		return err
	}
	w := &watcher{tx: tx, worktree: c.Worktree}
	if len(r.watches) > 0 {
		var err error
		w, err = c.newWatcher(tx)
		if err != nil {
			return err
		}
	}
	if err := w.set(id, r.watches); err != nil {
		return err
	}

	// Only a verdict knows which files a glob makes it depend on.
	if slices.ContainsFunc(r.found.Set.Anchors, func(a anchor.Anchor) bool { return a.Kind == anchor.OnGlob }) {
		return tx.Exec("UPDATE verdicts SET due = 1 WHERE worktree = ? AND memory = ?", c.Worktree, id)
	}
	return nil
}

// Reset drops the marks on a memory that was reworded or confirmed, in every work tree, and has each judge it anew.
func Reset(tx *store.Tx, id string) error {
	if err := tx.Exec("DELETE FROM memory_commits WHERE memory = ?", id); err != nil {
		return err
	}
	if err := tx.Exec("DELETE FROM verdicts WHERE memory = ?", id); err != nil {
		return err
	}
	return tx.Exec("INSERT INTO verdicts (worktree, memory) SELECT worktree, ? FROM verdict_cursors", id)
}
