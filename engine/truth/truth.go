// Package truth keeps the verdicts on a store's memories level with a work tree.
//
// The anchor package reaches a verdict. This one caches it with the stamps of the files that it depends on,
// so that while nothing changes, a read costs one query and a look at those files' times.
package truth

import (
	"context"
	"slices"
	"sync"
	"time"

	"mesh/engine/anchor"
	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/stamp"
)

// Cache is what a process keeps of one store between calls. Its zero value is ready to use.
type Cache struct {
	anchor.Cache

	mu      sync.Mutex
	watched map[string]watchList // by work tree
}

// Checker judges a store's memories against one work tree, for one call.
type Checker struct {
	DB       *store.DB
	Worktree string
	Repo     *git.Repo
	Cache    *Cache
	Code     anchor.Index   // may be nil
	Monitor  *stamp.Monitor // may be nil
}

// Effort is how much a caller can afford to wait for.
type Effort int

const (
	// ForReply leaves the commits behind many new marks for Explain, and a long backlog for later calls.
	ForReply Effort = iota
	// AfterImport leaves no backlog, which each of the next replies would have to wait for.
	AfterImport
	// InBackground does everything.
	InBackground
)

// How long a reply waits for verdicts, and for the anchors of memories that came without.
const (
	judgingBudget  = 20 * time.Second
	derivingBudget = 3 * time.Second
	writeWait      = 500 * time.Millisecond
)

// Check brings the verdicts up to date. What it has no time for stays due, and readers are told so.
func (c *Checker) Check(ctx context.Context, effort Effort) error {
	due, err := c.sweep(ctx)
	if err != nil {
		return err
	}
	if due {
		if err := c.newPass(effort).run(ctx); err != nil {
			return err
		}
	}
	if effort == InBackground {
		return c.explainAll(ctx)
	}
	return nil
}

// run judges first, so that finding anchors for a backlog never holds up a mark.
func (p *pass) run(ctx context.Context) error {
	if err := p.within(ctx, judgingBudget, p.judgeDue); err != nil {
		return err
	}
	if err := p.within(ctx, derivingBudget, p.deriveDue); err != nil {
		return err
	}
	return p.within(ctx, judgingBudget, p.judgeDue)
}

// Explain finds the commit and the changed lines for the marks on some memories.
func (c *Checker) Explain(ctx context.Context, ids []string) error {
	rows, err := c.rows("AND level > 0 AND NOT traced AND memory IN (SELECT value FROM json_each(?))", store.List(ids))
	if err != nil || len(rows) == 0 {
		return err
	}
	p := c.newPass(InBackground)
	return p.judge(ctx, c.tree(ctx), rows)
}

// explainAll is Explain for every mark that lacks its commit.
func (c *Checker) explainAll(ctx context.Context) error {
	ids, err := store.All(c.DB, store.Column[string], "SELECT memory FROM verdicts WHERE worktree = ? AND level > 0 AND NOT traced", c.Worktree)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(ids, batchSize) {
		if err := c.Explain(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

func (c *Checker) tree(ctx context.Context) *anchor.Tree {
	return anchor.NewTree(ctx, c.Repo, git.WorkTree, &c.Cache.Cache)
}
