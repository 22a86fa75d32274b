package truth

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"mesh/engine/internal/store"
	"mesh/engine/stamp"
)

// Two things that a verdict can depend on are no files. No path starts as these do.
const (
	theHead  = "/head"
	anyEdits = "/edits"
)

// watched is a path that some verdicts depend on.
type watched struct {
	num   int64
	path  string
	stamp stamp.Stamp
}

// watchList is a work tree's watched paths, at one revision of their table.
type watchList struct {
	revision int64
	root     string // of the work tree, which may be moved
	paths    *stamp.List[watched]
}

// maxDerived is how many of the newest memories get anchors if they came with neither anchors nor files.
const maxDerived = 10_000

// sweep makes due the verdicts whose files have changed, and those of new memories. It reports whether any is due.
func (c *Checker) sweep(ctx context.Context) (due bool, err error) {
	var revision, last, through int64
	const query = `SELECT (SELECT n FROM tallies WHERE name = 'watched'), (SELECT ifnull(max(num), 0) FROM memories),
		ifnull((SELECT through FROM verdict_cursors WHERE worktree = ?1), 0), EXISTS (SELECT 1 FROM verdicts WHERE worktree = ?1 AND due > 0)`
	scan := func(row store.Row) error { return row.Scan(&revision, &last, &through, &due) }
	if err := store.Each(c.DB, scan, query, c.Worktree); err != nil {
		return false, err
	}
	list, err := c.watchList(c.DB, revision)
	if err != nil {
		return false, err
	}
	changed := c.changed(ctx, list)
	if len(changed) == 0 && last <= through {
		return due, nil
	}

	return true, c.DB.WriteUnsynced(writeWait, func(tx *store.Tx) error {
		for _, w := range changed {
			if err := c.makeDue(tx, w); err != nil {
				return err
			}
		}
		return c.takeUpNew(tx)
	})
}

// watchList reads the watched paths, unless this process has them at that revision.
func (c *Checker) watchList(r store.Reader, revision int64) (*stamp.List[watched], error) {
	c.Cache.mu.Lock()
	defer c.Cache.mu.Unlock()
	if list, known := c.Cache.watched[c.Worktree]; known && list.revision == revision && list.root == c.Repo.Root {
		return list.paths, nil
	}
	scan := func(row store.Row) (w watched, err error) {
		err = row.Scan(&w.num, store.Text(&w.path), &w.stamp)
		return w, err
	}
	paths, err := store.All(r, scan, "SELECT num, path, stamp FROM watched WHERE worktree = ?", c.Worktree)
	if err != nil {
		return nil, err
	}
	if c.Cache.watched == nil {
		c.Cache.watched = map[string]watchList{}
	}
	root := c.Repo.Root
	list := stamp.NewList(root, paths, func(w watched) (string, stamp.Stamp) { return absolute(root, w.path), w.stamp })
	c.Cache.watched[c.Worktree] = watchList{revision, root, list}
	return list, nil
}

func (c *Checker) currentWatchList(r store.Reader) ([]watched, error) {
	revision, err := store.Value[int64](r, "SELECT n FROM tallies WHERE name = 'watched'")
	if err != nil {
		return nil, err
	}
	list, err := c.watchList(r, revision)
	if err != nil {
		return nil, err
	}
	return list.Items(), nil
}

// changed picks the paths whose stamp no longer holds, and gives them their new ones.
func (c *Checker) changed(ctx context.Context, list *stamp.List[watched]) (changed []watched) {
	now := time.Now()
	// The two that are no files always come out as touched.
	for _, w := range list.Touched(c.Monitor) {
		if fresh := c.stampOf(ctx, w.path, now); fresh != w.stamp || fresh == stamp.Unsure {
			changed = append(changed, watched{w.num, w.path, fresh})
		}
	}
	return changed
}

func absolute(root, path string) string {
	return root + string(filepath.Separator) + filepath.FromSlash(path)
}

