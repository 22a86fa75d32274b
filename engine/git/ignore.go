package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Unversioned lets git apply its ignore rules to a folder that is no repository, by way of an empty one in gitDir.
func Unversioned(root, gitDir string) (*Repo, error) {
	r := &Repo{Root: root, GitDir: gitDir, CommonDir: gitDir, location: []string{"--git-dir", gitDir, "--work-tree", root}}
	if isFile(filepath.Join(gitDir, "HEAD")) {
		return r, nil
	}
	return r, errors.Join(os.MkdirAll(filepath.Join(gitDir, "objects"), 0o700), os.MkdirAll(filepath.Join(gitDir, "refs"), 0o700),
		os.WriteFile(filepath.Join(gitDir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600))
}

// Unignored lists the files that are tracked, or could be added, in order. A repository inside this one is a single entry.
func (r *Repo) Unignored(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return slices.Compact(slices.Sorted(strings.FieldsFuncSeq(out, isNUL))), err
}

// ListingFiles names the files outside the work tree that bear on what Unignored lists.
func (r *Repo) ListingFiles(ctx context.Context) ([]string, error) {
	global, err := r.optional(ctx, "config", "--type=path", "--get", "core.excludesFile")
	home, _ := os.UserHomeDir() // without one, git has no such file either
	usual := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
	return []string{filepath.Join(r.GitDir, "index"), filepath.Join(r.CommonDir, "info", "exclude"), cmp.Or(global, usual)}, err
}

// WithoutIgnored drops the paths that an ignore rule matches.
func (r *Repo) WithoutIgnored(ctx context.Context, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	var out strings.Builder
	// This command refuses literal pathspecs. After "./", no name is taken for magic.
	err := r.run(ctx, strings.NewReader("./"+strings.Join(paths, "\x00./")+"\x00"), &out, "--no-literal-pathspecs", "check-ignore", "--no-index", "-z", "--stdin")
	if foundNone(err) {
		return paths, nil
	}
	ignored := map[string]bool{}
	for name := range strings.FieldsFuncSeq(out.String(), isNUL) {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	return slices.DeleteFunc(paths, func(name string) bool { return ignored[name] }), err
}
