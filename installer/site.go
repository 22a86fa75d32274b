// Package installer connects git and agents to Mesh, keeps them so, and undoes it.
//
// All that Mesh writes is a piece: one idempotent edit of one file. A plan is the pieces that
// would change something, drift is a piece that would again, and the manifest lists those applied.
package installer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"mesh/engine/git"
	"mesh/engine/registry"
	"mesh/installer/internal/disk"
)

// Site is one work tree, and the machine around it.
type Site struct {
	Root     string             // empty for the user alone
	Repo     *git.Repo          // nil for a folder without git
	CloneID  string             // empty while only planning
	Registry *registry.Registry // nil if none exists yet
	Home     string             // MESH_HOME
	UserHome string
	Binary   string // from StableBinary
	Getenv   func(string) string

	renewsHooks bool // an install rewrites hooks of an earlier form, which are no drift while they work
}

func (s Site) locate(p piece) string {
	switch p.base {
	case inTree:
		return filepath.Join(s.Root, p.path)
	case inGit:
		return filepath.Join(s.Repo.CommonDir, p.path)
	}
	return p.path
}

// within is path relative to dir, with slashes, and whether it is inside dir.
func within(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// show is a path as a person would write it.
func (s Site) show(path string) string {
	if rel, ok := within(s.Root, path); ok {
		return rel
	}
	if rel, ok := within(s.UserHome, path); ok {
		return "~/" + rel
	}
	return path
}

func (s Site) name(p piece) string { return s.show(s.locate(p)) }

// read reads a piece's file.
func (s Site) read(p piece) (disk.File, error) {
	link := s.locate(p)
	path := disk.Resolve(link)
	switch {
	case p.base == atUser && s.UserHome == "":
		return disk.File{}, refusal("the home folder is unknown")
	case p.base == inTree && s.Root == "":
		return disk.File{}, refusal("there is no project here")
	case p.base == inTree && path != link && !s.isSafeTarget(path):
		return disk.File{}, refusal("it links to a place outside the work tree")
	}

	file, err := disk.Read(path)
	// Only a config file that cannot be read stops an install. Any other is left alone.
	if p.kind == GitHook || p.kind == Rules || p.kind == Skill || p.undoes {
		return file, refuse(err)
	}
	return file, err
}

// isSafeTarget checks where a link in the work tree leads. Strangers choose a repository's links,
// so they may lead neither out of the work tree, nor into its git directory or another repository.
func (s Site) isSafeTarget(path string) bool {
	root := disk.Resolve(s.Root)
	rel, inside := within(root, path)
	if !inside || strings.Contains("/"+strings.ToLower(rel)+"/", "/.git/") {
		return false
	}
	inNestedRepository := len(git.NearestRoot(path)) > len(root)
	return !inNestedRepository
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// markIntact notes whether a rules file's block is intact on the current branch.
func (s Site) markIntact(ctx context.Context, file disk.File, intact bool) error {
	if !s.recording() || s.operation() != "" {
		return nil
	}
	return s.Registry.SetIntact(s.CloneID, s.branch(ctx), file.Path, intact)
}

func (s Site) branch(ctx context.Context) string {
	if s.Repo == nil {
		return ""
	}
	return s.Repo.Branch(ctx)
}

func (s Site) operation() string {
	if s.Repo == nil {
		return ""
	}
	return s.Repo.Operation()
}

// locked runs work while no other Mesh process writes, since all sidecars share the user's files.
func (s Site) locked(ctx context.Context, work func() error) error {
	if err := os.MkdirAll(s.Home, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	lock := flock.New(filepath.Join(s.Home, "install.lock"))
	// It tries until it has the lock, or ctx ends with an error.
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s: %w; try again", lock.Path(), err)
	}
	err := work()
	return errors.Join(err, lock.Unlock())
}
