package registry

import (
	"context"
	"fmt"
	"path/filepath"

	"mesh/engine/git"
	"mesh/engine/internal/store"
)

// propose finds the namespace of a repository that is not bound. It has none if the repository is a new project.
func (r *Registry) propose(ctx context.Context, repo *git.Repo, mayWrite bool) (Clone, error) {
	sum := configSum(repo) // first, so that a change in between is noticed
	origin, err := repo.Origin(ctx)
	if err != nil {
		return Clone{}, err
	}
	proposal := Clone{Origin: origin, configSum: sum}
	folder, wasSetUp, err := folderAt(r.db, repo.Root) // before its `git init`
	if err != nil {
		return Clone{}, err
	}
	if wasSetUp || origin == "" {
		proposal.Namespace = folder.Namespace
		return proposal, nil
	}
	return r.matchByOrigin(ctx, repo, proposal, mayWrite)
}

// matchByOrigin gives a proposal the namespace of the clones that have its origin, if they are surely one project with it.
// Otherwise it notes a clone that the repository is kept apart from, if there is one.
func (r *Registry) matchByOrigin(ctx context.Context, repo *git.Repo, proposal Clone, mayWrite bool) (Clone, error) {
	others, err := store.All(r.db, scanClone, selectClone+"WHERE has_git ORDER BY set_up DESC, matched, id")
	if err != nil {
		return Clone{}, err
	}
	var likely []Clone
	for _, recorded := range others {
		other, otherRepo := r.refreshOther(ctx, recorded, mayWrite)
		switch {
		case other.Origin != proposal.Origin:
			if recorded.Origin == proposal.Origin {
				proposal.ApartFrom = other.ID
			}
		case other.Matched && r.hasParted(ctx, other, mayWrite):
			// It is about to leave its namespace, and cannot bring another clone into it.
		case isSameProject(ctx, repo, other, otherRepo):
			likely = append(likely, other)
		default:
			proposal.ApartFrom = other.ID
		}
	}

	if len(likely) == 0 {
		return proposal, nil
	}
	for _, other := range likely {
		if other.Namespace != likely[0].Namespace { // several projects have this origin
			proposal.ApartFrom = likely[0].ID
			return proposal, nil
		}
	}
	proposal.Namespace = likely[0].Namespace
	proposal.Matched = true
	proposal.ApartFrom = ""
	return proposal, nil
}

// isSameProject judges a clone that has the same origin as repo. It is false for what looks like a project begun
// from a starter: the origin calls itself one, or the folder has a name of its own and commits that the origin lacks.
func isSameProject(ctx context.Context, repo *git.Repo, other Clone, otherRepo *git.Repo) bool {
	if isStarter(other.Origin) {
		return isSecondCloneOfStarter(other, repo.Root)
	}
	if namesAgree(other.Folder(), other.Origin) || namesAgree(other.Folder(), repo.Root) {
		return true
	}
	if otherRepo == nil {
		return false // it may have been moved, and given another origin
	}
	commit, err := otherRepo.AheadOfOrigin(ctx)
	if err != nil {
		return false
	}
	return commit == "" || repo.HasCommit(ctx, commit)
}

// reviewMatch gives a matched clone a namespace of its own, once it no longer has the origin of the clone that it joined.
func (r *Registry) reviewMatch(ctx context.Context, clone Clone, mayWrite bool) (Clone, error) {
	left, err := r.partedFrom(ctx, clone, mayWrite)
	if err != nil || left == "" {
		return clone, err
	}
	if !mayWrite {
		clone.Namespace = ""
		clone.Matched = false
		clone.ApartFrom = left
		return clone, nil
	}
	err = r.db.Write(func(tx *store.Tx) error {
		return tx.Exec("UPDATE clones SET namespace = ?, matched = FALSE, apart_from = ? WHERE id = ? AND matched",
			NewNamespace(clone.Folder()), left, clone.ID)
	})
	if err != nil {
		return Clone{}, fmt.Errorf("giving this clone a namespace of its own: %w", err)
	}
	clone, _, err = r.Clone(clone.ID)
	return clone, err
}

func (r *Registry) hasParted(ctx context.Context, clone Clone, mayWrite bool) bool {
	left, err := r.partedFrom(ctx, clone, mayWrite)
	return err != nil || left != ""
}

// partedFrom is the id of a clone that has the namespace in its own right, if none of those has the matched
// clone's origin any more. One that is gone does not count if the matched clone has taken its name.
func (r *Registry) partedFrom(ctx context.Context, clone Clone, mayWrite bool) (string, error) {
	owners, err := store.All(r.db, scanClone, selectClone+"WHERE namespace = ? AND has_git AND NOT matched", clone.Namespace)
	if err != nil {
		return "", err
	}
	left := ""
	for _, recorded := range owners {
		owner, repo := r.refreshOther(ctx, recorded, mayWrite)
		if owner.Origin == clone.Origin && owner.Origin != "" {
			return "", nil
		}
		if repo != nil || filepath.Base(owner.Folder()) != filepath.Base(clone.Folder()) {
			left = owner.ID
		}
	}
	return left, nil
}
