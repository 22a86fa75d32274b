package git

import (
	"path/filepath"
	"strings"
)

// Relative turns a path, absolute or from dir, into one from root with slashes. It reports whether that is inside root.
func Relative(root, dir, name string) (string, bool) {
	if !filepath.IsAbs(name) {
		if dir != root {
			dir = withoutLinks(dir)
		}
		name = filepath.Join(dir, name)
	}
	relative, err := filepath.Rel(root, name)
	if err != nil || !filepath.IsLocal(relative) {
		if resolved := withoutLinks(name); resolved != name {
			return Relative(root, dir, resolved)
		}
		return "", false
	}
	relative = filepath.ToSlash(relative)
	return relative, !strings.ContainsAny(relative, "\n\t") && !strings.HasPrefix(relative+"/", ".git/")
}

func withoutLinks(name string) string {
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil {
		return name
	}
	return resolved
}

// Overlap reports whether two paths are the same, or one is a folder that holds the other.
func Overlap(a, b string) bool {
	return a == "." || strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b+"/", a+"/")
}
