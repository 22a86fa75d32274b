package truth

import (
	"encoding/json"
	"slices"

	"mesh/engine/anchor"
	"mesh/engine/git"
	"mesh/engine/internal/store"
)

// Mark is how a memory stands in a work tree, as the last check left it.
type Mark struct {
	Level       anchor.Level
	Reason      string     // a line, and then the changed lines
	Since       store.Time // when its level last rose
	Traced      bool       // the reason has its commit; Explain adds it to the others
	Uncommitted bool
	Unchecked   bool // its files have changed since
	Places      []anchor.Place
}

// Marks reads the marks of some memories. One that rests on nothing has none.
func Marks(r store.Reader, worktree string, ids []string) (map[string]Mark, error) {
	marks := map[string]Mark{}
	scan := func(row store.Row) error {
		var id string
		var m Mark
		var places []byte
		err := row.Scan(&id, &m.Level, store.Text(&m.Reason), &m.Since, &m.Traced, &m.Uncommitted, &m.Unchecked, store.Bytes(&places))
		if err != nil {
			return err
		}
		if err := json.Unmarshal(places, &m.Places); err != nil {
			return err
		}
		marks[id] = m
		return nil
	}
	const query = `SELECT memory, level, reason, since, traced, uncommitted, due > 0, places FROM verdicts
		WHERE worktree = ? AND memory IN (SELECT value FROM json_each(?)) AND places IS NOT NULL`
	return marks, store.Each(r, scan, query, worktree, store.List(ids))
}

// SQL conditions on memories. Each takes the work tree as its argument.
const (
	IsStale  = "id IN (SELECT memory FROM verdicts WHERE worktree = ? AND level > 0 AND level = 3)"
	IsMarked = "id IN (SELECT memory FROM verdicts WHERE worktree = ? AND level > 0 AND level >= 2)"
)

// Unchecked counts the memories that the last check had no time for.
func Unchecked(r store.Reader, worktree string) (int, error) {
	return store.Value[int](r, "SELECT count(*) FROM verdicts WHERE worktree = ? AND due > 0", worktree)
}

// About lists the memories that rest on some files, under any name that they have had, or on anything in some folders.
func About(r store.Reader, worktree string, paths []string) ([]string, error) {
	return watchers(r, worktree, paths, "about")
}

// DependingOn is About, with the memories whose verdicts only depend on those files.
func DependingOn(r store.Reader, worktree string, paths []string) ([]string, error) {
	return watchers(r, worktree, paths, "TRUE")
}

// Watched lists the files, folders and globs that a work tree's verdicts depend on.
func Watched(r store.Reader, worktree string) ([]string, error) {
	scan := func(row store.Row) (path string, err error) {
		err = row.Scan(store.Text(&path))
		return path, err
	}
	paths, err := store.All(r, scan, "SELECT path FROM watched WHERE worktree = ?", worktree)
	return slices.DeleteFunc(paths, func(path string) bool { return path == theHead || path == anyEdits }), err
}

// watchers lists the memories that watch some paths, where the watch meets a condition.
func watchers(r store.Reader, worktree string, paths []string, condition string) ([]string, error) {
	nums := []int64{}
	scan := func(row store.Row) error {
		var num int64
		var place string
		if err := row.Scan(&num, store.Text(&place)); err != nil {
			return err
		}
		if slices.ContainsFunc(paths, func(path string) bool { return git.Overlap(path, place) || anchor.GlobMatches(place, path) }) {
			nums = append(nums, num)
		}
		return nil
	}
	if err := store.Each(r, scan, "SELECT num, path FROM watched WHERE worktree = ?", worktree); err != nil {
		return nil, err
	}
	if len(nums) == 0 {
		return []string{}, nil
	}
	query := "SELECT DISTINCT memory FROM watches WHERE " + condition + " AND watched IN (SELECT value FROM json_each(?))"
	return store.All(r, store.Column[string], query, store.List(nums))
}

// FoundAnchors returns the anchors that a work tree found for a memory which came without. Reset drops them.
func FoundAnchors(r store.Reader, worktree, id string) (anchors string, err error) {
	scan := func(row store.Row) error { return row.Scan(store.Text(&anchors)) }
	err = store.Each(r, scan, "SELECT anchors FROM verdicts WHERE worktree = ? AND memory = ?", worktree, id)
	return anchors, err
}
