package git

import (
	"context"
	"path/filepath"
	"strings"
)

// HasSubmodule reports whether the index has a submodule at a folder of the work tree.
func (r *Repo) HasSubmodule(ctx context.Context, dir string) (bool, error) {
	path, err := filepath.Rel(r.Root, dir)
	if err != nil {
		return false, err
	}
	path = filepath.ToSlash(path)
	out, err := r.output(ctx, "ls-files", "--stage", "-z", "--", path)
	if err != nil {
		return false, err
	}
	const submoduleMode = "160000 "
	entry, _, _ := strings.Cut(out, "\x00")
	return strings.HasPrefix(entry, submoduleMode) && strings.HasSuffix(entry, "\t"+path), nil
}
