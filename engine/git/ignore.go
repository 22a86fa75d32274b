package git

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"mesh/engine/config"
)

// Unversioned lets git apply its ignore rules to a folder that is no repository, by way of an empty one in gitDir.
func Unversioned(root, gitDir string) (*Repo, error) {
	r := &Repo{Root: root, GitDir: gitDir, CommonDir: gitDir, location: []string{"--git-dir", gitDir, "--work-tree", root}}
	if isFile(filepath.Join(gitDir, "HEAD")) {
		return r, nil
	}
	for _, folder := range []string{"objects", "refs"} {
		if err := os.MkdirAll(filepath.Join(gitDir, folder), 0o700); err != nil {
			return r, err
		}
	}
	return r, os.WriteFile(filepath.Join(gitDir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600)
}

// Unignored lists the files that are tracked, or could be added, in order. A repository inside this one is a single entry.
func (r *Repo) Unignored(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return slices.Compact(slices.Sorted(strings.FieldsFuncSeq(out, isNUL))), err
}

// ListingFiles names the files outside the work tree that bear on what Unignored lists.
func (r *Repo) ListingFiles(ctx context.Context) ([]string, error) {
	global, err := r.optional(ctx, "config", "--type=path", "--get", "core.excludesFile")
	if err != nil {
		return nil, err
	}
	home, _ := os.UserHomeDir() // without one, git has no such file either
	usual := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
	return []string{filepath.Join(r.GitDir, "index"), filepath.Join(r.CommonDir, "info", "exclude"), cmp.Or(global, usual)}, nil
}

// WithoutIgnored drops the paths that an ignore rule matches.
func (r *Repo) WithoutIgnored(ctx context.Context, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	var out strings.Builder
	// This command refuses literal pathspecs. After "./", no name is taken for magic.
	list := strings.NewReader("./" + strings.Join(paths, "\x00./") + "\x00")
	err := r.run(ctx, list, &out, "--no-literal-pathspecs", "check-ignore", "--no-index", "-z", "--stdin")
	if foundNone(err) {
		return paths, nil
	}
	if err != nil {
		return nil, err
	}

	ignored := map[string]bool{}
	for name := range strings.FieldsFuncSeq(out.String(), isNUL) {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	return slices.DeleteFunc(paths, func(name string) bool { return ignored[name] }), nil
}

// Ignored reports whether the repository's own patterns, in info/exclude and the .gitignore
// files above it, match a file. The name is relative to the work tree, with slashes.
func (r *Repo) Ignored(name string) bool {
	parts := strings.Split(name, "/")
	patterns := readPatterns(filepath.Join(r.CommonDir, "info", "exclude"), nil)
	for depth := range parts {
		folder := parts[:depth]
		file := filepath.Join(r.Root, path.Join(folder...), ".gitignore")
		patterns = append(patterns, readPatterns(file, folder)...)
		// Nothing inside an ignored folder can be let back in.
		if gitignore.NewMatcher(patterns).Match(parts[:depth+1], depth < len(parts)-1) {
			return true
		}
	}
	return false
}

func readPatterns(file string, folder []string) []gitignore.Pattern {
	data, _ := config.ReadFile(file) // git, too, passes over one that it cannot read
	var patterns []gitignore.Pattern
	for line := range strings.Lines(string(data)) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, folder))
		}
	}
	return patterns
}
