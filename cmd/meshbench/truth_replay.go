package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mesh/cmd/internal/scratch"
)

// replay is a scratch repository that borrows a clone's objects and none of its refs,
// so that nothing leads Mesh to the commits that are still to come.
type replay struct {
	scratch.World
	clone string
	tip   string // where pull goes
}

func newReplay(root, mesh, clone string) (*replay, error) {
	clone, err := filepath.Abs(clone)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, err
	}
	world, err := scratch.New(root, mesh, os.Getenv("MESH_MODELS"))
	if err != nil {
		return nil, fmt.Errorf("making a scratch repository: %w", err)
	}
	r := &replay{World: world, clone: clone}

	objects, err := r.askClone("rev-parse", "--path-format=absolute", "--git-path", "objects")
	if err != nil {
		return nil, fmt.Errorf("finding the clone's objects: %w", err)
	}
	alternates := filepath.Join(r.Repo, ".git", "objects", "info", "alternates")
	if err := os.WriteFile(alternates, []byte(objects+"\n"), 0o644); err != nil {
		return nil, err
	}
	return r, nil
}

// askClone runs a git command that reads the clone.
func (r *replay) askClone(args ...string) (string, error) {
	out, err := r.Run("git", append([]string{"-C", r.clone}, args...)...)
	return strings.TrimSpace(out), err
}

// commit resolves a revision in the clone.
func (r *replay) commit(revision string) (string, error) {
	id, err := r.askClone("rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("%s has no commit %s: %w", r.clone, revision, err)
	}
	return id, nil
}

// ends resolves the tip, and the base that lies some first-parent commits before it.
func (r *replay) ends(back int, revision string) (base, tip string, err error) {
	if back < 1 {
		return "", "", errors.New("--back must be above 0")
	}
	tip, err = r.commit(revision)
	if err != nil {
		return "", "", err
	}
	base, err = r.commit(fmt.Sprintf("%s~%d", tip, back))
	return base, tip, err
}

// start checks out base and sets Mesh up there.
func (r *replay) start(base, tip string) error {
	base, err := r.commit(base)
	if err != nil {
		return err
	}
	r.tip, err = r.commit(tip)
	if err != nil {
		return err
	}
	if _, err := r.Run("git", "reset", "--quiet", "--hard", base); err != nil {
		return fmt.Errorf("checking out the base: %w", err)
	}
	if _, err := r.Run("mesh", "init", "--yes", "--no-watch", "--stealth", "--agents", "claude-code"); err != nil {
		return fmt.Errorf("setting Mesh up: %w", err)
	}
	return nil
}

// pull fast-forwards to the tip, with Mesh's git hooks in place.
func (r *replay) pull() error {
	if _, err := r.Run("git", "merge", "--quiet", "--ff-only", r.tip); err != nil {
		return fmt.Errorf("moving to the tip: %w", err)
	}
	return nil
}
