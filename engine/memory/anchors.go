package memory

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/truth"
)

// fromRoot rewrites the paths that a caller gave, from its folder or absolute, as paths from the top of the work tree.
func fromRoot(checker *truth.Checker, dir string, files []string) []string {
	if checker == nil || files == nil {
		return files
	}
	root := checker.Repo.Root
	paths := slices.Clone(files)
	for i, file := range paths {
		from := root
		if _, err := os.Lstat(filepath.Join(dir, file)); err == nil {
			from = dir
		}
		if path, inside := git.Relative(root, from, strings.TrimSpace(file)); inside && path != "." {
			paths[i] = path
		}
	}
	return paths
}

// anchorsOfDraft finds the anchors for a new text, or for the memory that it turns out to repeat.
func (s *Store) anchorsOfDraft(ctx context.Context, c caller.Caller, checker *truth.Checker, in checkedInput, privacy store.Privacy) (*truth.Renewal, error) {
	if checker == nil {
		return nil, nil
	}
	twin, isDuplicate, err := findDuplicate(s.db, in.Content, privacy)
	if err != nil {
		return nil, err
	}
	if !isDuplicate {
		return checker.Renew(ctx, "", anchor.Fact{Text: in.Content, Files: in.Files})
	}
	if twin.mayBeChangedBy(c) == nil {
		twin.Files = union(twin.Files, in.Files)
	}
	return checker.Renew(ctx, twin.ID, anchor.Fact{Text: twin.Content, Files: twin.Files})
}

// resetIfRestated drops the marks that a memory had earned, if it no longer says the same or has been said again.
func resetIfRestated(tx *store.Tx, old, m Memory) error {
	if m.Content == old.Content && slices.Equal(m.Files, old.Files) && m.confirmedAt == old.confirmedAt && m.anchors == old.anchors {
		return nil
	}
	return truth.Reset(tx, m.ID)
}

// About lists the memories that are anchored to a file, under any name that it has had, or to anything in a folder. Newest first.
func (s *Store) About(c caller.Caller, paths []string) ([]Memory, error) {
	ids, err := truth.About(s.db, c.Worktree, paths)
	if err != nil || len(ids) == 0 {
		return []Memory{}, err
	}
	memories, err := queryMemories(s.db, "WHERE id IN (SELECT value FROM json_each(?)) AND "+current(c)+" ORDER BY num DESC", store.List(ids))
	if err != nil {
		return nil, err
	}
	memories, _, err = s.reconcile(c, memories, func(Memory) bool { return true })
	return append([]Memory{}, memories...), err
}
