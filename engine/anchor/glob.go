package anchor

import (
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// maxMatches is how many of a glob's files are read. For more, only their being there is checked.
const maxMatches = 200

func isGlob(name string) bool { return strings.ContainsAny(name, "*?") }

func matcher(glob string) func(name string) bool {
	pattern := gitignore.ParsePattern(glob, nil)
	return func(name string) bool { return pattern.Match(strings.Split(name, "/"), false) == gitignore.Exclude }
}

// GlobMatches reports whether a place is a glob that matches a path.
func GlobMatches(place, name string) bool { return isGlob(place) && matcher(place)(name) }

// addGlob notes which of the fact's names all, some or none of a glob's files have.
func (f *finder) addGlob(glob, cited string) error {
	matches, err := f.tree.paths(matcher(glob))
	if err != nil || len(matches) == 0 {
		return err
	}
	a := Anchor{Kind: OnGlob, Path: hashOf(glob), Cited: hashOf(cited)}
	if len(matches) <= maxMatches {
		files, err := f.tree.load(matches...)
		if err != nil {
			return err
		}
		a.Scope = RelatedLines
		a.Uses = map[Hash]Use{}
		for _, probe := range f.globProbes() {
			a.Uses[hashOf(probe.text)], _, _ = spread(files, probe)
		}
	}
	f.others = append(f.others, a)
	f.places = append(f.places, Place{Path: glob, Cited: cited})
	return nil
}

// globProbes is the fact's names, or if it has none, its words.
func (s *statement) globProbes() []probe {
	probes := s.probes("")
	if names := filter(probes, func(p probe) bool { return p.term == "" }); len(names) > 0 {
		return names
	}
	return probes
}

// spread tells whether all, some or none of some files have a probe, with one that has it and one that does not.
func spread(files []*file, p probe) (use Use, with, without *file) {
	for _, f := range files {
		if p.isIn(f) {
			with = f
		} else {
			without = f
		}
	}
	switch {
	case with == nil:
		return 0, with, without
	case without == nil:
		return inAllFiles, with, without
	}
	return inSomeFiles, with, without
}

func (p probe) isIn(f *file) bool { return p.useIn(f, f.tokens) != 0 }

// examineGlob doubts a fact when what all of a glob's files had, or none had, is no longer so.
func (j *judge) examineGlob(h *hold) error {
	matches, err := j.tree.paths(matcher(h.path))
	if err != nil {
		return err
	}
	files, err := j.tree.load(matches[:min(len(matches), maxMatches)]...)
	if err != nil {
		return err
	}
	h.watch = append(h.watch, matches[:min(len(matches), maxMatches)]...)
	for _, name := range matches { // a new file changes its folder
		if !slices.Contains(h.watch, path.Dir(name)) && len(h.watch) < 2*maxMatches {
			h.watch = append(h.watch, path.Dir(name))
		}
	}
	h.followsHead = true

	if len(files) == 0 {
		h.finding = finding{Stale, "no file matches " + h.path + " any more"}
		h.gone = true
		h.holdsIn = func(f *file) bool { return f != nil }
		return nil
	}
	if h.Scope != RelatedLines {
		return nil
	}
	for _, probe := range j.globProbes() {
		before := h.Uses[hashOf(probe.text)]
		now, with, without := spread(files, probe)
		switch {
		case before == inAllFiles && now != inAllFiles, before == inSomeFiles && now == 0:
			h.finding = finding{Doubtful, without.path + " matches " + h.path + " and does not have " + probe.text}
			h.trail = []string{without.path}
			h.now = without.whole()
			h.holdsIn = func(f *file) bool { return f == nil || probe.isIn(f) }
			return nil
		case before == 0 && now != 0 && probe.term == "":
			h.finding = finding{Doubtful, with.path + " matches " + h.path + " and now has " + probe.text}
			h.trail = []string{with.path}
			h.now = with.whole()
			h.holdsIn = func(f *file) bool { return f == nil || !probe.isIn(f) }
			return nil
		}
	}
	return nil
}

// findFormerMatches gives Trace a file to follow, for a glob that may match none any more.
func (l *locator) findFormerMatches(h *hold) error {
	matches := matcher(h.path)
	listed, err := l.tree.listed()
	if err != nil {
		return err
	}
	former := filter(listed, matches)
	if len(former) == 0 {
		former, err = l.formerPaths()
		if err != nil {
			return err
		}
	}
	former = filter(former, matches)
	if len(former) > 0 {
		h.trail = former[len(former)-1:]
	}
	return nil
}