// stampOf stamps a path that was read no earlier than since.
func (c *Checker) stampOf(ctx context.Context, path string, since time.Time) stamp.Stamp {
	switch path {
	case theHead:
		return c.stampOfAll(c.Repo.RefPaths(), since)
	case anyEdits:
		edited, err := c.Repo.Uncommitted(ctx)
		if err != nil {
			return stamp.Unsure
		}
		for i, name := range edited {
			edited[i] = absolute(c.Repo.Root, name)
		}
		return c.stampOfAll(edited, since)
	}
	return stamp.Of(absolute(c.Repo.Root, path), since)
}

func (*Checker) stampOfAll(paths []string, since time.Time) stamp.Stamp {
	sum := stamp.Stamp(xxhash.Sum64String(strings.Join(paths, "\n")))
	for _, path := range paths {
		one := stamp.Of(path, since)
		if one == stamp.Unsure {
			return stamp.Unsure
		}
		sum += one
	}
	return sum
}

func (c *Checker) makeDue(tx *store.Tx, w watched) error {
	const watchers = "UPDATE verdicts SET due = due + 1 WHERE worktree = ? AND memory IN (SELECT memory FROM watches WHERE watched = ?)"
	if err := tx.Exec(watchers, c.Worktree, w.num); err != nil {
		return err
	}
	return tx.Exec("UPDATE watched SET stamp = ? WHERE num = ?", w.stamp, w.num)
}

// takeUpNew gives a due verdict to each memory that the work tree has not met.
func (c *Checker) takeUpNew(tx *store.Tx) error {
	const takeUp = `INSERT OR IGNORE INTO verdicts (worktree, memory) SELECT ?1, id FROM memories
		WHERE num > ifnull((SELECT through FROM verdict_cursors WHERE worktree = ?1), 0)
		AND (length(anchors) > 0 OR length(files) > 0 OR num > (SELECT max(num) FROM memories) - ?2 OR id IN (SELECT memory FROM memory_commits))`
	if err := tx.Exec(takeUp, c.Worktree, maxDerived); err != nil {
		return err
	}
	return tx.Exec("REPLACE INTO verdict_cursors SELECT ?, ifnull(max(num), 0) FROM memories", c.Worktree)
}

// watch is a path that one verdict depends on, as it was read.
type watch struct {
	path  string
	stamp stamp.Stamp
	about bool
}

// watcher replaces the watches of verdicts within one transaction.
type watcher struct {
	tx       *store.Tx
	worktree string
	byPath   map[string]watched
}

func (c *Checker) newWatcher(tx *store.Tx) (*watcher, error) {
	list, err := c.currentWatchList(tx)
	if err != nil {
		return nil, err
	}
	w := &watcher{tx: tx, worktree: c.Worktree, byPath: make(map[string]watched, len(list))}
	for _, known := range list {
		w.byPath[known.path] = known
	}
	return w, nil
}

func (w *watcher) set(memory string, watches []watch) error {
	nums := []int64{}
	for _, one := range watches {
		num, err := w.numberOf(one)
		if err != nil {
			return err
		}
		if slices.Contains(nums, num) {
			continue
		}
		nums = append(nums, num)
		if err := w.tx.Exec("INSERT INTO watches VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET about = ?3", num, memory, one.about); err != nil {
			return err
		}
	}
	const others = `DELETE FROM watches WHERE memory = ?1 AND watched NOT IN (SELECT value FROM json_each(?2))
		AND (SELECT worktree FROM watched WHERE num = watched) = ?3`
	return w.tx.Exec(others, memory, store.List(nums), w.worktree)
}

// numberOf gives a path its row. If that has another stamp, one of its verdicts may be behind, so the next sweep must take them all.
func (w *watcher) numberOf(one watch) (int64, error) {
	known, isKnown := w.byPath[one.path]
	if isKnown && known.stamp != one.stamp {
		known.stamp = stamp.Unsure
	}
	if !isKnown {
		next, err := store.Value[int64](w.tx, "SELECT ifnull((SELECT seq FROM sqlite_sequence WHERE name = 'watched'), 0) + 1")
		if err != nil {
			return 0, err
		}
		known = watched{next, one.path, one.stamp}
	}
	w.byPath[one.path] = known

	// The row is written even if it is known, since it goes with its last watch.
	const put = "INSERT INTO watched VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET stamp = ?4 WHERE stamp != ?4"
	return known.num, w.tx.Exec(put, known.num, w.worktree, store.Derived(one.path), known.stamp)
}
