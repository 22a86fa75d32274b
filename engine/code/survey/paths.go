package survey

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"mesh/engine/config"
)

// The limits on what .mesh.toml declares, since a stranger may have written it.
const (
	mostRules      = 64
	mostPaths      = 32 // in one list
	longestPattern = 200
)

// pathSet is the files that some patterns match, as in .gitignore.
type pathSet struct{ matcher gitignore.Matcher }

func newPathSet(key string, patterns config.Paths) (pathSet, error) {
	isBad := func(pattern string) bool { return strings.Trim(pattern, "! ") == "" || len(pattern) > longestPattern }
	if len(patterns) == 0 || len(patterns) > mostPaths || slices.ContainsFunc(patterns, isBad) {
		return pathSet{}, fmt.Errorf("%s must have 1 to %d paths, of 1 to %d characters each", key, mostPaths, longestPattern)
	}
	for i, pattern := range patterns {
		// The matcher takes a malformed pattern for one that matches nothing, so a rule with it could never fail.
		if _, err := path.Match(pattern, ""); err != nil {
			return pathSet{}, fmt.Errorf("path %d of %s is not a pattern as in .gitignore: check its brackets and backslashes", i+1, key)
		}
	}
	return pathSetOf(patterns...), nil
}

func pathSetOf(patterns ...string) pathSet {
	var parsed []gitignore.Pattern
	for _, pattern := range patterns {
		if rest, found := strings.CutPrefix(pattern, "./"); found {
			pattern = "/" + rest
		}
		parsed = append(parsed, gitignore.ParsePattern(pattern, nil))
	}
	return pathSet{gitignore.NewMatcher(parsed)}
}

func (s pathSet) has(name string) bool { return s.matcher.Match(strings.Split(name, "/"), false) }

// outermost is the highest folder around a file that the set has, with its slash, or else the file.
func (s pathSet) outermost(name string) string {
	parts := strings.Split(name, "/")
	for n := 1; n < len(parts); n++ {
		if s.matcher.Match(parts[:n], true) {
			return strings.Join(parts[:n], "/") + "/"
		}
	}
	return name
}
