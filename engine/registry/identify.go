package registry

import (
	"context"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"time"

	"mesh/engine/config"
	"mesh/engine/git"
	"mesh/engine/internal/store"
)

// briefWait bounds the wait for the lock, for a write that can be left to the next call.
const briefWait = 100 * time.Millisecond

// Identify finds a repository's clone, as it stands now. For a repository that is not bound, it
// returns a proposal without an ID. If mayWrite is set, it records moves and changes of origin.
func (r *Registry) Identify(ctx context.Context, repo *git.Repo, mayWrite bool) (Clone, error) {
	id, err := readID(repo)
	if err != nil {
		return Clone{}, err
	}
	clone, known, err := r.Clone(id)
	switch {
	case err != nil:
		return Clone{}, err
	case known && isCopy(repo, clone):
		return Clone{ApartFrom: clone.ID}, nil
	case !known:
		return r.propose(ctx, repo, mayWrite)
	}
	clone, err = r.refresh(ctx, clone, repo, mayWrite)
	if err != nil || !clone.Matched {
		return clone, err
	}
	return r.reviewMatch(ctx, clone, mayWrite)
}

// refresh brings what is known of a clone up to date with its repository.
// Git is asked for the origin only when its config has changed.
func (r *Registry) refresh(ctx context.Context, clone Clone, repo *git.Repo, mayWrite bool) (Clone, error) {
	current := clone
	current.configSum = configSum(repo)
	current.gitDirID = dirID(repo.CommonDir)
	if repo.CommonDir != clone.GitDir && !sameDir(repo.CommonDir, clone.GitDir) {
		current.GitDir = repo.CommonDir
	}
	if current.configSum != clone.configSum {
		origin, err := repo.Origin(ctx)
		switch {
		case err == nil:
			current.Origin = origin
		case clone.Matched:
			return clone, err
		default:
			current.configSum = "" // its namespace does not rest on its origin, which is read again next time
		}
	}
	if current != clone && mayWrite {
		// What cannot be written now is found out again next time.
		_ = r.db.WriteUnsynced(briefWait, func(tx *store.Tx) error {
			return tx.Exec("UPDATE clones SET origin = ?, config_sum = ?, git_dir = ?, git_dir_id = ? WHERE id = ?",
				current.Origin, current.configSum, current.GitDir, current.gitDirID, current.ID)
		})
	}
	return current, nil
}

func configSum(repo *git.Repo) string {
	content, _ := config.ReadFile(filepath.Join(repo.CommonDir, "config")) // git reports what cannot be read
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(content))
}

// refreshOther is refresh for another clone, in which Mesh may not have run since its origin changed.
// The repository is nil if it is gone or git cannot read it.
func (r *Registry) refreshOther(ctx context.Context, clone Clone, mayWrite bool) (Clone, *git.Repo) {
	repo := clone.onDisk()
	if repo == nil {
		return clone, nil
	}
	current, err := r.refresh(ctx, clone, repo, mayWrite)
	if err != nil || current.configSum == "" {
		return clone, nil
	}
	return current, repo
}
