package anchor

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mesh/engine/git"
)

// locate finds where each anchor of some facts is now. Each step serves them all at once, and runs only if one needs it.
func locate(t *Tree, judges []*judge) error {
	l := &locator{tree: t}
	for _, j := range judges {
		for _, h := range j.holds {
			l.holds = append(l.holds, heldBy{h, j})
		}
	}
	for _, step := range []func() error{l.findPaths, l.readFiles, l.followRenames, l.followDefinitions} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

type locator struct {
	tree  *Tree
	holds []heldBy
}

type heldBy struct {
	*hold
	judge *judge
}

// findPaths turns hashes back into paths, from the cheapest source that has them.
func (l *locator) findPaths() error {
	for _, h := range l.holds {
		for _, cited := range slices.Concat(h.judge.Files, h.judge.paths) {
			if hashOf(cited) != h.Cited {
				continue
			}
			h.cited = cited
			if name, _ := git.Relative(l.tree.repo.Root, l.tree.repo.Root, cited); hashOf(name) == h.Path {
				h.path = name
			}
		}
	}

	for _, list := range []func() ([]string, error){l.tree.listed, l.tree.uncommitted, l.formerPaths} {
		unknown := map[Hash][]*hold{}
		for _, h := range l.holds {
			if h.path == "" {
				unknown[h.Path] = append(unknown[h.Path], h.hold)
			}
		}
		if len(unknown) == 0 {
			return nil
		}
		names, err := list()
		if err != nil {
			return err
		}
		for _, name := range names {
			for _, h := range unknown[hashOf(name)] {
				h.path = name
			}
		}
	}
	return nil
}

func (l *locator) formerPaths() ([]string, error) {
	departed, err := l.departures()
	var names []string
	for _, change := range departed {
		names = append(names, change.From)
	}
	return names, err
}

// departures lists the files that were deleted or renamed since the oldest of the facts, in commits or on disk. From is the old path.
func (l *locator) departures() ([]git.FileChange, error) {
	t := l.tree
	oldest := slices.MinFunc(l.holds, func(a, b heldBy) int { return cmp.Compare(a.judge.base, b.judge.base) })
	since, err := t.since(oldest.judge.base)
	if err != nil {
		return nil, err
	}
	return memoised(t, t.departed, strings.Join(since.Exclude, ""), func() ([]git.FileChange, error) {
		committed, err := t.repo.Departures(t.ctx, since)
		if err != nil {
			return nil, err
		}
		onDisk, err := t.uncommittedDepartures()
		return append(committed, onDisk...), err
	})
}

// uncommittedDepartures takes a new file with the name of a deleted one for the same file, since git sees a move only once it is staged.
func (t *Tree) uncommittedDepartures() (departed []git.FileChange, err error) {
	uncommitted, err := t.uncommitted()
	if err != nil || len(uncommitted) == 0 {
		return nil, err
	}
	head, err := t.repo.Head(t.ctx)
	if err != nil {
		return nil, err
	}
	changes, err := t.repo.Changed(t.ctx, git.Diff{From: head, To: git.WorkTree})
	if err != nil {
		return nil, err
	}
	added := map[string]string{}
	for _, change := range changes {
		if change.Status == 'A' {
			added[path.Base(change.Path)] = change.Path
		}
	}
	for _, change := range changes {
		switch change.Status {
		case 'R':
			departed = append(departed, change)
		case 'D':
			departed = append(departed, git.FileChange{From: change.Path, Path: added[path.Base(change.Path)]})
		}
	}
	return departed, nil
}

func (l *locator) readFiles() error {
	var names []string
	for _, h := range l.holds {
		if h.Kind != OnGlob && h.path != "" {
			names = append(names, h.path)
		}
	}
	if _, err := l.tree.load(names...); err != nil {
		return err
	}
	if err := l.tree.loadSparse(names); err != nil {
		return err
	}
	for _, h := range l.holds {
		h.moveTo(l.tree.files[h.path])
	}
	return nil
}

// loadSparse reads from HEAD the files that a sparse checkout leaves off the disk, since they are not gone.
func (t *Tree) loadSparse(names []string) error {
	absent := filter(names, func(name string) bool { return t.files[name] == nil })
	if len(absent) == 0 || t.commit != git.WorkTree {
		return nil
	}
	listed, err := t.listed()
	if err != nil {
		return err
	}
	uncommitted, err := t.uncommitted()
	if err != nil {
		return err
	}
	sparse := filter(absent, func(name string) bool {
		isWithin := func(other string) bool { return git.Overlap(name, other) }
		return slices.ContainsFunc(listed, isWithin) && !slices.ContainsFunc(uncommitted, isWithin)
	})
	files, err := NewTree(t.ctx, t.repo, "HEAD", t.cache).load(sparse...)
	for _, f := range files {
		t.files[f.path] = f
	}
	return err
}

func (h *hold) moveTo(f *file) {
	h.file = f
	if f != nil && h.Kind == OnDefinition {
		h.now = f.piece(h.Piece)
	}
}

func (l *locator) followRenames() error {
	for _, h := range l.holds {
		if h.file != nil || h.path == "" {
			continue
		}
		if h.Kind == OnGlob {
			if err := l.findFormerMatches(h.hold); err != nil {
				return err
			}
			continue
		}
		departed, err := l.departures()
		if err != nil {
			return err
		}
		newName := renamedTo(h.path, departed)
		renamed, err := l.tree.file(newName)
		if err != nil {
			return err
		}
		if renamed == nil && newName != h.path {
			h.last = newName
		}
		h.moveTo(renamed)
		h.renamed = renamed != nil
	}
	return nil
}

// renamedTo follows a file or folder through some renames.
func renamedTo(name string, departed []git.FileChange) string {
	for _, change := range departed {
		if renamed := change.NewNameOf(name); renamed != "" {
			name = renamed
		}
	}
	return name
}

// followDefinitions looks in other files for the definitions that are no longer in their own.
func (l *locator) followDefinitions() error {
	lost := filter(l.holds, func(h heldBy) bool { return h.Kind == OnDefinition && h.now == nil })
	var words []string
	for _, h := range lost {
		words = append(words, searchWords(h.judge.nameOf(h.Name))...)
	}
	if err := l.tree.search(words); err != nil {
		return err
	}

	for _, h := range lost {
		candidates, err := l.candidatesFor(h)
		if err != nil {
			return err
		}
		if p := h.successorAmong(candidates); p != nil {
			h.file = p.file
			h.now = p
		}
	}
	return nil
}

// candidatesFor searches by name. For a piece that the fact does not name, it looks through the files beside its own.
func (l *locator) candidatesFor(h heldBy) ([]*piece, error) {
	if name := h.judge.nameOf(h.Name); name != "" {
		return l.tree.definitions(name)
	}
	const mostSiblings = 60
	isSibling := func(name string) bool {
		return path.Dir(name) == path.Dir(h.path) && path.Ext(name) == path.Ext(h.path) && !isPeripheral(name)
	}
	siblings, err := l.tree.paths(isSibling)
	if err != nil || isData(h.path) || len(siblings) > mostSiblings {
		return nil, err
	}
	files, err := l.tree.load(siblings...)
	var pieces []*piece
	for _, f := range files {
		if p := f.piece(h.Piece); p != nil && f.isCode {
			pieces = append(pieces, p)
		}
	}
	return pieces, err
}

// successorAmong picks the piece that a lost one has become. A namesake that was there before, or is in a test, must have the same code.
func (h heldBy) successorAmong(candidates []*piece) *piece {
	for _, p := range candidates {
		if fingerprint(p, h.Scope, h.judge.statement) == h.Fingerprint {
			return p
		}
	}
	if h.Twins || h.Name == 0 {
		return nil
	}
	candidates = filter(candidates, func(p *piece) bool {
		isSameSort := h.path == "" || p.file.isCode || path.Ext(p.file.path) == path.Ext(h.path) // a key does not stand for a function
		return isSameSort && !isPeripheral(p.file.path)
	})
	if len(candidates) == 0 {
		return nil
	}
	if i := slices.IndexFunc(candidates, func(p *piece) bool { return hashOf(p.name) == h.Piece }); i >= 0 {
		return candidates[i]
	}
	return candidates[0]
}
