package truth

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"mesh/engine/anchor"
	"mesh/engine/concurrent"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/stamp"
)

// batchSize is how many verdicts are reached and saved together, so that a hook that runs out of time keeps most of its work.
const batchSize = 200

// fewMarks is how many new marks a reply traces to their commits unasked.
const fewMarks = 8

// pass is one run through the verdicts that are due.
type pass struct {
	*Checker
	effort Effort
	traced int
}

func (c *Checker) newPass(effort Effort) *pass { return &pass{Checker: c, effort: effort} }

// within runs work on a budget, and takes running out of it for no failure. A caller with a deadline keeps half of its time.
func (p *pass) within(ctx context.Context, budget time.Duration, work func(context.Context) error) error {
	if p.effort != ForReply {
		return work(ctx)
	}
	if deadline, ok := ctx.Deadline(); ok {
		budget = min(budget, time.Until(deadline)/2)
	}
	limited, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	err := work(limited)
	if limited.Err() != nil && !errors.Is(err, store.ErrBusy) {
		return ctx.Err()
	}
	return err
}

// dueIDs lists the memories that are due, those of one file together. The sidecar starts from the
// other end, so that it and a reader that it meets do not do the same work.
func (p *pass) dueIDs() ([]string, error) {
	const query = `SELECT memory FROM verdicts WHERE worktree = ? AND due > 0
		ORDER BY (SELECT min(watched) FROM watches WHERE watches.memory = verdicts.memory AND about) DESC`
	ids, err := store.All(p.DB, store.Column[string], query, p.Worktree)
	if p.effort == InBackground {
		slices.Reverse(ids)
	}
	return ids, err
}

// judgeDue judges the due memories that have anchors.
func (p *pass) judgeDue(ctx context.Context) error {
	ids, err := p.dueIDs()
	if err != nil {
		return err
	}
	tree := p.tree(ctx)
	for batch := range slices.Chunk(ids, batchSize) {
		rows, err := p.rows("AND due > 0 AND memory IN (SELECT value FROM json_each(?))", store.List(batch))
		if err != nil {
			return err
		}
		if err := p.judge(ctx, tree, rows); err != nil {
			return err
		}
		tree.DropFiles()
	}
	return nil
}

func (p *pass) judge(ctx context.Context, tree *anchor.Tree, rows []*row) error {
	rows = slices.DeleteFunc(rows, func(r *row) bool { return !r.anchored })
	if len(rows) == 0 {
		return nil
	}
	facts := make([]anchor.Anchored, len(rows))
	for i, r := range rows {
		facts[i] = r.Anchored
	}
	verdicts, err := anchor.Judge(tree, facts...)
	if err != nil {
		return err
	}

	branch := p.branch(ctx)
	var tracing concurrent.Group
	tracing.SetLimit(runtime.GOMAXPROCS(0))
	for i, r := range rows {
		r.take(verdicts[i], branch)
		if p.shouldTrace(r, branch) {
			tracing.Go(func() error { return r.trace(verdicts[i], branch) })
		}
	}
	if err := tracing.Wait(); err != nil {
		return err
	}

	stamps := p.newStamper(ctx, tree.Started)
	watches := make([][]watch, len(rows))
	for i, r := range rows {
		watches[i] = stamps.watches(r.places, r.dependencies(verdicts[i]))
	}
	return p.DB.WriteUnsynced(writeWait, func(tx *store.Tx) error { return p.save(tx, rows, watches) })
}

// shouldTrace is true whenever only history can tell whether the code has changed here, or has yet to arrive.
func (p *pass) shouldTrace(r *row, branch string) bool {
	if r.level == anchor.Holds || r.traced {
		return false
	}
	p.traced++
	return r.seenOn != branch || p.effort == InBackground || p.traced <= fewMarks
}

// branch is never empty, which stands for a memory whose code was not seen here.
func (c *Checker) branch(ctx context.Context) string { return cmp.Or(c.Repo.Branch(ctx), "HEAD") }

func (p *pass) save(tx *store.Tx, rows []*row, watches [][]watch) error {
	w, err := p.newWatcher(tx)
	if err != nil {
		return err
	}
	for i, r := range rows {
		// Otherwise the memory or its files have changed meanwhile, or another process was quicker.
		const unchanged = `SELECT TRUE FROM verdicts JOIN memories ON id = memory
			WHERE worktree = ? AND memory = ? AND due = ? AND confirmed_at = ?`
		current, err := store.Value[bool](tx, unchanged, p.Worktree, r.memory, r.due, r.confirmedAt)
		if err != nil {
			return err
		}
		if !current {
			continue
		}
		if err := r.write(tx, p.Worktree); err != nil {
			return err
		}
		if err := w.set(r.memory, watches[i]); err != nil {
			return err
		}
	}
	return nil
}

// stamper stamps each path once, after it was read.
type stamper struct {
	stampOf func(path string) stamp.Stamp
	known   map[string]stamp.Stamp
}

func (c *Checker) newStamper(ctx context.Context, readSince time.Time) *stamper {
	return &stamper{func(path string) stamp.Stamp { return c.stampOf(ctx, path, readSince) }, map[string]stamp.Stamp{}}
}

func (s *stamper) watches(places []anchor.Place, others []string) (watches []watch) {
	for _, place := range places {
		watches = append(watches, s.watch(place.Path, true)...)
	}
	for _, path := range others {
		watches = append(watches, s.watch(path, false)...)
	}
	return watches
}

// watch follows one path. One that holds a secret may not be stored, so every commit and edit stands in for it.
func (s *stamper) watch(path string, about bool) []watch {
	if _, known := s.known[path]; !known {
		if guard.HasSecret(path) {
			return s.watches(nil, []string{theHead, anyEdits})
		}
		s.known[path] = s.stampOf(path)
	}
	return []watch{{path, s.known[path], about}}
}
