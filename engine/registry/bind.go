package registry

import (
	"fmt"
	"path/filepath"

	"mesh/engine/config"
	"mesh/engine/git"
	"mesh/engine/internal/store"
)

// Bind gives a repository, or with a nil repo the folder root, its id and namespace.
// The proposal is what Identify made of the repository.
func (r *Registry) Bind(repo *git.Repo, root string, proposal Clone) (clone Clone, err error) {
	err = r.db.Write(func(tx *store.Tx) error {
		id, err := bind(tx, repo, root, proposal)
		if err != nil {
			return err
		}
		clone, _, err = cloneByID(tx, id)
		return err
	})
	return clone, err
}

// bind returns the id. The registry's write lock keeps two processes from making two.
func bind(tx *store.Tx, repo *git.Repo, root string, proposal Clone) (string, error) {
	id := ""
	if repo != nil {
		marked, err := readID(repo)
		if err != nil {
			return "", err
		}
		owner, known, err := cloneByID(tx, marked)
		switch {
		case err != nil:
			return "", err
		case !known:
			id = marked
		case !isCopy(repo, owner):
			return marked, nil // another process was first
		}
	}

	folder, wasSetUp, err := folderAt(tx, root)
	if err != nil {
		return "", err
	}
	if wasSetUp {
		id = folder.ID
	}
	if id == "" {
		id = store.NewID()
	}
	if proposal.Namespace == "" {
		proposal.Namespace = NewNamespace(root)
	}

	err = tx.Exec(`INSERT OR IGNORE INTO clones
		(id, namespace, origin, root, has_git, set_up, auto_watch, capture, matched, apart_from, git_dir_id)
		VALUES (?, ?, '', ?, FALSE, FALSE, FALSE, FALSE, ?, ?, ?)`,
		id, proposal.Namespace, root, proposal.Matched, proposal.ApartFrom, dirID(root))
	if err != nil {
		return "", err
	}
	if repo == nil {
		return id, nil
	}

	if err := writeID(repo, id); err != nil {
		return "", fmt.Errorf("cannot mark this repository as a project: %w", err)
	}
	return id, tx.Exec("UPDATE clones SET has_git = TRUE, origin = ?, config_sum = ?, git_dir = ?, git_dir_id = ? WHERE id = ?",
		proposal.Origin, proposal.configSum, repo.CommonDir, dirID(repo.CommonDir), id)
}

// NewNamespace is the folder's name plus a random hash, so that two unrelated "api"
// folders stay apart and no repository can guess the name of another.
func NewNamespace(root string) string {
	return config.Slug(filepath.Base(root)) + "-" + store.NewID()[:8]
}
