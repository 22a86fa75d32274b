package rules

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/anchor"
	"mesh/engine/git"
)

// readings lists what a path may mean, from the top of the work tree, the nearest first.
func (r reference) readings() []string {
	var names []string
	for _, folder := range r.folders() {
		if name := path.Join(folder, r.name); filepath.IsLocal(name) {
			names = append(names, name)
		}
	}
	return names
}

// missingPath finds a path that leads nowhere. A bare name may be anywhere, and so may one that the statement reads from another folder.
func (c *checker) missingPath(r reference) *suspect {
	readings := r.readings()
	if len(readings) == 0 || slices.ContainsFunc(readings, c.isThere) {
		return nil
	}
	namesakes := c.now.endingIn(r.name)
	if len(namesakes) > 0 && (r.isBare() || r.elsewhere) {
		return nil
	}
	return &suspect{reference: r, namesakes: namesakes}
}

// isThere also takes a path inside a submodule or behind a link to be there, since its files are not this repository's.
func (c *checker) isThere(name string) bool {
	if slices.ContainsFunc(c.now.endingIn(name), func(other string) bool { return other == name || withoutExtension(other) == name }) {
		return true
	}
	if isFile(filepath.Join(c.repo.Root, name)) {
		return true
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if _, isListed := slices.BinarySearch(c.now.files, folder); isListed {
			info, err := os.Lstat(filepath.Join(c.repo.Root, folder))
			return err == nil && !info.Mode().IsRegular()
		}
	}
	return false
}

// lostPath finds out whether a missing path was there once.
func (c *checker) lostPath(s *suspect, then *version) (*Finding, error) {
	former := then.endingIn(s.name)
	exact := slices.IndexFunc(s.readings(), then.has)
	hasMovedDeeper := slices.ContainsFunc(s.namesakes, func(name string) bool { return !slices.Contains(former, name) })
	var name string
	switch {
	case exact >= 0:
		name = s.readings()[exact]
	case len(s.namesakes) > 0:
		return nil, nil
	case len(former) > 0:
		name = former[0]
	default:
		return c.lostEarlier(s)
	}

	isGenerated, err := c.isGenerated(s, name)
	if err != nil || isGenerated {
		return nil, err
	}
	reason, change, err := c.departure(name)
	finding := s.finding(reason, change)
	finding.Stale = !hasMovedDeeper // the text around the statement may name the new folder
	return finding, err
}

// lostEarlier finds a path that had gone before its line was last edited. That is only a doubt, since the editor may have meant it so.
func (c *checker) lostEarlier(s *suspect) (*Finding, error) {
	if !s.isFullPath() {
		return nil, nil
	}
	deleted, err := c.deleted()
	if err != nil {
		return nil, err
	}
	for _, name := range s.readings() {
		if !deleted[name] {
			continue
		}
		isGenerated, err := c.isGenerated(s, name)
		if err != nil || isGenerated {
			return nil, err
		}
		reason, change, err := c.departure(name)
		finding := s.finding(reason, change)
		finding.Stale = false
		return finding, err
	}
	return nil, nil
}

// isFullPath reports a file that is named with its folder.
func (r reference) isFullPath() bool { return r.kind == Path && !r.isBare() && path.Ext(r.name) != "" }

func fullPathsOf(suspects []*suspect) (paths []string) {
	for _, s := range suspects {
		if s.isFullPath() && len(s.namesakes) == 0 {
			paths = append(paths, s.readings()...)
		}
	}
	return paths
}

// isGenerated reports a path that has only left git: it is ignored now, or is a file that the code still names, and so may write.
func (c *checker) isGenerated(s *suspect, name string) (bool, error) {
	if c.repo.Ignored(name) || c.repo.Ignored(name+"/.") {
		return true, nil
	}
	isData := slices.Contains(strings.Fields(".json .jsonl .yaml .yml .toml .csv .txt .log .db .sqlite"), path.Ext(name))
	if !isData && (!s.isBare() || path.Ext(name) == "") {
		return false, nil
	}
	isNamed := false
	err := c.repo.Grep(c.ctx, git.WorkTree, []string{s.name}, func(file, line string) {
		isNamed = isNamed || isSource(file) && strings.Contains(codeOf(line), s.name)
	})
	return isNamed, err
}

// departure says what became of a file or folder.
func (c *checker) departure(name string) (reason string, change anchor.Change, err error) {
	reason = name + " was deleted"
	head, err := c.head()
	if err != nil {
		return "", change, err
	}
	if head.has(name) {
		edits, err := c.edits()
		if renamed := newNameOf(name, edits); c.now.has(renamed) {
			reason = name + " is now " + renamed
		}
		return reason, anchor.Change{Uncommitted: true}, err
	}

	const mostMoves = 5
	current := name
	for range mostMoves {
		latest, err := c.historyOf(current, git.Range{Include: []string{"HEAD"}, Newest: 1})
		if err != nil || len(latest) == 0 {
			return reason, change, err
		}
		if current == name {
			change.Commit = latest[0]
		}
		departed, err := c.departedIn(latest[0].SHA)
		if err != nil {
			return "", change, err
		}
		current = newNameOf(current, departed)
		if current == "" {
			break
		}
		if c.now.has(current) {
			return name + " is now " + current, change, nil
		}
	}
	return reason, change, nil
}

// newNameOf is where a commit took a file, or most of a folder. It is "" if it did not move it.
func newNameOf(name string, departed []git.FileChange) string {
	moves := map[string]int{}
	total := 0
	for _, change := range departed {
		if git.Overlap(name, change.From) {
			moves[change.NewNameOf(name)]++
			total++
		}
	}
	for renamed, files := range moves {
		if 2*files > total {
			return renamed
		}
	}
	return ""
}
