package cli

import (
	"fmt"
	"os"
	"path/filepath"
)

const (
	userScope    = "user"
	projectScope = "project"
)

// scopeFlags say where `mesh install` and `mesh uninstall` work.
type scopeFlags struct {
	scope string
	dir   string
}

// isProject reports whether project scope was asked for, by name or by giving a folder.
func (f scopeFlags) isProject() bool {
	return f.scope == projectScope || (f.scope == "" && f.dir != "")
}

// enterScope checks the flags, and makes --dir the caller's folder.
func (a *app) enterScope(f scopeFlags) error {
	if f.scope != "" && f.scope != userScope && f.scope != projectScope {
		return fmt.Errorf("--scope is %.40q: give user or project", f.scope)
	}
	if f.dir == "" {
		return nil
	}

	dir, err := filepath.Abs(f.dir)
	if err != nil {
		return fmt.Errorf("finding --dir: %w", err)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("--dir %s is not a folder: name the project's", f.dir)
	}
	a.caller.Dir = dir
	return nil
}
