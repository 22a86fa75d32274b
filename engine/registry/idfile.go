package registry

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mesh/engine/config"
	"mesh/engine/git"
)

// readID is the id in a repository's git directory, or "".
func readID(repo *git.Repo) (string, error) {
	content, err := config.ReadFile(repo.IDFile())
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	// An unpacked archive can bring its own .git, so the file is not trusted to hold a plain id.
	const maxID = 64
	id := strings.TrimSpace(string(content))
	if len(id) > maxID || strings.Trim(id, "0123456789abcdef") != "" {
		return "", nil
	}
	return id, nil
}

// writeID replaces the file rather than its content, which a copy made with hard links would share.
func writeID(repo *git.Repo, id string) error {
	file, err := os.Create(repo.IDFile() + ".new")
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := fmt.Fprintln(file, id); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	return os.Rename(file.Name(), repo.IDFile())
}

// onDisk is the clone's repository, or nil if that is no longer where it was last seen.
// Git is run in the git directory, since the work tree that was recorded may be gone.
func (c Clone) onDisk() *git.Repo {
	if c.GitDir == "" {
		return nil
	}
	repo := git.AtGitDir(c.GitDir)
	id, _ := readID(repo) // unreadable is as good as gone
	if id != c.ID {
		return nil
	}
	return repo
}

// isCopy tells a copy from a move, for a repository that has owner's id.
func isCopy(repo *git.Repo, owner Clone) bool {
	if repo.CommonDir == owner.GitDir || sameDir(repo.CommonDir, owner.GitDir) {
		return false
	}
	if owner.onDisk() != nil {
		return true
	}
	// The original may have been moved too. Within one disk a move keeps the inode, and a copy has
	// another. One that also has the original's name is taken for its replacement, as after a restore.
	oldDevice, oldInode, known := strings.Cut(owner.gitDirID, ":")
	device, inode, _ := strings.Cut(dirID(repo.CommonDir), ":")
	renamed := filepath.Base(repo.Root) != filepath.Base(owner.Folder())
	return known && device == oldDevice && inode != oldInode && renamed
}

func sameDir(a, b string) bool {
	infoA, _ := os.Stat(a) // SameFile is false for nil
	infoB, _ := os.Stat(b)
	return os.SameFile(infoA, infoB)
}
