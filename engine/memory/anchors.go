package memory

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// held is a stored anchor, as it stands in one work tree.
type held struct {
	anchor.Anchor
	num    int64
	memory string
	state  anchor.State
}

// selectHeld takes the work tree as its first argument.
const selectHeld = `SELECT num, anchors.memory, named, anchors.path, cited, base, at, ifnull(state.path, anchors.path), state.stale
	FROM anchors LEFT JOIN anchor_states AS state ON anchor = num AND worktree = ?1 `

func scanHeld(row store.Row) (h held, err error) {
	var at store.Time
	err = row.Scan(&h.num, &h.memory, store.Text(&h.Named), store.Text(&h.Path), store.Lines(&h.Cited), &h.Base, &at,
		store.Text(&h.state.Path), store.Text(&h.state.Stale))
	h.At = at.Local()
	return h, err
}

// fromRoot rewrites the paths that a caller gave, from its folder or absolute, as paths from the top of the work tree.
func fromRoot(repo *git.Repo, dir string, files []string) []string {
	if repo == nil || files == nil {
		return files
	}
	paths := slices.Clone(files)
	for i, file := range paths {
		from := repo.Root
		if _, err := os.Lstat(filepath.Join(dir, file)); err == nil {
			from = dir
		}
		if path, inside := anchor.Relative(repo.Root, from, strings.TrimSpace(file)); inside && path != "." {
			paths[i] = path
		}
	}
	return paths
}

// anchorsOfDraft finds the anchors for a new text, or for the memory that it turns out to repeat.
func (s *Store) anchorsOfDraft(ctx context.Context, c caller.Caller, repo *git.Repo, in checkedInput, privacy store.Privacy) ([]anchor.Anchor, error) {
	if repo == nil {
		return nil, nil
	}
	twin, _, err := findDuplicate(s.db, in.Content, privacy)
	if err != nil {
		return nil, err
	}
	return s.findAnchors(ctx, c, repo, twin.ID, in.Content, union(twin.Files, in.Files))
}

// findAnchors looks a memory's files up in the work tree. id is empty for a memory that is not stored yet.
func (s *Store) findAnchors(ctx context.Context, c caller.Caller, repo *git.Repo, id, content string, files []string) ([]anchor.Anchor, error) {
	if repo == nil {
		return nil, nil
	}
	moved := map[string]string{}
	if id != "" {
		before, err := store.All(s.db, scanHeld, selectHeld+"WHERE anchors.memory = ?2", c.Worktree, id)
		if err != nil {
			return nil, err
		}
		for _, h := range before {
			moved[h.Named] = h.state.Path
		}
	}
	anchors := s.finder.Find(ctx, repo, content, files, moved)
	if len(anchors) == 0 {
		return nil, nil
	}
	head, _ := repo.Head(ctx) // without it, an anchor goes by its time
	for i := range anchors {
		anchors[i].Base = head
	}
	return anchors, nil
}

// setAnchors replaces a memory's anchors, and with them any mark that the old ones had earned.
func setAnchors(tx *store.Tx, id string, anchors []anchor.Anchor) error {
	err := tx.Exec("DELETE FROM anchors WHERE memory = ?", id)
	for _, a := range anchors {
		err = errors.Join(err, tx.Exec("INSERT INTO anchors VALUES (NULL, ?, ?, ?, ?, ?, ?)", id, guard.Bounded(a.Named, guard.MaxText),
			guard.Bounded(a.Path, guard.MaxText), store.Derived(strings.Join(a.Cited, "\n")), a.Base, store.Now()))
	}
	return err
}

// annotate tells, on memories that c may read, where their files are now and whether the code still bears them out.
func (s *Store) annotate(c caller.Caller, memories []Memory) error {
	if err := markStanding(s.db, c, memories); err != nil {
		return err
	}
	place := make(map[string]int, len(memories))
	for i, m := range memories {
		if m.Shows(c) {
			place[m.ID] = i
		}
	}
	anchors, err := store.All(s.db, scanHeld, selectHeld+"WHERE anchors.memory IN (SELECT value FROM json_each(?2))",
		c.Worktree, store.List(slices.Collect(maps.Keys(place))))
	for _, h := range anchors {
		m := &memories[place[h.memory]]
		m.Files = union(slices.DeleteFunc(slices.Clone(m.Files), func(file string) bool { return file == h.Named }), []string{h.state.Path})
		if h.state.Stale != "" {
			m.IsStale, m.StaleReason = true, h.state.Stale
		}
	}
	return err
}

// outdatedByCode is the SQL condition on memories that a commit has made stale. It takes the work tree as its argument.
const outdatedByCode = "id IN (SELECT memory FROM anchor_states WHERE worktree = ? AND length(stale) > 0)"

// Outdated returns the newest n of the memories that a commit has made stale, and how many there are.
func (s *Store) Outdated(c caller.Caller, n int) (memories []Memory, total int, err error) {
	where := "WHERE " + outdatedByCode + " AND " + current(c) + " AND " + landed(c) + " AND " + effectiveConfidence + " >= ?"
	args := []any{c.Worktree, store.Now(), staleBelow}
	if total, err = store.Value[int](s.db, "SELECT count(*) FROM memories "+where, args...); err != nil || total == 0 {
		return nil, 0, err
	}
	if memories, err = queryMemories(s.db, where+" ORDER BY standing DESC, num DESC LIMIT ?", append(args, n)...); err != nil {
		return nil, 0, err
	}
	memories, _, err = s.reconcile(c, memories, func(Memory) bool { return false })
	return memories, total, err
}

// About lists the memories that are anchored to a file, under any name that it has had, or to anything in a folder. Newest first.
func (s *Store) About(c caller.Caller, paths []string) ([]Memory, error) {
	anchors, err := store.All(s.db, scanHeld, selectHeld, c.Worktree)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, h := range anchors {
		if slices.ContainsFunc(paths, func(path string) bool { return anchor.Overlap(path, h.Path) || anchor.Overlap(path, h.state.Path) }) {
			ids = append(ids, h.memory)
		}
	}
	memories, err := queryMemories(s.db, "WHERE id IN (SELECT value FROM json_each(?)) AND "+current(c)+" ORDER BY num DESC", store.List(ids))
	if err != nil {
		return nil, err
	}
	memories, _, err = s.reconcile(c, memories, func(Memory) bool { return true })
	return append([]Memory{}, memories...), err
}
