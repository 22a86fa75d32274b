package git

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"mesh/engine/config"
)

// Committed returns a file as a checkout of HEAD would write it, and whether HEAD has it.
// The name is relative to the work tree, with slashes.
func (r *Repo) Committed(ctx context.Context, name string) ([]byte, bool, error) {
	id, err := r.optional(ctx, "rev-parse", "--quiet", "--verify", "HEAD:"+name)
	if err != nil || id == "" {
		return nil, false, err
	}
	var content bytes.Buffer
	err = r.run(ctx, nil, &content, "cat-file", "--filters", "--path="+name, id)
	return content.Bytes(), err == nil, err
}

// Ignored reports whether the repository's own patterns, in info/exclude and the .gitignore
// files above it, match a file. The name is relative to the work tree, with slashes.
func (r *Repo) Ignored(name string) bool {
	parts := strings.Split(name, "/")
	patterns := readPatterns(filepath.Join(r.CommonDir, "info", "exclude"), nil)
	for depth := range parts {
		patterns = append(patterns, readPatterns(filepath.Join(r.Root, path.Join(parts[:depth]...), ".gitignore"), parts[:depth])...)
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
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, folder))
		}
	}
	return patterns
}
