package codemap

import (
	"context"
	"errors"
	"fmt"

	"mesh/engine/git"
)

// changeSet is the part of the history that is written up.
type changeSet struct {
	diff    git.Diff
	files   []git.FileChange
	commits []git.Commit // none, if it is not committed yet
	notes   []string
}

// paths lists the changed files, under their old names too.
func (s changeSet) paths() []string {
	var paths []string
	for _, file := range s.files {
		paths = append(paths, file.Path)
		if file.From != "" {
			paths = append(paths, file.From)
		}
	}
	return paths
}

// changesToCommit is what is staged, or else the whole working diff.
func changesToCommit(ctx context.Context, repo *git.Repo) (changeSet, error) {
	head, err := repo.Head(ctx)
	if err != nil {
		return changeSet{}, err
	}
	s := changeSet{diff: git.Diff{From: head, To: git.Staged}}
	if operation := repo.Merging(); operation != "" {
		s.notes = append(s.notes, "a "+operation+" is in progress, for which git has a message of its own")
	}
	s.files, err = repo.Changed(ctx, s.diff)
	if err != nil || len(s.files) > 0 {
		return s, err
	}

	s.diff.To = git.WorkTree
	s.notes = append(s.notes, "nothing is staged, so this describes the whole working diff")
	s.files, err = repo.Changed(ctx, s.diff)
	if err != nil {
		return s, err
	}
	if len(s.files) == 0 {
		return s, errors.New("there is nothing to commit: change a file first")
	}
	return s, nil
}

// changesSince is the commits beyond a base or, if there are none, the working diff.
func changesSince(ctx context.Context, repo *git.Repo, base string) (changeSet, error) {
	head, err := repo.Head(ctx)
	if err != nil {
		return changeSet{}, err
	}
	if head == "" {
		return changeSet{}, errors.New("this branch has no commits yet: make one first")
	}
	if base == "" {
		base, err = repo.DefaultBranch(ctx)
		if err != nil {
			return changeSet{}, err
		}
	}
	fork, err := repo.ForkPoint(ctx, base)
	if err != nil {
		return changeSet{}, err
	}

	s := changeSet{diff: git.Diff{From: fork, To: head}}
	s.commits, err = repo.Log(ctx, git.Range{Include: []string{head}, Exclude: []string{fork}})
	if err != nil {
		return s, err
	}
	if len(s.commits) == 0 {
		s.diff.To = git.WorkTree
		s.notes = []string{"there are no commits beyond " + base + ", so this describes the working diff"}
	} else if uncommitted, _ := repo.Uncommitted(ctx); len(uncommitted) > 0 {
		s.notes = []string{"uncommitted changes are left out"}
	}

	s.files, err = repo.Changed(ctx, s.diff)
	if err != nil {
		return s, err
	}
	if len(s.files) == 0 {
		return s, fmt.Errorf("this branch changes nothing since %.64q: commit something, or give another --base", base)
	}
	return s, nil
}
